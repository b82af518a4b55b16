"""The back ends of portable code: their names, their macros, and the flag that chooses among them."""

from collections.abc import Sequence

TOOL = "alpaka"
PACKAGE = "HeterogeneousCore/Alpaka"
FOLDER = "alpaka"
DEVICE_SUFFIX = ".dev.cc"
SERIAL = "serial"
SUFFIXES = {SERIAL: "SerialSync", "cuda": "CudaAsync", "rocm": "ROCmAsync"}
GPUS = ("cuda", "rocm")
ABSENT = "tbb"
OFF = "0"

_MACROS = {
    SERIAL: ("ALPAKA_ACC_CPU_B_SEQ_T_SEQ_ENABLED",),
    "cuda": ("ALPAKA_ACC_GPU_CUDA_ENABLED", "ALPAKA_ACC_GPU_CUDA_ONLY_MODE"),
    "rocm": ("ALPAKA_ACC_GPU_HIP_ENABLED", "ALPAKA_ACC_GPU_HIP_ONLY_MODE"),
}


def chosen(words: Sequence[str]) -> list[str]:
    """The back ends that a value of ALPAKA_BACKENDS names. Raises ValueError for a value that makes no sense."""
    if not words or not {word.removeprefix("!") for word in words if word != "1"} <= {*SUFFIXES, ABSENT}:
        raise ValueError(f"ALPAKA_BACKENDS takes 0, 1, any of {', '.join(SUFFIXES)}, or ! before one to leave it out")
    is_all = "1" in words or all(word.startswith("!") for word in words)
    return [name for name in SUFFIXES if (is_all or name in words) and f"!{name}" not in words]


def macros(backend: str, source: str) -> list[str]:
    is_host_only = backend in GPUS and not source.endswith(DEVICE_SUFFIX)
    return [*_MACROS.get(backend, ()), *(["ALPAKA_HOST_ONLY"] if is_host_only else [])]
