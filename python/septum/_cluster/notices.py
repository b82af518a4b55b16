"""The warnings and errors in the shards' logs, which a single job would have shown on the terminal."""

import collections
import mmap
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

_HEADER = re.compile(rb"%MSG-([we]) ([^\n]{0,200}?):  [^\n]*\n")
_TRAILER = b"\n%MSG\n"
_SEVERITIES = {b"w": "warning", b"e": "error"}
_MOST_KINDS, _MOST_BYTES = 10, 1000


def summarise(logs: Iterable[Path]) -> list[str]:
    """For each severity and category, the number of messages and the first of them. Errors come first."""
    counts: collections.Counter[tuple[str, str]] = collections.Counter()
    firsts: dict[tuple[str, str], tuple[Path, bytes]] = {}
    for log in logs:
        for kind, text in _messages(log):
            counts[kind] += 1
            firsts.setdefault(kind, (log, text))
    kinds = sorted(firsts, key=lambda kind: kind[0])
    summary = []
    for severity, category in kinds[:_MOST_KINDS]:
        count, (log, text) = counts[severity, category], firsts[severity, category]
        amount = f"1 {severity} of {category}," if count == 1 else f"{count:,} {severity}s of {category}, the first"
        shown = text[:_MOST_BYTES].decode(errors="replace") + ("..." if len(text) > _MOST_BYTES else "")
        summary.append(f"{amount} in {log}:\n" + "\n".join(f"  {line}" for line in shown.splitlines()))
    if len(kinds) > _MOST_KINDS:
        summary.append(f"the logs have warnings or errors of {len(kinds) - _MOST_KINDS} more categories")
    return summary


def _messages(log: Path) -> Iterator[tuple[tuple[str, str], bytes]]:
    try:
        with open(log, "rb") as file:
            content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except (OSError, ValueError):  # the user may have removed it, and an empty one cannot be mapped
        return
    for header in _HEADER.finditer(content):
        start = header.end()
        text = content[start : start + _MOST_BYTES + len(_TRAILER)].partition(_TRAILER)[0]
        yield (_SEVERITIES[header[1]], header[2].decode(errors="replace")), text
