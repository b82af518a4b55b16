"""Modules that do nothing. Takes a file or `none`, the number of events, that of modules, and whether they read."""

import sys

import FWCore.ParameterSet.Config as cms
from FWCore.PythonModules.modules import Input

path, events, modules, reads = sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), sys.argv[4] == "True"
MUONS = Input("source:Muon", ["pt", "eta", "phi", "mass", "charge"])


def take_nothing():
    pass


def take_muons(muons=MUONS):
    pass


process = cms.Process("Nothing")
process.MessageLogger.cerr.FwkReport.reportEvery = 1_000_000_000
process.maxEvents.input = events
if path == "none":
    process.source = cms.Source("EmptySource")
else:
    process.source = cms.Source("PoolSource", fileNames=cms.untracked.vstring(path))
process.path = cms.Path()
for number in range(modules):
    setattr(process, f"nothing{number}", cms.EDProducer(take_muons if reads else take_nothing))
    process.path += getattr(process, f"nothing{number}")
