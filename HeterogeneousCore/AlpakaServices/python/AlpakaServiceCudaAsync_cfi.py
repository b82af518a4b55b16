"""Not generated, so that a job can import it where this back end is not built."""

import FWCore.ParameterSet.Config as cms

AlpakaServiceCudaAsync = cms.Service(
    "AlpakaServiceCudaAsync", enabled=cms.untracked.bool(True), verbose=cms.untracked.bool(False)
)
