"""The `cuda` back end: nvcc, with HIP mapped onto the CUDA runtime."""

import re
import shlex
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from septum.build.toolchain import Command, Compilation, HostToolchain
from septum.errors import SeptumError

from ._cuda_host import host_compiler_for
from ._flags import AS_HIP, grouped, portable, runtime_flags
from ._gpu import GpuToolchain, ask, require_compiler, shared_library

_DEFAULT_ARCHITECTURE = "sm_90"
_TARGET = "targets/x86_64-linux"  # conda-forge's toolkit has its headers and libraries only here
# In HIP, device code may call constexpr functions, and lambdas may be marked __device__.
_HIP_LANGUAGE = ["-x", "cu", "-rdc=true", "--expt-relaxed-constexpr", "--extended-lambda", *AS_HIP]
_NVCC_TAKES = re.compile(r"-[DUI]|-isystem|-include|-std=|-O[0-3]$|-g$")
_TRANSLATED = {
    "-ffast-math": ["--use_fast_math"],
    "-ffp-contract=off": ["--fmad=false", "-Xcompiler", "-ffp-contract=off"],
    "-pedantic": [],  # It objects to the line markers in nvcc's own output.
    "-Wpedantic": [],
}


def toolkit_of(nvcc: Path) -> Path:
    root = nvcc.parent.parent
    return root / _TARGET if not (root / "include/cuda_runtime.h").exists() and (root / _TARGET).is_dir() else root


def _local_architectures() -> list[str]:
    if shutil.which("nvidia-smi"):
        with suppress(SeptumError):
            answer = ask("nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader")
            return sorted({f"sm_{major}{minor}" for major, minor in re.findall(r"(\d+)\.(\d)", answer)})
    return []


def _for_nvcc(flags: Sequence[str]) -> list[str]:
    """Translates g++'s flags. nvcc splits values at commas, and hands the host compiler's to a shell."""
    translated = []
    groups = list(grouped(flags))
    overridden = [group for group in groups if re.fullmatch(r"-O[0-3]", group[0])][:-1]
    for group in overridden:  # nvcc warns of a second level.
        groups.remove(group)
    for group in groups:
        if group[0] in _TRANSLATED:
            translated += _TRANSLATED[group[0]]
        elif _NVCC_TAKES.match(group[0]):
            translated += [word.replace(",", r"\,") for word in group]
        else:
            translated += ["-Xcompiler", shlex.join(group).replace(",", r"\,")]
    return translated


class CudaToolchain(GpuToolchain):
    def __init__(self, host: HostToolchain, runtime: str, architectures: Sequence[str]) -> None:
        super().__init__(host)
        nvcc = require_compiler("cuda")
        self._root = toolkit_of(nvcc)
        self._runtime = runtime
        self.architectures = list(architectures) or _local_architectures() or [_DEFAULT_ARCHITECTURE]
        compiler = host_compiler_for(self._root, host)
        self._nvcc = [str(nvcc), "-ccbin", compiler]
        # A conda compiler searches its own environment unasked, and no other.
        is_foreign = compiler != host.cxx and host.prefix != "/usr"
        self._environment = ["-isystem", f"{host.prefix}/include"] if is_foreign else []
        for name in self.architectures:
            if not re.fullmatch(r"sm_\d{2,3}[af]?", name):
                raise SeptumError(f"'{name}' is not an NVIDIA architecture, such as {_DEFAULT_ARCHITECTURE}")
            virtual = name.replace("sm_", "compute_")  # Its PTX is kept too, so that later GPUs can run the code.
            self._nvcc += ["-gencode", f"arch={virtual},code=[{name},{virtual}]"]
        self._library_folders = [self._root / name for name in ("lib64", "lib/x86_64-linux-gnu", "lib")]

    def preprocessor(self) -> list[str]:
        flags = runtime_flags("cuda", self._runtime, self.architectures)
        if self._root == Path("/usr"):  # After the compiler's own C library, which may not be the system's.
            return [*flags, "-idirafter", "/usr/include"]
        return [*flags, "-isystem", f"{self._root}/include", "-isystem", f"{self._root}/include/cccl"]

    def libraries(self) -> list[str]:
        return shared_library("libcudart.so", self._library_folders)

    def _compile(self, unit: Compilation) -> Command:
        # `nvcc -E` shows only what the device sees, so ccache must go by the files that were read instead.
        cache = ["env", "CCACHE_DEPEND=1", *self._host.ccache] if self._host.ccache else []
        flags = _for_nvcc([*unit.options, *unit.preprocessor, *self._environment, *portable(unit.rocm_flags)])
        output = ["-MD", "-MF", f"{unit.target}.d", "-c", unit.source, "-o", unit.target]
        return [*cache, *self._nvcc, *_HIP_LANGUAGE, *flags, *unit.cuda_flags, *output]

    def _link_device(self, objects: str, scratch: str) -> tuple[Command, list[str]]:
        device_runtime = [str(path) for folder in self._library_folders for path in folder.glob("libcudadevrt.a")]
        command = [*self._nvcc, "-dlink", "-Xcompiler", "-fPIC", "-o", scratch]
        return command, [f"@{objects}", scratch, *device_runtime[:1]]
