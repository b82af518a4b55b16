"""Lists of input files."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def loadListFromFile(filename: str | os.PathLike[str]) -> list[str]:
    """The non-blank lines of a text file, trimmed, without `#` comments."""
    path = os.path.expandvars(os.path.expanduser(filename)) if not os.path.exists(filename) else filename
    try:
        # Bytes that are not UTF-8 become characters that are not printable, and so matter only outside comments.
        with open(path, encoding="utf-8", errors="surrogateescape") as file:
            # Lists that `cat` has joined have a BOM at the start of each.
            entries = [line.lstrip("\ufeff").partition("#")[0].strip() for line in file]
    except OSError as error:
        raise RuntimeError(f"cannot read the list '{filename}': {error.strerror}") from None
    for number, entry in enumerate(entries, 1):
        if not "".join(entry.split()).isprintable():
            raise RuntimeError(f"{filename}, line {number}: {entry[:80]!r} is not plain text; save the list as UTF-8")
    return [entry for entry in entries if entry]


def sectionNofTotal(inputList: Sequence[str], currentSection: int, numSections: int) -> list[str]:
    """One of `numSections` consecutive parts, counted from 1, whose lengths differ by one at most."""
    if not 1 <= currentSection <= numSections:
        raise RuntimeError(f"section {currentSection} is not between 1 and {numSections}")
    size, longer = divmod(len(inputList), numSections)
    start, stop = (section * size + min(section, longer) for section in (currentSection - 1, currentSection))
    return list(inputList[start:stop])
