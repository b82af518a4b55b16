"""config/dimuon_cfg.py, for a list that has one file several times."""

import runpy
from pathlib import Path

import FWCore.ParameterSet.Config as cms

process = runpy.run_path(str(Path(__file__).parents[3] / "config/dimuon_cfg.py"))["process"]
process.source.duplicateCheckMode = cms.untracked.string("noDuplicateCheck")
