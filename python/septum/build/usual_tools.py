"""Libraries that BuildFiles often name, and that Septum does not need itself. Each is installed on first use."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from septum.build import extras, tools
from septum.build.tools import Tool
from septum.workspace import PREFIX

_FASTJET = ("fastjet-cxx-devel >=3.5,<4", "fastjet-contrib-devel")  # in one prefix, so that both have one FastJet
_CORRECTIONLIB = "lib/python3.11/site-packages/correctionlib"


@dataclass(frozen=True)
class Library:
    packages: tuple[str, ...]  # conda-forge's
    header: str  # shows that it is installed; under the last of `includes`
    libraries: str = ""
    includes: tuple[str, ...] = ("include",)
    library_folder: str = "lib"
    uses: tuple[str, ...] = ()
    debian: str = ""


LIBRARIES = {
    "correctionlib": Library(
        ("correctionlib >=2.6,<3", "python=3.11"),
        "correction.h",
        "correctionlib",
        (f"{_CORRECTIONLIB}/include",),
        f"{_CORRECTIONLIB}/lib",
    ),
    "eigen": Library(("eigen >=3.4,<6",), "Eigen/Core", includes=("include", "include/eigen3"), debian="libeigen3-dev"),
    "fastjet": Library(
        _FASTJET,
        "fastjet/ClusterSequence.hh",
        "fastjettools fastjetplugins fastjet siscone_spherical siscone",
        debian="libfastjet-dev",
    ),
    "fastjet-contrib": Library(_FASTJET, "fastjet/contrib/SoftDrop.hh", "fastjetcontribfragile", uses=("fastjet",)),
    "hepmc3": Library(("hepmc3 >=3.2,<4",), "HepMC3/GenEvent.h", "HepMC3search HepMC3", debian="libhepmc3-dev"),
    "lhapdf": Library(("lhapdf >=6.5,<7",), "LHAPDF/LHAPDF.h", "LHAPDF"),
    "onnxruntime": Library(
        ("onnxruntime-cpp >=1.20,<2 *cpu*",),
        "onnxruntime_cxx_api.h",
        "onnxruntime",
        ("include", "include/onnxruntime/core/session"),
    ),
    "pythia8": Library(("pythia8 >=8.3,<9",), "Pythia8/Pythia.h", "pythia8"),
    "xgboost": Library(("libxgboost >=2 cpu*",), "xgboost/c_api.h", "xgboost", debian="libxgboost-dev"),
    "xrootd": Library(
        ("xrootd >=5,<6",),
        "XrdCl/XrdClFile.hh",
        "XrdCl XrdUtils",
        ("include", "include/xrootd"),
        debian="libxrootd-client-dev",
    ),
}


def find(name: str, library: Library, prefixes: Sequence[Path]) -> Tool:
    """From the first of `prefixes` that has it, or else from a prefix of its own, which need not exist yet."""
    for prefix in prefixes:
        if (prefix / library.includes[-1] / library.header).exists():
            folders = [prefix / library.library_folder, *tools.library_folders(prefix)]
            files = (tools.find_library(each, folders) for each in library.libraries.split())
            return _in_prefix(library, prefix, list(filter(None, files)))
    prefix = extras.prefix_of(library.packages)
    if not extras.can_provide(library.packages):
        ways = [f"install Debian's {library.debian}"] if library.debian and Path("/usr") == PREFIX else []
        ways += [f"describe a copy of your own in tools/{name}.xml"] if name in LIBRARIES else []
        return Tool(missing=", or ".join([extras.HOW_TO_ENABLE, *ways]))
    declared = [prefix / library.library_folder / f"lib{each}.so" for each in library.libraries.split()]
    return replace(_in_prefix(library, prefix, declared), packages=library.packages)


def _in_prefix(library: Library, prefix: Path, files: Sequence[Path]) -> Tool:
    headers = (tools.header_flags(prefix / folder, is_prefix=folder == "include") for folder in library.includes)
    return Tool(sum(headers, ()), tuple(map(str, files)), tools.run_paths(files), uses=library.uses)
