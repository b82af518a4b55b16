"""Checks `options`, `maxEvents` and `maxLuminosityBlocks` when the job starts, and that none is misspelt."""

from __future__ import annotations

import sys

from septum.errors import did_you_mean

from ._defaults import SETTINGS
from ._errors import CONFIGURATION, JobError
from ._psets import ANY_LABEL, PSet

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._process import Process

# Any other value would change what the job does, in a way that is not implemented.
_ONLY_VALUE = {
    "FailPath": [],
    "fileMode": "FULLMERGE",
    "emptyRunLumiMode": "handleEmptyRunsAndLumis",
    "throwIfIllegalParameter": True,
    "deleteNonConsumedUnscheduledModules": True,
    "forceEventSetupCacheClearOnNewRun": False,
}


def checkedSettings(process: Process, label: str) -> PSet:
    """The named PSet of the process, with all its defaults."""
    settings: PSet = SETTINGS[label]()
    _merge(settings, process._components.get(label, PSet()), f"process.{label}")
    return settings


def _merge(settings: PSet, given: PSet, path: str) -> None:
    known = settings._members()
    for name, member in given._parameters().items():
        value, default = member._resolved(), known.get(name, known.get(ANY_LABEL))
        if default is None:
            raise JobError(CONFIGURATION, f"{path} has no '{name}'{did_you_mean(name, known)}")
        if value is None:
            continue
        if value._tracked or value._cmsName not in [kind._cmsName for kind in getattr(default, "_types", [default])]:
            raise JobError(CONFIGURATION, f"{path}.{name} is a {default._constructor()}, not a {value._constructor()}")
        if isinstance(default, PSet) and isinstance(value, PSet):
            _merge(default, value, f"{path}.{name}")
        else:
            settings._add(name, value._copy())


def checkedMaxEvents(process: Process) -> PSet:
    maxEvents = checkedSettings(process, "maxEvents")
    outputs = process._groups["outputModules"]
    for label in maxEvents.output._parameters() if isinstance(maxEvents.output, PSet) else ():
        if label not in outputs:
            problem = f"process.maxEvents.output names '{label}', which is no OutputModule"
            raise JobError(CONFIGURATION, problem + did_you_mean(label, outputs))
    return maxEvents


def checkedOptions(process: Process) -> Any:
    options = checkedSettings(process, "options")
    for name, only in _ONLY_VALUE.items():
        value = getattr(options, name).value()
        if value not in (only, None):
            raise JobError(CONFIGURATION, f"process.options.{name} = {value!r} is not supported; only {only!r} is")
    options.TryToContinue += [category for category in options.SkipEvent if category not in options.TryToContinue]
    if options.dumpOptions:
        print(f"process.options = {options!r}", file=sys.stderr)
    if options.printDependencies:
        print("warning: process.options.printDependencies is not supported, and prints nothing", file=sys.stderr)
    return options


def refuseMisspeltLabels(process: Process) -> None:
    """Refuses what is meant for the job but has a label that the job does not look at, as `process.maxevents`."""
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
    return len(label) <= len(name) + 1 and did_you_mean(label, [name]) != ""


def _plain(name: str) -> str:
    return name.replace("_", "").lower()


def _hasAny(pset: Any, names: set[str]) -> bool:
    return any(_plain(name) in names for name in pset._members())


def _ignored(label: str, meant: str) -> JobError:
    problem = f"process.{label} has no effect on the job; did you mean process.{meant}? If not, give it another label"
    return JobError(CONFIGURATION, problem)
