"""Changes a user's job into one that writes its device modules' products for `septum compare`, and nothing else."""

import os
import runpy
import sys
from collections.abc import Sequence

import FWCore.ParameterSet.Config as cms
from HeterogeneousCore.AlpakaCore.functions import makeSerialClone


def load(backend: str) -> cms.Process:
    """Runs the configuration that cmsRun's arguments name. `backend` is "serial", or "best" for a GPU's."""
    del sys.argv[0]
    sys.path.append(os.path.dirname(os.path.abspath(sys.argv[0])))
    process = runpy.run_path(sys.argv[0], run_name="__main__").get("process")
    if not isinstance(process, cms.Process):
        sys.exit(f"{sys.argv[0]} defines no cms.Process named process")
    if hasattr(process, "ProcessAcceleratorAlpaka"):
        process.ProcessAcceleratorAlpaka.setBackend(None)
    process.options.accelerators = ["*"]
    if backend == "serial":
        for group in (process.producers_(), process.filters_(), process.analyzers_(), process.es_producers_()):
            for module in group.values():
                if module.type_().endswith("@alpaka") or module.type_().partition("::")[0].endswith("_async"):
                    module._replaceWith(makeSerialClone(module))
    return process


def record(process: cms.Process, labels: Sequence[str], file: str, events: int | None) -> cms.Process:
    for label in list(process.outputModules_()):
        delattr(process, label)
    process.maxEvents.output = None
    if hasattr(process, "TFileService"):
        process.TFileService.fileName = os.devnull
    process.MessageLogger.files = cms.untracked.PSet()
    if events is not None:
        process.maxEvents.input = events

    commands = [f"keep *_{label}_*_{process.name_()}" for label in labels]
    process.septumCompare = cms.OutputModule(
        "septum::internal::ColumnDump",
        fileName=cms.untracked.string(file),
        outputCommands=cms.untracked.vstring("drop *", *commands),
    )
    process.septumComparePath = cms.EndPath(process.septumCompare)
    if process.schedule_() is not None:
        process.schedule_().append(process.septumComparePath)
    return process
