"""Gives a job its ROCmService."""

import FWCore.ParameterSet.Config as cms
from septum import backends

_LABEL = "gpu-amd"


class ProcessAcceleratorROCm(cms.ProcessAccelerator):
    def labels(self) -> list[str]:
        return [_LABEL]

    def enabledLabels(self) -> list[str]:
        try:
            return [_LABEL] if backends.choose([_LABEL]).label == _LABEL else []
        except backends.UnavailableAccelerator:
            return []

    def apply(self, process: cms.Process, accelerators: list[str]) -> None:
        """HIP code runs on every back end, so the service is added whichever was chosen."""
        if not hasattr(process, "ROCmService"):
            process.add_(cms.Service("ROCmService"))
        if not hasattr(process.MessageLogger, "ROCmService"):
            process.MessageLogger.ROCmService = cms.untracked.PSet()
