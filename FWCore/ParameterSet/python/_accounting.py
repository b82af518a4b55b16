"""Adds to a job with data sets what keeps their accounts: a service, and a module that counts the cut flows."""

from __future__ import annotations

from ._components import EDAnalyzer, EDFilter, Service
from ._errors import CONFIGURATION, JobError
from ._identifiers import InputTag
from ._lists import vstring, vuint32
from ._psets import PSet, VPSet
from ._scalars import string
from ._selection import Selection
from ._sequences import EndPath, Path, pathEntries

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._process import Process

SERVICE = "DataSetService"
_COUNTER, _COUNTER_PATH = "dataSetCutFlows", "dataSetCutFlowsPath"


def variationsOf(process: Process) -> list[Any]:
    return list(getattr(process._components.get(SERVICE), "variations", ()))


def isCut(entry: Any) -> bool:
    """Of what `pathEntries` gives."""
    return isinstance(entry._operand, EDFilter) and entry._action != "ignore"


def schedule(process: Process, label: str, path: Any) -> None:
    setattr(process, label, path)
    if "schedule" in process._components:
        process._components["schedule"].append(path)


def addAccounting(process: Process) -> None:
    if SERVICE not in process._components:
        process.add_(Service(SERVICE))
    if _COUNTER in process._components or _COUNTER_PATH in process._components:
        raise JobError(CONFIGURATION, f"a job with data sets needs the labels {_COUNTER} and {_COUNTER_PATH} itself")
    selection = Selection(process)
    varied = {name for variation in variationsOf(process) for name in variation.paths}
    cutFlows = []
    for name, path in selection.paths.items():
        cuts = {position: entry for position, entry in enumerate(pathEntries(path)) if isCut(entry)}
        if cuts and isinstance(path, Path) and name not in varied:
            steps = ["not " * (cut._action == "invert") + selection.labels.of(cut._operand) for cut in cuts.values()]
            cutFlows.append(PSet(path=string(name), positions=vuint32(list(cuts)), steps=vstring(steps)))
    if cutFlows:
        results = InputTag("TriggerResults", "", process._name)
        counter = EDAnalyzer("CutFlowCounter", results=results, cutFlows=VPSet(*cutFlows))
        setattr(process, _COUNTER, counter)
        schedule(process, _COUNTER_PATH, EndPath(counter))
