"""A record of the last complete build, to skip SCons while no source and no product has changed."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from septum.build import goals
from septum.workspace import ROOT, Workspace

_FILE = "stamp.json"
# Elsewhere in a package, other files are configurations, data and jobs' output, which need no build.
_WATCHED_FOLDERS = ("interface", "src", "bin", "scripts")
_WATCHED_ENDINGS = tuple(
    ".cc .cpp .cxx .C .c .cu .hip .h .hh .hpp .hxx .icc .inc .inl .ipp .tcc .cuh .def .toml".split()
)


class Stamp:
    def __init__(
        self, top: Path, sources: str, built: Iterable[str], products: dict[str, str], outside: dict[str, str]
    ) -> None:
        self.top = top
        self.sources = sources
        self.built = set(built)
        self.products = products
        self.outside = outside  # the tools' files

    @staticmethod
    def load(workspace: Workspace) -> Stamp:
        try:
            return Stamp(workspace.top, *json.loads((workspace.build / _FILE).read_bytes()))
        except (OSError, ValueError, TypeError):
            return Stamp(workspace.top, "", [], {}, {})

    @staticmethod
    def discard(workspace: Workspace) -> None:
        (workspace.build / _FILE).unlink(missing_ok=True)

    @staticmethod
    def write(
        workspace: Workspace, sources: str, built: Collection[str], products: Iterable[str], outside: dict[str, str]
    ) -> None:
        states = {product: file_state(f"{workspace.top}/{product}") for product in products}
        present = {product: state for product, state in states.items() if state}
        write_if_changed(workspace.build / _FILE, json.dumps([sources, sorted(built), present, outside]))

    def damaged_products(self) -> list[str]:
        return [product for product, state in self.products.items() if file_state(f"{self.top}/{product}") != state]

    def holds_for(self, sources: str) -> bool:
        tools_are_same = all(file_state(file) == state for file, state in self.outside.items())
        return sources == self.sources and tools_are_same and not self.damaged_products()

    def is_current(self, sources: str, wanted: Iterable[str]) -> bool:
        met = all(goals.is_met(goal, self.built) for goal in wanted)
        return met and self.holds_for(sources)


def describe_sources(workspace: Workspace, context: str) -> str:
    """A digest of `context` and of the names, sizes and times of all that the build reads."""
    lines = [context]
    if workspace.installation:
        lines.append(f"{workspace.top} {ROOT}")  # moving either breaks the area's links
        lines += [f"{file}{file_state(str(file))}" for file in workspace.tool_descriptions()]
    else:
        lines += [file.removeprefix(str(ROOT)) + file_state(file) for file in files_under(ROOT / "python")]
    for package in workspace.package_names():
        folder = f"{workspace.source}/{package}/"
        lines.append(package)
        for file in files_under(folder):
            name = file.removeprefix(folder)
            if name.startswith("python/"):
                # These are linked into the build. Users edit theirs often; only ours are worth fresh byte code.
                lines.append(name if workspace.installation else name + file_state(file))
            elif name.split("/")[0] in _WATCHED_FOLDERS or name.endswith((*_WATCHED_ENDINGS, "BuildFile.xml")):
                lines.append(name + file_state(file))
    return hashlib.sha256(os.fsencode("\n".join(lines))).hexdigest()


def files_under(folder: str | Path) -> Iterator[str]:
    """Sorted; without hidden files, editors' back-ups and byte code."""
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "__pycache__")
        yield from (os.path.join(parent, name) for name in sorted(names) if name[0] not in ".#" and name[-1] != "~")


def write_if_changed(file: Path, text: str) -> None:
    """Atomically, since a running job may be reading the file."""
    content = os.fsencode(text)
    if not file.is_symlink() and file.is_file() and file.read_bytes() == content:
        return
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{file.name}.draft")
    draft.write_bytes(content)
    draft.replace(file)


def file_state(file: str) -> str:
    try:
        # Editing a Python file needs no build, so the link to it counts and not the file.
        status = os.lstat(file) if file.endswith(".py") else os.stat(file)
    except OSError:
        return ""
    return f" {status.st_size} {status.st_mtime_ns} {status.st_mode & 0o100}"
