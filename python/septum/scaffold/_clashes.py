"""Whether a new package's names are free in C++ and Python."""

import functools
import importlib.util
import keyword
import re
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from septum.build import alpaka, generated, tools
from septum.build.project import RUNTIME, Project
from septum.errors import SeptumError
from septum.workspace import PREFIX, ROOT, Workspace

_PROCESS_MEMBERS = ("maxEvents", "maxLuminosityBlocks", "dumpPython")
_INCLUDE = re.compile(r'^#include "(.*)"', re.MULTILINE)


def in_python(subsystem: str, package: str, label: str) -> str | None:
    for name in filter(keyword.iskeyword, (subsystem, package, subsystem + package)):
        return f"{name} is a keyword of Python"
    # A subsystem is a namespace package, which any ordinary module of that name hides.
    if (module := importlib.util.find_spec(subsystem)) and module.origin:
        return f"Python has a module {subsystem} already"
    return f"process.{label} has a meaning already" if label in _PROCESS_MEMBERS else None


def in_cxx(package: str, names: Sequence[str], files: Mapping[str, str]) -> str | None:
    """`names` are the class and the namespace that the `files` define."""
    if not any(name.endswith(".cc") for name in files):
        return None
    if re.match("[RT][A-Z]", names[0]) and (PREFIX / "include" / f"{names[0]}.h").exists():
        return f"ROOT has a class {names[0]}, and a job cannot load two"
    sources = {f"{package}/{name}": text for name, text in files.items() if name.endswith((".h", ".cc"))}
    headers = {header for text in sources.values() for header in _INCLUDE.findall(text)} - sources.keys()
    is_device = any(name.endswith(".hip.cc") for name in sources)
    # Compiling takes seconds, and is needless for a word that no header has.
    if _words_in(tuple(sorted(headers)), is_device).isdisjoint(names):
        return None
    result = _compile(["-fsyntax-only"], [name for name in sources if name.endswith(".cc")], sources, is_device)
    if result.returncode == 0:
        return None
    error = next((line.partition("error: ")[2] for line in result.stderr.splitlines() if "error: " in line), "")
    return f"{' or '.join(names)} has a meaning in C++ already, so it would not compile ({error})"


@functools.cache
def _words_in(headers: Sequence[str], is_device: bool) -> set[str]:
    try:
        return set(re.findall(r"\w+", _compile(["-E", "-P", "-dD"], headers, {}, is_device).stdout))
    except SeptumError:  # there is no compiler, which the build will say
        return set()


def _compile(
    options: Sequence[str], included: Sequence[str], files: Mapping[str, str], is_device: bool
) -> subprocess.CompletedProcess[str]:
    """As for the CPU back end, from sources alone: nothing may have been built yet."""
    command = [tools.host_toolchain().cxx, "-std=c++20", "-pthread", *options, "-I.", f"-I{ROOT}"]
    command += [f"-D{name}" for name in alpaka.macros(alpaka.SERIAL, "")]
    if is_device:
        command += ["-isystem", f"{ROOT}/{RUNTIME}/interface/cpu", "-DSEPTUM_BACKEND_CPU", "-D__HIPCC__"]
        command += ["-D__septum_global__="]  # the marker that a real build rewrites
        included = ["hip/hip_runtime.h", *included]
    with tempfile.TemporaryDirectory(prefix="septum-new-") as folder:
        for name, text in {**_forwarding_headers(), **files}.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text, "utf-8")
        unit = "".join(f'#include "{name}"\n' for name in included)
        return subprocess.run([*command, "-xc++", "-"], input=unit, cwd=folder, capture_output=True, errors="replace")


@functools.cache
def _forwarding_headers() -> dict[str, str]:
    return generated.forwarding_headers(Project(Workspace(ROOT)))
