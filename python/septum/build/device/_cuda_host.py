"""The g++ that nvcc is given. Toolkits refuse any that is newer than they are."""

import functools
import re
import shutil
from contextlib import suppress
from pathlib import Path

from septum.build import extras
from septum.build.toolchain import HostToolchain
from septum.errors import SeptumError

from ._gpu import ask

_OLDEST_SUPPORTED = 12


def host_compiler_for(toolkit: Path, host: HostToolchain) -> str:
    newest = _newest_accepted(toolkit)
    if newest is None or _major_version(host.cxx) <= newest:
        return host.cxx
    problem = f"the CUDA toolkit in {toolkit} accepts g++ up to {newest}, and {host.cxx} is {_major_version(host.cxx)}"
    if newest < _OLDEST_SUPPORTED:
        raise SeptumError(f"{problem}. Septum needs g++ {_OLDEST_SUPPORTED} or later: install CUDA 12 or later")
    if host.prefix == "/usr":
        for version in range(newest, _OLDEST_SUPPORTED - 1, -1):
            if older := shutil.which(f"g++-{version}"):
                return older
        raise SeptumError(f"{problem}: install g++-{newest}, or a newer toolkit")
    # The system's would read the headers of another C library than the one that is linked.
    try:
        return str(extras.provide([f"gxx={newest}", *extras.as_in_environment("sysroot_linux-64")]) / "bin/g++")
    except SeptumError as error:
        raise SeptumError(f"{problem}, and {error}") from None


def _newest_accepted(toolkit: Path) -> int | None:
    with suppress(OSError):
        text = (toolkit / "include/crt/host_config.h").read_text("latin-1")
        if limit := re.search(r"^#if __GNUC__ > (\d+)\s*$", text, re.MULTILINE):
            return int(limit[1])
    return None


@functools.cache
def _major_version(compiler: str) -> int:
    return int(ask(compiler, "-dumpversion").partition(".")[0])
