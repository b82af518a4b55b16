"""Jobs made of the modules in ScriptedModules.cc."""

import textwrap
from typing import NamedTuple

_PREAMBLE = """
import FWCore.ParameterSet.Config as cms

process = cms.Process("TEST")
process.source = cms.Source("EmptySource")
process.maxEvents.input = 4
u = cms.untracked

def scripted(kind, **parameters):
    component = {"Source": cms.Source, "Stream": cms.EDFilter, "One": cms.EDAnalyzer, "Legacy": cms.EDAnalyzer,
                 "Output": cms.OutputModule}.get(kind, cms.EDProducer)
    types = dict(at=u.string, actions=u.vstring, events=u.vuint32, parties=u.uint32, modulo=u.uint32, prints=u.bool,
                 inputs=u.vstring, batchSize=u.uint32, batchSeconds=u.double, leavesWork=u.bool)
    if kind == "Limited":
        parameters.setdefault("concurrencyLimit", u.uint32(2))
    return component("Scripted" + kind, **{name: types.get(name, lambda v: v)(v) for name, v in parameters.items()})
"""


def job(text: str) -> str:
    """A configuration that starts with four empty events, and can use `scripted(kind, ...)` and `u`."""
    return _PREAMBLE + textwrap.dedent(text)


class Call(NamedTuple):
    label: str
    phase: str
    id: str
    value: int


def calls(stdout: str, label: str | None = None, phase: str | None = None) -> list[Call]:
    rows = (line.split("|") for line in stdout.splitlines() if line.count("|") == 3)
    found = (Call(row[0], row[1], row[2], int(row[3])) for row in rows)
    return [call for call in found if label in (None, call.label) and phase in (None, call.phase)]


def event_ids(stdout: str, label: str) -> list[str]:
    return [call.id for call in calls(stdout, label, "event")]


def failure_report(stderr: str) -> str:
    assert stderr.count("----- Begin Fatal Exception") == 1, stderr
    report, marker, _ = stderr.partition("----- Begin Fatal Exception")[2].partition("----- End Fatal Exception")
    assert marker, stderr
    return report
