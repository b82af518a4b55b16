"""How Septum's own packages may include each other's headers. Users' packages may do as they like."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from septum.build.packages import SOURCE_SUFFIXES, Package
from septum.build.project import Project
from septum.build.stamp import files_under
from septum.errors import SeptumError

_SUFFIXES = (*SOURCE_SUFFIXES, ".h", ".hh", ".hpp", ".icc", ".inc", ".cuh")
_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]', re.MULTILINE)


class Include(NamedTuple):
    place: str
    folder: str  # of the file that includes: interface, src, test and so on
    header: str
    owner: Package


def foreign_includes(project: Project, package: Package) -> Iterator[Include]:
    """Where it includes a header of another package, by the header's own name or by an alias."""
    top = project.workspace.top
    real_names = {
        alias: f"{each.name}/{real}"
        for each in project.packages.values()
        for real, aliases in each.aliases.headers.items()
        for alias in aliases
    }
    for file in (os.path.relpath(file, top) for file in files_under(top / package.path) if file.endswith(_SUFFIXES)):
        text = (top / file).read_bytes()
        for match in _INCLUDE.finditer(text):
            name = os.fsdecode(match[1])
            header = os.path.normpath(Path(file).parent / name) if name.startswith(".") else real_names.get(name, name)
            owner = project.packages.get("/".join(header.split("/")[:2]))
            if owner and owner is not package:
                line = 1 + text.count(b"\n", 0, match.start())
                yield Include(f"{file}:{line}", Path(file).relative_to(package.path).parts[0], header, owner)


def refuse_private_includes(project: Project) -> None:
    """Tests may also share what is in each other's test/."""
    faults = [
        f"{each.place}: {each.header}"
        for package in project.own
        for each in foreign_includes(project, package)
        if each.header.split("/")[2] not in (("interface", "test") if each.folder == "test" else ("interface",))
    ]
    if faults:
        advice = "a package is reached through its interface/ alone: move these headers there, or to interface/detail/"
        raise SeptumError("\n  ".join([advice, *faults]))
