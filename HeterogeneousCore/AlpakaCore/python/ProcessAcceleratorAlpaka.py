"""Chooses a back end for each module whose type ends in @alpaka, and gives the job the back ends' services."""

from __future__ import annotations

import os

import FWCore.ParameterSet.Config as cms
from septum.backends import UnavailableAccelerator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SUFFIX = "@alpaka"
# In order of preference: each one's accelerator and service.
_BACKENDS = {
    "cuda_async": ("gpu-nvidia", "AlpakaServiceCudaAsync"),
    "rocm_async": ("gpu-amd", "AlpakaServiceROCmAsync"),
    "serial_sync": ("cpu", "AlpakaServiceSerialSync"),
}


def _usableBackends(accelerators: list[str]) -> list[str]:
    if accelerators == ["cpu"] and os.environ.get("SEPTUM_EMULATE_GPU") == "1":
        return ["rocm_async", "serial_sync"]
    return [name for name, (accelerator, _) in _BACKENDS.items() if accelerator in accelerators]


def _isPortable(module: Any) -> bool:
    return bool(module.type_().endswith(_SUFFIX) or module.type_().startswith("alpaka_"))


class ProcessAcceleratorAlpaka(cms.ProcessAccelerator):
    def __init__(self, backend: str | None = None, synchronize: bool = False) -> None:
        self._backend = backend
        self._synchronize = synchronize
        self._usable: list[str] = []

    def setBackend(self, backend: str | None) -> None:
        """For the modules that name none themselves."""
        self._backend = backend

    def setSynchronize(self, synchronize: bool) -> None:
        self._synchronize = synchronize

    def dumpPythonImpl(self, options: Any) -> str:
        settings = {"backend": self._backend, "synchronize": self._synchronize}
        return ", ".join(f"{name}={value!r}" for name, value in settings.items() if value)

    def apply(self, process: cms.Process, accelerators: list[str]) -> None:
        self._usable = _usableBackends(accelerators)
        if self._backend:
            self._requireUsable(self._backend, "ProcessAcceleratorAlpaka.setBackend")
        groups = (process.producers_(), process.filters_(), process.analyzers_(), process.es_producers_())
        isUsed = any(_isPortable(module) for group in groups for module in group.values())
        for name, (_, service) in _BACKENDS.items():
            if name not in self._usable and hasattr(process, service):
                delattr(process, service)
            elif name in self._usable and isUsed and not hasattr(process, service):
                process.add_(cms.Service(service))
        if isUsed and not hasattr(process.MessageLogger, "AlpakaService"):
            process.MessageLogger.AlpakaService = cms.untracked.PSet()

    def resolved(self, label: str, module: Any) -> Any:
        if not module.type_().endswith(_SUFFIX):
            return module
        module = module.copy()
        if not hasattr(module, "alpaka"):
            module.alpaka = cms.untracked.PSet()
        own = {name: value.value() for name, value in module.alpaka.parameters_().items()}
        backend = own.get("backend") or self._backend or next(iter(self._usable), "serial_sync")
        self._requireUsable(backend, f"process.{label}")
        module.alpaka.backend = cms.untracked.string(backend)
        if own.get("synchronize") is None:
            module.alpaka.synchronize = cms.untracked.bool(self._synchronize)
        return module.withType_(f"alpaka_{backend}::{module.type_().removesuffix(_SUFFIX)}")

    def _requireUsable(self, backend: str, asker: str) -> None:
        if backend in self._usable:
            return
        if backend in _BACKENDS:
            reason = f"its accelerator, {_BACKENDS[backend][0]}, is absent or not in process.options.accelerators"
        else:
            reason = f"the back ends are {', '.join(_BACKENDS)}"
        raise UnavailableAccelerator(
            f"{asker} asks for the alpaka back end '{backend}', but {reason}. "
            f"This job can use: {', '.join(self._usable) or 'none'}"
        )
