"""Which of the build's programs and libraries a shard has loaded, so that a change to another does not outdate it.

Each is named by its path within a build folder, since an area's copy takes the place of the installed one.
"""

import collections
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from septum.build.stamp import file_state

_LIST = "libraries.txt"


def loaded(build_path: Sequence[str]) -> list[str]:
    """For the end of a job: plugins are loaded on demand, and never unloaded."""
    lines = os.fsdecode(Path("/proc/self/maps").read_bytes()).splitlines()
    mapped = {line[line.find("/") :].removesuffix(" (deleted)") for line in lines}
    return sorted({name for name, file in _built(build_path) if os.path.realpath(file) in mapped})


def note_loaded(shard_folder: str, names: Sequence[str]) -> None:
    Path(shard_folder, _LIST).write_bytes(os.fsencode("\n".join(names)))


def loaded_by(shard_folder: Path) -> list[str]:
    return os.fsdecode((shard_folder / _LIST).read_bytes()).splitlines()


def states(build_path: Sequence[str]) -> dict[str, str]:
    """A library's state changes with its file, and when another library begins to offer one of its plugins."""
    found: dict[str, str] = collections.defaultdict(str)
    for name, file in _built(build_path):
        found[name] += file_state(str(file))
    for offering in _libraries_by_plugin(build_path):
        for name in offering:
            if rivals := [other for other in offering if os.path.basename(other) != os.path.basename(name)]:
                found[name] += f" {rivals}"
    return dict(found)


def _built(build_path: Sequence[str]) -> Iterator[tuple[str, Path]]:
    for folder in build_path:
        for kind in ("*/lib/*.so", "*/bin/cmsRun"):
            yield from ((str(file.relative_to(folder)), file) for file in Path(folder).glob(kind))


def _libraries_by_plugin(build_path: Sequence[str]) -> list[list[str]]:
    offering = collections.defaultdict(list)
    for folder in build_path:
        for index in sorted(Path(folder).glob("*/lib/plugins.index")):
            library = ""
            for kind, _, entry in (line.partition("\t") for line in os.fsdecode(index.read_bytes()).splitlines()):
                if kind == "library":
                    library = str(index.parent.relative_to(folder) / entry)
                elif kind == "plugin":
                    offering[entry].append(library)
    return list(offering.values())
