"""What the two GPU back ends do alike: linking device code across shared libraries."""

import os
import shutil
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from septum.build.toolchain import Command, Compilation, HostToolchain, Link
from septum.errors import SeptumError
from septum.known_backends import GPUS

_VERSION_SCRIPT = Path(__file__).with_name("local_symbols.map")


def find_compiler(backend: str) -> Path | None:
    """Looks under the root that a variable names and then nowhere else; or on PATH, then under the usual root."""
    gpu = GPUS[backend]
    roots = [os.environ[variable] for variable in gpu.root_variables if os.environ.get(variable)]
    folders = [f"{root}/bin" for root in roots[:1]] or [*os.get_exec_path(), f"{gpu.usual_root}/bin"]
    found = shutil.which(gpu.compiler, path=os.pathsep.join(folders))
    return Path(found).resolve() if found else None


def require_compiler(backend: str) -> Path:
    if compiler := find_compiler(backend):
        return compiler
    gpu = GPUS[backend]
    raise SeptumError(
        f"{gpu.compiler} was not found, and the {backend} back end needs it: "
        f"put it on PATH, or set {gpu.root_variables[0]} to the toolkit's folder"
    )


def ask(*command: str) -> str:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise SeptumError(f"`{' '.join(command)}` failed:\n{result.stderr.strip()}")
    return result.stdout.strip()


def shared_library(name: str, folders: Sequence[Path]) -> list[str]:
    """Link flags that add no -L and no system folder to the run path, as those would hide the environment's files."""
    for folder in folders:
        if (library := folder / name).exists():
            is_system = folder.is_relative_to("/usr/lib") or folder == Path("/usr/lib64")
            return [str(library), *([] if is_system else ["-Xlinker", "-rpath", "-Xlinker", str(folder)])]
    raise SeptumError(f"{name} is in none of {', '.join(map(str, folders))}; install the vendor's development files")


class GpuToolchain(ABC):
    def __init__(self, host: HostToolchain) -> None:
        self._host = host

    @abstractmethod
    def _compile(self, unit: Compilation) -> Command:
        """Makes an object with relocatable device code."""

    @abstractmethod
    def _link_device(self, objects: str, scratch: str) -> tuple[Command, list[str]]:
        """The device link, to which the objects are appended, and what it adds to the host link.

        `objects` is a response file that lists the same objects.
        """

    def compile(self, unit: Compilation) -> list[Command]:
        options = [option for option in unit.options if not option.startswith("-flto")]
        options += ["-ffunction-sections", "-fdata-sections"]  # So that dependants can drop the host code.
        return [self._compile(replace(unit, options=options)), self._step("hide", unit.target)]

    def archive(self, objects: Sequence[str], target: str) -> list[Command]:
        return [self._step("archive", self._host.cxx, target, *objects)]

    def link(self, link: Link) -> list[Command]:
        folder = f"{link.scratch}.device"
        device_link, inputs = self._link_device(f"{folder}/objects", f"{folder}/linked.o")
        # Dependencies first: a product's kernels are registered only once the constructors of all its objects have run.
        objects = [*reversed(link.device_archives), *link.device_objects]
        # Without the dead host code of the dependencies, and with nothing of the device link exported.
        trim = ["-Wl,--gc-sections", "-Xlinker", f"--version-script={_VERSION_SCRIPT}"]
        return [
            self._step("link", self._host.cxx, folder, *objects, "--", *device_link),
            self._host.link(replace(link, device_objects=inputs), trim),
        ]

    def _step(self, *arguments: str) -> Command:
        return [self._host.python, "-m", "septum.build.device._steps", *arguments]
