"""Flags that the back ends share."""

import re
from collections.abc import Iterator, Sequence

from septum.known_backends import GPUS

# What hipcc does unasked.
AS_HIP = ["-D__HIPCC__", "-include", "hip/hip_runtime.h"]

_TAKES_A_VALUE = {"-D", "-U", "-I", "-isystem", "-idirafter", "-include", "-mllvm", "-Xclang", "-Xarch_device"}
_PORTABLE = re.compile(r"-[DUI]|-isystem|-include|-O[0-3]$|-g$|-ffast-math$|-ffp-contract=(off|fast)$")


def runtime_flags(backend: str, runtime: str, architectures: Sequence[str]) -> list[str]:
    return [
        "-isystem",
        f"{runtime}/interface/{backend}",
        f"-DSEPTUM_BACKEND_{backend.upper()}",
        f"-D__HIP_PLATFORM_{GPUS[backend].hip_platform if backend in GPUS else 'AMD'}__",
        # Unquoted and joined by '/', to pass through the vendors' drivers, which use a shell and split at commas.
        f"-DSEPTUM_ARCHITECTURES={'/'.join(architectures)}",
    ]


def grouped(flags: Sequence[str]) -> Iterator[list[str]]:
    """Each flag, together with its value if that is a separate argument."""
    rest = iter(flags)
    for flag in rest:
        yield [flag, next(rest, "")] if flag in _TAKES_A_VALUE else [flag]


def portable(rocm_flags: Sequence[str]) -> list[str]:
    """Those of a package's ROCM_FLAGS that mean something to other compilers than AMD's."""
    return [word for group in grouped(rocm_flags) if _PORTABLE.match(group[0]) for word in group]
