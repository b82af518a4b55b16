"""The remembered options of `./septum build`. An area follows its installation's."""

from __future__ import annotations

import json
from collections.abc import Mapping

from septum.backends import has_driver
from septum.errors import SeptumError, did_you_mean
from septum.known_backends import BACKENDS, GPUS
from septum.workspace import PREFIX, Workspace

_SANITIZERS = ("thread", "address")
# Without fused multiplications and additions, so that tuning changes no rounding.
_NATIVE_FLAGS = ["-march=native", "-ffp-contract=off"]
_ARCHITECTURE_PREFIXES = {name: gpu.architecture_prefix for name, gpu in GPUS.items()}


class Settings:
    def __init__(self, chosen: Mapping[str, list[str]], found: list[str]) -> None:
        self.chosen = dict(chosen)
        self.cxxflags = chosen.get("cxxflags", [])
        self.sanitizer_flags = [f"-fsanitize={kind}" for kind in chosen.get("sanitize", [])]
        self.tuning_flags = _NATIVE_FLAGS if chosen.get("tune") else []
        self._found = found  # by the first build; kept, so that one tree serves machines with and without a GPU
        self._obstacles: dict[str, str] = {}

    @staticmethod
    def load(workspace: Workspace) -> Settings:
        return Settings(*workspace.remembered_settings())

    def to_json(self) -> str:
        return json.dumps({"chosen": self.chosen, "found": [] if "backends" in self.chosen else self._present()})

    def changed(self, changes: Mapping[str, list[str]]) -> Settings:
        for backend in changes.get("backends", []):
            if backend not in BACKENDS:
                raise SeptumError(f"'{backend}' is none of {', '.join(BACKENDS)}{did_you_mean(backend, BACKENDS)}")
        for name in changes.get("architectures", []):
            if not name.startswith(tuple(_ARCHITECTURE_PREFIXES.values())):
                raise SeptumError(f"'{name}' is not a GPU architecture, such as sm_90 or gfx90a")
        chosen = {name: value for name, value in (self.chosen | dict(changes)).items() if value}
        if chosen.get("sanitize") not in (None, *([kind] for kind in _SANITIZERS)):
            raise SeptumError(f"--sanitize takes one of {', '.join(_SANITIZERS)}, or '' for neither")
        if chosen.get("tune") not in (None, ["native"]):
            raise SeptumError("--tune takes native, or '' for any x86-64")
        return Settings(chosen, self._found)

    def backends(self) -> list[str]:
        if self.sanitizer_flags:  # GPU compilers and drivers do not work with the host's sanitizers
            return ["cpu"]
        if chosen := self.chosen.get("backends"):
            return [backend for backend in BACKENDS if backend in chosen]
        return self._present()

    def _present(self) -> list[str]:
        if not self._found:
            gpus = (gpu for gpu in sorted(GPUS) if has_driver(gpu) and has_compiler(gpu))
            self._obstacles = self._obstacles or {gpu: _obstacle(gpu) for gpu in gpus}
        return list(self._found or ["cpu", *(gpu for gpu, obstacle in self._obstacles.items() if not obstacle)])

    def obstacle(self, backend: str) -> str:
        """Why a back end whose GPU and compiler are here is left out."""
        return self._obstacles.get(backend, "")

    def architectures(self, backend: str) -> list[str]:
        prefix = _ARCHITECTURE_PREFIXES.get(backend)
        return [name for name in self.chosen.get("architectures", []) if prefix and name.startswith(prefix)]

    def text(self) -> str:
        """Changes whenever the products must."""
        return json.dumps([str(PREFIX), self.chosen, self.backends()], sort_keys=True)


def has_compiler(backend: str) -> bool:
    from septum.build import device

    return device.has_compiler(backend)


def _obstacle(backend: str) -> str:
    from septum.build import device

    return device.obstacle(backend)
