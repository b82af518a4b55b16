"""How .hip.cc files are compiled and linked on each back end."""

from collections.abc import Callable, Sequence

from septum.build import tools
from septum.build.toolchain import DeviceToolchain, HostToolchain
from septum.errors import SeptumError, did_you_mean

from . import _cuda, _rocm
from ._cpu import CpuToolchain
from ._cuda_host import host_compiler_for
from ._gpu import find_compiler as find_compiler
from ._gpu import require_compiler as require_compiler

_TOOLCHAINS: dict[str, Callable[[HostToolchain, str, Sequence[str]], DeviceToolchain]] = {
    "cpu": CpuToolchain,
    "cuda": _cuda.CudaToolchain,
    "rocm": _rocm.RocmToolchain,
}


def has_compiler(backend: str) -> bool:
    return backend == "cpu" or find_compiler(backend) is not None


def obstacle(backend: str) -> str:
    """Why the compiler that was found cannot be used; empty if it can. What it lacks may be installed now."""
    try:
        if backend == "cuda" and (nvcc := find_compiler(backend)):
            host_compiler_for(_cuda.toolkit_of(nvcc), tools.host_toolchain())
    except SeptumError as error:
        return str(error)
    return ""


def toolchain(backend: str, host: HostToolchain, runtime: str, architectures: Sequence[str]) -> DeviceToolchain:
    if backend not in _TOOLCHAINS:
        raise SeptumError(f"there is no back end '{backend}'{did_you_mean(backend, _TOOLCHAINS)}")
    return _TOOLCHAINS[backend](host, runtime, architectures)
