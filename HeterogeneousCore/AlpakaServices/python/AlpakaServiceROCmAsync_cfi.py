"""Not generated, so that a job can import it where this back end is not built."""

import FWCore.ParameterSet.Config as cms

AlpakaServiceROCmAsync = cms.Service(
    "AlpakaServiceROCmAsync", enabled=cms.untracked.bool(True), verbose=cms.untracked.bool(False)
)
