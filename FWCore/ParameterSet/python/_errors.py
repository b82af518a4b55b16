"""Errors of a configuration, and the wording that they share."""

from __future__ import annotations

from septum.errors import did_you_mean

TYPE_CHECKING = False  # Importing `typing` would cost every job several milliseconds.
if TYPE_CHECKING:
    from collections.abc import Iterable

CONFIG_FILE_READ_ERROR = 7002
CONFIGURATION = 8009
UNAVAILABLE_ACCELERATOR = 8035


class JobError(Exception):
    """A configuration that cannot become a job; `code` is cmsRun's exit code."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class _DeferredSuggestion:
    """Searches only when printed: `hasattr` in a loop over all labels would otherwise take quadratic time."""

    def __init__(self, text: str, name: str, candidates: Iterable[str]) -> None:
        self._text, self._name, self._candidates = text, name, candidates

    def __str__(self) -> str:
        return self._text + did_you_mean(self._name, (name for name in self._candidates if not name.startswith("_")))

    def __repr__(self) -> str:
        return repr(str(self))


def missingAttribute(owner: str, name: str, candidates: Iterable[str]) -> AttributeError:
    # Giving `name` and `obj` stops Python from adding a second suggestion of its own.
    return AttributeError(_DeferredSuggestion(f"{owner} has no '{name}'", name, candidates), name=name, obj=None)


def describe(value: object) -> str:
    """A short text for a value that was refused."""
    cmsName = getattr(type(value), "_cmsName", None)
    if cmsName:
        return f"a cms.{cmsName}"
    text = repr(value)
    return text if len(text) <= 80 else text[:77] + "..."
