"""What a package gets for CMSSW's src/classes.h and src/classes_def.xml, where ROOT is installed.

One library is ROOT's dictionary, which ROOT loads when a tree or a macro uses the classes. The other is a plugin that
describes their members to event files, so that a job needs neither ROOT's interpreter nor the headers.
"""

import sys
from pathlib import Path

from septum.build.packages import Package
from septum.build.toolchain import Command
from septum.workspace import PREFIX

SCRIPT = str(Path(__file__).with_name("_classes.py"))


def _beside_source(package: Package, file: str) -> str:
    return str(Path(package.dictionary_source("library")).with_name(Path(file).name))


def companions(package: Package, library: str) -> dict[str, str]:
    """The files that ROOT wants beside the library, and where each is made."""
    stem = library.removesuffix(".so")
    return {file: _beside_source(package, file) for file in (f"{stem}.rootmap", f"{stem}_rdict.pcm")}


def command(package: Package, kind: str, library: str, top: Path, preprocessor: list[str]) -> Command:
    """Paths are absolute, since ROOT keeps them to find the headers by in any later job."""
    header, selection = package.dictionary_inputs
    folders = [flag.removeprefix("-I") for flag in preprocessor if flag.startswith("-I") or flag[0] != "-"]
    flags = [f"-I{top / folder}" for folder in folders] + [flag for flag in preprocessor if flag.startswith("-D")]
    source = package.dictionary_source(kind)
    files = [str(PREFIX / "bin/genreflex"), str(top / header), selection, _beside_source(package, library), source]
    return [sys.executable, "-I", SCRIPT, Path(source).stem, *files, *flags]
