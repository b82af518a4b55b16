"""The `rocm` back end: hipcc and AMD's runtime."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from septum.build.toolchain import Command, Compilation, HostToolchain
from septum.errors import SeptumError

from ._flags import runtime_flags
from ._gpu import GpuToolchain, ask, require_compiler, shared_library

_DEFAULT_ARCHITECTURE = "gfx90a"
_OLDEST_GCC_WITH_CXX20 = 11
# The newer driver registers kernels at the link, where the symbols cannot be told from the host's.
_RELOCATABLE = ["-fgpu-rdc", "--no-offload-new-driver"]
_ACCEPT_GCC_FLAGS = ["-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument", "-Qunused-arguments"]


def _local_architectures() -> list[str]:
    found = set()
    for node in Path("/sys/class/kfd/kfd/topology/nodes").glob("*/properties"):
        with suppress(OSError):  # A device outside this process's control group cannot be read.
            for version in re.findall(r"^gfx_target_version ([1-9]\d{4,})$", node.read_text(), re.MULTILINE):
                found.add(f"gfx{version[:-4]}{int(version[-4:-2]):x}{int(version[-2:]):x}")
    return sorted(found)


class RocmToolchain(GpuToolchain):
    def __init__(self, host: HostToolchain, runtime: str, architectures: Sequence[str]) -> None:
        super().__init__(host)
        hipcc = require_compiler("rocm")
        self._hipcc = str(hipcc)
        self._root = hipcc.parent.parent
        self._runtime = runtime
        self.architectures = list(architectures) or _local_architectures() or [_DEFAULT_ARCHITECTURE]
        for name in self.architectures:
            if not re.fullmatch(r"gfx[0-9a-f]+(-\d+)?(-generic)?(:[a-z]+[+-])*", name):
                raise SeptumError(f"'{name}' is not an AMD architecture, such as {_DEFAULT_ARCHITECTURE}")
        self._targets = [f"--offload-arch={name}" for name in self.architectures]

    def preprocessor(self) -> list[str]:
        flags = runtime_flags("rocm", self._runtime, self.architectures)
        # /usr/include must follow the compiler's own C library, which may not be the system's.
        return [*flags, "-idirafter" if self._root == Path("/usr") else "-isystem", f"{self._root}/include"]

    def libraries(self) -> list[str]:
        folders = [self._root / name for name in ("lib/x86_64-linux-gnu", "lib64", "lib")]
        return shared_library("libamdhip64.so", folders)

    def _compile(self, unit: Compilation) -> Command:
        language = [*_RELOCATABLE, *self._targets, *self._standard_library, "-include", "hip/hip_runtime.h"]
        # A conda compiler searches its environment unasked.
        environment = [] if self._host.prefix == "/usr" else ["-isystem", f"{self._host.prefix}/include"]
        flags = [*_ACCEPT_GCC_FLAGS, *unit.options, *unit.preprocessor, *environment, *unit.rocm_flags]
        return [*self._host.ccache, self._hipcc, *language, *flags, "-x", "hip", "-c", unit.source, "-o", unit.target]

    def _link_device(self, objects: str, scratch: str) -> tuple[Command, list[str]]:
        # A partial link, so that g++ makes the product as on the other back ends. hipcc would add shared libraries to
        # it; and without -B, clang may take an lld of another version, which cannot read its bitcode.
        partial = ["--hip-link", "-r", "-nostdlib", "-no-hip-rt", "-Wl,-z,noexecstack", f"-B{self._clang.parent}"]
        command = [str(self._clang), *_RELOCATABLE, *self._targets, "-O3", *partial, "-o", scratch]
        return command, [scratch, *self._c_library]

    @cached_property
    def _clang(self) -> Path:
        resources = Path(ask(self._hipcc, *self._targets, "-print-resource-dir"))  # <llvm>/lib/clang/<version>
        return resources.resolve().parents[2] / "bin" / "clang++"

    @cached_property
    def _standard_library(self) -> list[str]:
        """Flags that give clang the environment's GCC, if the system's is too old. It is the safer match otherwise."""
        version = Path(ask(str(self._clang), "--rtlib=libgcc", "-print-libgcc-file-name")).parent.name.split(".")[0]
        if version.isdigit() and int(version) >= _OLDEST_GCC_WITH_CXX20:
            return []
        machine, sysroot = ask(self._host.cxx, "-dumpmachine"), ask(self._host.cxx, "-print-sysroot")
        return [f"--gcc-toolchain={self._host.prefix}", f"--target={machine}", f"--sysroot={sysroot or '/'}"]

    @cached_property
    def _c_library(self) -> list[str]:
        """Link flags for the C library whose headers hipcc read; a conda compiler brings an older one."""
        if self._standard_library or not ask(self._host.cxx, "-print-sysroot"):
            return []
        return ["--sysroot=/", f"-B{Path(ask(str(self._clang), '-print-file-name=crt1.o')).resolve().parent}"]
