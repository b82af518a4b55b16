"""How .hip.cc files are compiled and linked on each back end."""

from collections.abc import Callable, Sequence
from pathlib import Path

from septum.build import tools
from septum.build.toolchain import DeviceToolchain, HostToolchain
from septum.errors import SeptumError, did_you_mean

from . import _cuda, _rocm
from ._cpu import CpuToolchain
from ._cuda_host import host_compiler_for

_TOOLCHAINS: dict[str, Callable[[HostToolchain, str, Sequence[str]], DeviceToolchain]] = {
    "cpu": CpuToolchain,
    "cuda": _cuda.CudaToolchain,
    "rocm": _rocm.RocmToolchain,
}


def find_compiler(gpu_backend: str) -> Path | None:
    return _cuda.find_nvcc() if gpu_backend == "cuda" else _rocm.find_hipcc() if gpu_backend == "rocm" else None


def has_compiler(backend: str) -> bool:
    return backend == "cpu" or find_compiler(backend) is not None


def obstacle(backend: str) -> str:
    """Why the compiler that was found cannot be used; empty if it can. What it lacks may be installed now."""
    try:
        if backend == "cuda" and (nvcc := _cuda.find_nvcc()):
            host_compiler_for(_cuda.toolkit_of(nvcc), tools.host_toolchain())
    except SeptumError as error:
        return str(error)
    return ""


def toolchain(backend: str, host: HostToolchain, runtime: str, architectures: Sequence[str]) -> DeviceToolchain:
    if backend not in _TOOLCHAINS:
        raise SeptumError(f"there is no back end '{backend}'{did_you_mean(backend, _TOOLCHAINS)}")
    return _TOOLCHAINS[backend](host, runtime, architectures)
