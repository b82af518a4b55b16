"""Keeps a job's Python modules from when its configuration is encoded until their plugins are constructed."""

import contextlib
import gc
import hashlib
import io
import linecache
import os
import sys
import weakref
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from FWCore.ParameterSet import _run
from FWCore.ParameterSet._components import PythonDefinition

_FILE_TYPES = {io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom}
_OWN_PACKAGES = ("__main__.", "septum.", "FWCore.")
PYTHONS_OWN = tuple(os.path.join(prefix, "lib", "") for prefix in (sys.base_prefix, sys.prefix))


class _Surroundings:
    """What a module needs of the configuration that has defined it. The last to let go clears its variables."""

    def __init__(self, running: _run.Running | None) -> None:
        self._running, self._path, self._argv = running, sys.path[:], sys.argv[:]
        digest = hashlib.sha256(os.fsencode(running.source) if running else b"")
        for name, file in sorted(imported_files().items()):
            if "-packages/" not in file and os.path.isfile(file):
                digest.update(name.encode() + Path(file).read_bytes())
        #: Changes with the user's code, so that shards of another version are not taken for this one's.
        self.digest = digest.hexdigest()[:16]
        if running:
            running.isNeededLater = True

    def restore(self) -> None:
        sys.path += [folder for folder in self._path if folder not in sys.path]
        if running := self._running:
            sys.modules["__main__"], sys.argv = running.main, self._argv
            if isinstance(running.source, str):
                lines = running.source.splitlines(keepends=True)
                linecache.cache[running.fileName] = (len(running.source), None, lines, running.fileName)
            # The job may read what the configuration has written.
            _flush_files(list(vars(running.main).values()))

    def __del__(self) -> None:
        if self._running and not sys.is_finalizing():
            vars(self._running.main).clear()
            gc.collect()  # closes, and so completes, the files that were left open
            # Those of imported modules stay open, and the interpreter is never shut down.
            _flush_files(each for each in gc.get_objects() if type(each) in _FILE_TYPES)


def _flush_files(values: Iterable[object]) -> None:
    for value in values:
        # A file may be closed, or detached from its buffer.
        with contextlib.suppress(ValueError):
            if isinstance(value, io.IOBase):
                value.flush()


class Kept(NamedTuple):
    definition: PythonDefinition
    parameters: dict[str, Any]
    surroundings: _Surroundings


_kept: dict[tuple[str, str], Kept] = {}
_surroundings: "weakref.WeakValueDictionary[int, _Surroundings]" = weakref.WeakValueDictionary()


def imported_files() -> dict[str, str]:
    """By module, apart from Python's own and Septum's."""
    files = {name: getattr(each, "__dict__", {}).get("__file__") for name, each in list(sys.modules.items())}
    return {
        name: file
        for name, file in files.items()
        if isinstance(file, str) and not file.startswith(PYTHONS_OWN) and not f"{name}.".startswith(_OWN_PACKAGES)
    }


def keep(label: str, definition: PythonDefinition, parameters: dict[str, Any]) -> str:
    """Returns the key that `take` needs."""
    running = _run.running
    surroundings = _surroundings.get(id(running)) or _surroundings.setdefault(id(running), _Surroundings(running))
    key = f"{definition.target.__module__}.{definition.name} {surroundings.digest}"
    _kept[label, key] = Kept(definition, parameters, surroundings)
    return key


def take(label: str, key: str) -> Kept:
    kept = _kept.pop((label, key))
    kept.surroundings.restore()
    return kept
