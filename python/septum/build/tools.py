"""What a tool is, and the tools that Septum itself is built with, as found in the environment."""

import functools
import os
import re
import shutil
import sys
import sysconfig
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from septum.build.toolchain import HostToolchain
from septum.errors import SeptumError
from septum.workspace import BUILD, PREFIX

ROCM = "rocm"  # made of a package and a back end's flags, so the project handles it
CATCH2 = "catch2"
CATCH2_HEADERS = f"{BUILD}/include/catch2-compatibility"

_LIBRARY_FOLDERS = ("lib", "lib/x86_64-linux-gnu", "lib64")
# Linking is --as-needed, so every root* tool can offer the common libraries at no cost.
_ROOT_COMMON = "Core Imt RIO Net Hist Matrix MathCore Physics GenVector Tree Thread ROOTNTuple ROOTVecOps"
_ROOT_MORE = "Graf Graf3d Gpad Postscript TreePlayer ROOTNTupleUtil ROOTDataFrame MathMore Minuit Minuit2"
_ROOT_SPECIAL = {
    "roottmva": "TMVA MLP XMLIO",
    "rootgeom": "Geom",
    "rooteg": "EG",
    "rootxml": "XMLParser XMLIO",
    "rootspectrum": "Spectrum",
    "rootfoam": "Foam",
    "roofit": "RooFit RooFitCore",
    "roofitcore": "RooFitCore",
}
# name: (a header that shows it is installed, libraries)
_SIMPLE = {
    "tbb": ("tbb/task_arena.h", "tbb"),
    "fmt": ("fmt/core.h", "fmt"),
    "json": ("nlohmann/json.hpp", ""),
    "boost": ("boost/version.hpp", ""),
    "libdeflate": ("libdeflate.h", "deflate"),
    "xz": ("lzma.h", "lzma"),
    "zlib": ("zlib.h", "z"),
    "clhep": ("CLHEP/Random/RandomEngine.h", "CLHEP"),
}
NAMES = (ROCM, CATCH2, "python", "pybind11", "root", *_SIMPLE)


@dataclass(frozen=True)
class Tool:
    preprocessor: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()
    link_options: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    rocm_flags: tuple[str, ...] = ()
    cuda_flags: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()  # from conda-forge, to be installed before it is used
    input_folder: str = ""  # of Septum's headers for it, which the scanner cannot follow
    # What may change in place, so that the build must watch it.
    header_folders: tuple[str, ...] = ()
    library_files: tuple[str, ...] = ()
    missing: str = ""  # why it cannot be used, and how to get it


def is_known(name: str) -> bool:
    return name in NAMES or name in _ROOT_SPECIAL or name == "python3" or name.startswith(("root", "boost_"))


@functools.cache
def find(name: str) -> Tool | None:
    """None if the tool is unknown or not installed."""
    if name in _SIMPLE:
        header, libraries = _SIMPLE[name]
        return Tool(libraries=_linked(libraries)) if _has_header(header) else None
    if name.startswith("boost_"):  # many parts of Boost are headers alone
        return Tool(libraries=_linked(name)) if find("boost") else None
    if name in ("python", "python3"):
        include = sysconfig.get_path("include")
        library = f"-lpython{sysconfig.get_config_var('LDVERSION')}"
        return Tool(("-isystem", include), (library,)) if os.path.exists(f"{include}/Python.h") else None
    if name == "pybind11":
        return find("python") if _has_header("pybind11/embed.h") else None
    if name == CATCH2:
        libraries = "Catch2Main Catch2" if catch2_version() == 3 else ""
        return Tool(("-isystem", CATCH2_HEADERS), _linked(libraries)) if catch2_version() else None
    if is_known(name) and name != ROCM and _has_header("TROOT.h"):
        return Tool(libraries=_linked(f"{_ROOT_SPECIAL.get(name, '')} {_ROOT_MORE} {_ROOT_COMMON}"))
    return None


def catch2_version() -> int | None:
    return 3 if _has_header("catch2/catch_all.hpp") else 2 if _has_header("catch2/catch.hpp") else None


def host_toolchain() -> HostToolchain:
    """The compiler must be the prefix's own: it knows where that prefix's headers and libraries are."""
    cxx, ccache = (shutil.which(name, path=PREFIX / "bin") for name in ("g++", "ccache"))
    if cxx is None:
        raise SeptumError(f"there is no g++ in {PREFIX}/bin: install it there")
    if re.search(r"\s", str(PREFIX)):
        raise SeptumError(f"compilers cannot live in '{PREFIX}': make the environment in a folder without spaces")
    return HostToolchain(str(PREFIX), cxx, sys.executable, [ccache] if ccache else [])


def library_folders(prefix: Path) -> list[Path]:
    return [prefix / folder for folder in _LIBRARY_FOLDERS]


def find_library(name: str, folders: Iterable[Path]) -> Path | None:
    files = (folder / f"lib{name}.{suffix}" for folder in folders for suffix in ("so", "a"))
    return next((file for file in files if file.exists()), None)


def header_flags(folder: Path, is_prefix: bool = False) -> tuple[str, ...]:
    """A whole prefix's headers go last, since they may include another Boost or C library than the compiler's."""
    if folder == PREFIX / "include":
        return ()
    return ("-idirafter" if is_prefix or folder == Path("/usr/include") else "-isystem", str(folder))


def run_paths(libraries: Iterable[Path]) -> tuple[str, ...]:
    """None for the system's folders, which would hide the environment's libraries."""
    known = (*library_folders(PREFIX), *library_folders(Path("/usr")))
    folders = dict.fromkeys(file.parent for file in libraries if file.suffix == ".so" and file.parent not in known)
    return tuple(word for folder in folders for word in ("-Xlinker", "-rpath", "-Xlinker", str(folder)))


def _has_header(name: str) -> bool:
    return (PREFIX / "include" / name).exists()


def _linked(libraries: str) -> tuple[str, ...]:
    return tuple(f"-l{name}" for name in libraries.split() if find_library(name, library_folders(PREFIX)))
