"""What a package gets for CMSSW's src/classes.h and src/classes_def.xml, where ROOT is installed.

One library is ROOT's dictionary, which ROOT loads when a tree or a macro uses the classes. The other is a plugin that
describes their members to event files, so that a job needs neither ROOT's interpreter nor the headers.
"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from septum.build.buildfile import Scope, Use
from septum.build.toolchain import Command
from septum.workspace import HOST, PREFIX

if TYPE_CHECKING:
    from septum.build.packages import Package

FOLDER = "dictionary"
SCRIPT = str(Path(__file__).with_name("_classes.py"))
# The plugin reads private members, of classes of any layout.
_FLAGS = {"CXXFLAGS": ["-fno-access-control", "-w"]}


def inputs_of(package: "Package") -> list[str]:
    return [f"{package.path}/src/classes.h", f"{package.path}/src/classes_def.xml"]


def source_of(package: "Package", kind: str) -> str:
    return f"{package.build}/{HOST}/obj/{package.name}/{FOLDER}/{'structures' if kind == 'plugin' else 'root'}.cc"


def name_of(package: "Package") -> str:
    return package.name.replace("/", "") + "Dictionary"


def scope_of(package: "Package", place: str) -> Scope:
    uses = [Use(name, place) for name in (package.name, "FWCore/Framework", "root")]
    flags = {name: package.root.scope.flag(name) for name in ("CXXFLAGS", "CPPDEFINES")}
    return Scope(uses, flags, include_paths=[f"../{path}" for path in package.root.scope.include_paths]) + Scope(
        flags=_FLAGS
    )


def _beside_source(package: "Package", file: str) -> str:
    return str(Path(source_of(package, "library")).with_name(Path(file).name))


def companions(package: "Package", library: str) -> dict[str, str]:
    """The files that ROOT wants beside the library, and where each is made."""
    stem = library.removesuffix(".so")
    return {file: _beside_source(package, file) for file in (f"{stem}.rootmap", f"{stem}_rdict.pcm")}


def command(package: "Package", kind: str, library: str, top: Path, preprocessor: list[str]) -> Command:
    """Paths are absolute, since ROOT keeps them to find the headers by in any later job."""
    header, selection = inputs_of(package)
    folders = [flag.removeprefix("-I") for flag in preprocessor if flag.startswith("-I") or flag[0] != "-"]
    flags = [f"-I{top / folder}" for folder in folders] + [flag for flag in preprocessor if flag.startswith("-D")]
    source = source_of(package, kind)
    files = [str(PREFIX / "bin/genreflex"), str(top / header), selection, _beside_source(package, library), source]
    return [sys.executable, "-I", SCRIPT, Path(source).stem, *files, *flags]
