"""Tells the headers of a user's tools from the compiler's, the environment's and Septum's. All are system headers."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Sequence
from functools import cache

RUNTIME = "HeterogeneousCore/HIPRuntime/"
# With the libraries that Septum brings for kernels.
_OF_SEPTUM = re.compile(
    rf"{RUNTIME}|/(?:catch2-compatibility|eigen-for-hip|hipcub-parts|eigen3)/|/include/(?:cccl|thrust|cub|cuda|nv)/"
)


def tool_headers(preprocessor: Sequence[str]) -> Callable[[str], bool]:
    """A test for the path of a system header."""
    prefixes = [sys.prefix, "/usr"]
    if preprocessor and (program := shutil.which(preprocessor[0])):
        prefixes.append(os.path.dirname(os.path.dirname(os.path.realpath(program))))
    parts = ("include", "lib/gcc", "lib64/gcc", "x86_64-conda-linux-gnu")
    folders = tuple(os.path.realpath(f"{prefix}/{part}") + "/" for prefix in prefixes for part in parts)

    @cache
    def is_of_tool(path: str) -> bool:
        real = os.path.realpath(path.encode("latin-1", errors="replace"))
        return not _OF_SEPTUM.search(path) and not os.fsdecode(real).startswith(folders)

    return is_of_tool
