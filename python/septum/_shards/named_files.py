"""The files that modules may read or write by themselves, as far as their parameters tell."""

import contextlib
import glob
import hashlib
import os
import re
import secrets
import stat
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from septum._shards.plan import Plan
from septum.errors import SeptumError, say

_MOST_ENTRIES = 200_000
_NO_DATA = ("__pycache__", ".git")
_ABSENT = ""


class NamedFiles:
    def __init__(self, plan: Plan, own: Iterable[object], planned_after: float, *, in_folders: bool = True) -> None:
        """`own` are the files and folders that Septum itself changes. Only before any shard has begun can one look
        `in_folders`, where each may write files of its own."""
        self._own = {os.path.realpath(str(path)) for path in (*own, "/proc/self/fd/1", "/proc/self/fd/2")}
        self._planned_after = planned_after
        self._is_split = plan.shards > 1
        self._entries = 0
        self.states: dict[str, str] = {}
        self._fixed: dict[str, str] = {}
        for text in plan.named_paths:
            name = os.path.join(plan.directory, text)
            if os.path.isdir(name):
                if in_folders:
                    self._note(self._files_under(name), is_fixed=not _is_for_anything(name))
            elif os.path.realpath(name) not in self._own:
                self._note([name], is_fixed=True)
                if in_folders and "/" in text and not os.path.exists(name):
                    self._note(self._files_like(plan.directory, text), is_fixed=False)
        if self._entries > _MOST_ENTRIES:
            say(f"the folders that parameters name have over {_MOST_ENTRIES:,} entries, so this job cannot be resumed")
            self.states["unknown"] = secrets.token_hex()

    def require_unchanged(self) -> None:
        """A single shard is no different from the single job, so it may write what it likes."""
        for path, state in self._fixed.items() if self._is_split else ():
            if _state(path) != state:
                raise SeptumError(
                    f"'{path}' has changed while the job ran, so nothing is merged. If a module reads it, run the job "
                    "again. If a module writes it, the shards overwrite one another: write through TFileService or "
                    "an output module, or a file for each event in an empty folder, or run the job as one shard"
                )

    def _note(self, paths: Iterable[str], is_fixed: bool) -> None:
        for path in paths:
            if contents := self._made_by_configuration(path):
                self.states[path] = contents
                continue
            if (state := _state(path)) != _ABSENT:
                self.states[path] = state
            if is_fixed:
                self._fixed[path] = state

    def _made_by_configuration(self, path: str) -> str | None:
        """A digest of a file that planning has written. Every shard writes it again, so only its contents count."""
        with contextlib.suppress(OSError):
            if self._planned_after < os.path.getmtime(path) <= time.time() and os.path.isfile(path):
                with open(path, "rb") as file:
                    return hashlib.file_digest(file, "sha256").hexdigest()
        return None

    def _files_like(self, directory: str, text: str) -> Iterator[str]:
        """For a name that a module completes, such as calib/gain_ or calib/*.txt."""
        if (start := re.split(r"[*?[{%$]", text)[0]).strip("/"):
            for path in glob.glob(glob.escape(os.path.join(directory, start)) + "*"):
                yield from self._files_under(path)

    def _files_under(self, top: str) -> Iterator[str]:
        waiting, seen = [os.path.realpath(top)], set(self._own)
        while waiting and self._entries <= _MOST_ENTRIES:
            if (path := waiting.pop()) in seen:
                continue
            seen.add(path)
            try:
                with os.scandir(path) as found:
                    entries = [entry for entry in found if entry.name not in _NO_DATA]
            except OSError:  # a file, or a folder that modules cannot list either
                yield path
                continue
            self._entries += len(entries)
            for entry in entries:
                waiting.append(os.path.realpath(entry) if entry.is_symlink() else entry.path)
                if waiting[-1] != entry.path:
                    self.states[entry.path] = waiting[-1]


def _is_for_anything(folder: str) -> bool:
    """Like the current folder or /tmp, where other programs change files all the time."""
    return Path.cwd().is_relative_to(os.path.realpath(folder)) or bool(os.stat(folder).st_mode & stat.S_ISVTX)


def _state(path: str) -> str:
    with contextlib.suppress(OSError):
        if stat.S_ISREG((status := os.stat(path)).st_mode):
            return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    return _ABSENT
