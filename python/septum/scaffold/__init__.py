"""Writes a new package from the files in templates/.

A package takes every folder there whose name, split at '-', has only words that apply to it: its kind, `host` or
`device`, `batched` or `single`, and `plugin` or `library`. A library is a producer whose algorithm others may link.
A portable package takes the folder `alpaka` alone. For a module in Python, `python` and its kind apply, and not `cxx`.
Likewise, a line that starts with `%word-word ` is kept only if they apply. `${Name}` and its kin are replaced in texts,
and `{Name}` and its kin in the names of files.
"""

import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from string import Template

from septum.build.stamp import files_under
from septum.errors import SeptumError
from septum.scaffold import _clashes
from septum.workspace import Workspace

KINDS = ("analyzer", "producer", "filter", "library")

_TEMPLATES = Path(__file__).with_name("templates")
_PACKAGE = re.compile(r"[A-Z][A-Za-z0-9]{0,49}/[A-Z][A-Za-z0-9]{0,49}")
_CONDITION = re.compile(r"%([a-z-]+) ?")


def write_package(
    workspace: Workspace,
    kind: str,
    package: str,
    device: bool,
    batched: bool,
    alpaka: bool = False,
    python: bool = False,
) -> list[Path]:
    """All of the package or none of it."""
    if alpaka and (kind != "producer" or device or batched):
        raise SeptumError("--alpaka goes with `producer` alone: portable modules have no other kind, and no batches")
    if python and (kind == "library" or device or batched or alpaka):
        raise SeptumError(
            "--python goes with `producer`, `filter` or `analyzer` alone: such a module is always batched"
        )
    _check_name(workspace, package)
    files = dict(_render(kind, package, device or batched, batched, alpaka, python))
    name, label = _names(package)
    subsystem, _, own = package.partition("/")
    if clash := _clashes.in_python(subsystem, own, label) or _clashes.in_cxx(package, (name, label), files):
        raise SeptumError(f"'{package}' cannot name a package, since {clash}: choose another name")
    folder = workspace.source / package
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".new-", dir=folder.parent) as scratch:
        for name, text in files.items():
            Path(scratch, "draft", name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, "draft", name).write_text(text, "utf-8")
        Path(scratch, "draft").rename(folder)  # fails if another has been filled meanwhile
    return [folder / name for name in sorted(files)]


def _names(package: str) -> tuple[str, str]:
    """Of its class, and of its namespace and module label."""
    name = package.replace("/", "")
    return name, name[0].lower() + name[1:]


def _check_name(workspace: Workspace, package: str) -> None:
    if not _PACKAGE.fullmatch(package):
        raise SeptumError(
            f"'{package}' cannot name a package: write Subsystem/Package, as in Demo/Calibration. Each part starts "
            "with a capital, and has up to 50 letters and digits, since they also name C++ classes and Python modules"
        )
    folder = workspace.source / package
    if os.path.lexists(folder) and (folder.is_symlink() or not folder.is_dir() or any(folder.iterdir())):
        raise SeptumError(f"{folder} exists already, and nothing was written: choose another name, or delete it")
    name = package.replace("/", "")
    for layer in workspace.layers:
        for other in layer.package_names() if layer.source.is_dir() else ():
            if other.replace("/", "") == name:
                raise SeptumError(f"the name {name} is taken by {layer.source / other}: choose another")
        for source in layer.source.glob("[A-Z]*/*/plugins/*.cc"):  # which need not have been built
            if re.search(rf"^\s*DEFINE_FWK_\w+\({name}\)", source.read_text("utf-8", "replace"), re.MULTILINE):
                raise SeptumError(f"the name {name} is taken by a plugin in {source}: choose another")
    for index in workspace.layers[-1].build.glob("*/lib/plugins.index"):
        if re.search(rf"^plugin\t[^\t]*\t{name}$", index.read_text("utf-8"), re.MULTILINE):
            raise SeptumError(f"Septum has a plugin named {name} already: choose another name")


def _render(
    kind: str, package: str, device: bool, batched: bool, alpaka: bool, python: bool
) -> Iterator[tuple[str, str]]:
    is_library = kind == "library"
    words = {"any", "cxx", "device" if device else "host", "batched" if batched else "single"}
    words |= {"producer", "library"} if is_library else {kind, "plugin"}
    words = {"alpaka"} if alpaka else {"any", "python", kind} if python else words
    name, label = _names(package)
    values = {
        "Package": package,
        "Dotted": package.replace("/", "."),
        "Name": name,
        "name": label,
        "Batched": "Batched" if batched else "",
        "headers": "interface" if is_library else "plugins",
        "sources": "src" if is_library else "plugins",
    }

    def applies(condition: str) -> bool:
        return words.issuperset(condition.split("-"))

    def chosen(line: str) -> str:
        condition = _CONDITION.match(line)
        return line if condition is None else line[condition.end() :] if applies(condition[1]) else ""

    for file in map(Path, files_under(_TEMPLATES)):
        condition, *parts = file.relative_to(_TEMPLATES).with_suffix("").parts
        if applies(condition):
            text = "".join(map(chosen, file.read_text("utf-8").splitlines(keepends=True)))
            yield "/".join(parts).format_map(values), Template(text).substitute(values)
