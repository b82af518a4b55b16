"""Refuses what is meant for the job but has a label that the job does not look at, as `process.maxevents`."""

from __future__ import annotations

from ._defaults import SETTINGS
from ._errors import CONFIGURATION, JobError, didYouMean

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._process import Process


def refuseMisspeltLabels(process: Process) -> None:
    psets = {label: pset for label, pset in process._groups["psets"].items() if label not in SETTINGS}
    members = {name: {_plain(member) for member in make()._members()} for name, make in SETTINGS.items() if psets}
    for label, pset in psets.items():
        for name in (*SETTINGS, "MessageLogger"):
            # A label that is merely near may be the user's own, unless the contents agree as well.
            if _plain(label) == _plain(name) or (_hasAny(pset, members.get(name, set())) and _isNear(label, name)):
                raise _ignored(label, name)
    for label in () if "schedule" in process._components else process._groups["schedules"]:
        if _isNear(label, "schedule"):
            raise _ignored(label, "schedule")


def _isNear(label: str, name: str) -> bool:
    """A longer label, such as `myOptions`, is no slip."""
    return len(label) <= len(name) + 1 and didYouMean(label, [name]) != ""


def _plain(name: str) -> str:
    return name.replace("_", "").lower()


def _hasAny(pset: Any, names: set[str]) -> bool:
    return any(_plain(name) in names for name in pset._members())


def _ignored(label: str, meant: str) -> JobError:
    problem = f"process.{label} has no effect on the job; did you mean process.{meant}? If not, give it another label"
    return JobError(CONFIGURATION, problem)
