"""Copies the events that have two muons: cmsRun skim_cfg.py INPUT OUTPUT"""

import sys

import FWCore.ParameterSet.Config as cms

process = cms.Process("Skim")
process.MessageLogger.cerr.FwkReport.reportEvery = 1000000
process.source = cms.Source("PoolSource", fileNames=cms.untracked.vstring(sys.argv[1]))
process.twoMuons = cms.EDFilter("TwoMuonFilter")
process.selected = cms.Path(process.twoMuons)
process.out = cms.OutputModule(
    "PoolOutputModule",
    fileName=cms.untracked.string(sys.argv[2]),
    outputCommands=cms.untracked.vstring("drop *", "keep *_source_*_*"),
    SelectEvents=cms.untracked.PSet(SelectEvents=cms.vstring("selected")),
)
process.end = cms.EndPath(process.out)
