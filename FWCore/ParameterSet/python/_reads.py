"""Notes the files that a configuration reads, so that the job overwrites none of them."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._parameter import EncodedPSet


class _Reads:
    def __init__(self) -> None:
        self.files: set[str] = set()
        self._isWatching = self._isHooked = False
        self._modulesBefore: set[str] = set()

    def start(self) -> None:
        self.files, self._modulesBefore, self._isWatching = set(), set(sys.modules), True
        if not self._isHooked:
            sys.addaudithook(self._audit)  # Python has no way to remove it.
            self._isHooked = True

    def stop(self) -> None:
        self._isWatching = False
        # The source of a module is not opened if its byte code is up to date.
        for name in sys.modules.keys() - self._modulesBefore:
            file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
            if isinstance(file, str):
                self.files.add(os.path.abspath(file))

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and self._isWatching:
            path, _, flags = arguments
            if isinstance(path, (str, bytes, os.PathLike)) and not flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
                self.files.add(os.path.abspath(os.fsdecode(path)))


# Those of the latest configuration.
reads = _Reads()


def encoded() -> EncodedPSet:
    return {"files": ("vstring", True, sorted(reads.files))}
