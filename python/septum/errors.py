"""Messages for the user. They go to stderr, since stdout belongs to the job."""

from __future__ import annotations

import sys

TYPE_CHECKING = False  # every job imports this file
if TYPE_CHECKING:
    from collections.abc import Iterable


class SeptumError(Exception):
    """A failure that the user can mend; it is shown without a traceback."""


def say(message: str) -> None:
    print(f"septum: {message}", file=sys.stderr, flush=True)


def did_you_mean(name: str, candidates: Iterable[str]) -> str:
    """The end of a message that names the nearest candidate, or nothing."""
    import difflib

    spellings = {candidate.lower(): candidate for candidate in candidates if candidate != name}
    nearest = difflib.get_close_matches(name.lower(), spellings, n=1, cutoff=0.7)
    return f"; did you mean '{spellings[nearest[0]]}'?" if nearest else ""
