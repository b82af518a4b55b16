"""Modules that do nothing. Takes a file, the number of events, that of modules, and whether they read.

In place of a file, `none` is EmptySource, and `filtered` that with a C++ filter which passes every event.
"""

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
if path in ("none", "filtered"):
    process.source = cms.Source("EmptySource")
else:
    process.source = cms.Source("PoolSource", fileNames=cms.untracked.vstring(path))
process.path = cms.Path()
if path == "filtered":
    process.filter = cms.EDFilter("Prescaler", prescaleFactor=cms.int32(1), prescaleOffset=cms.int32(0))
    process.path += process.filter
for number in range(modules):
    setattr(process, f"nothing{number}", cms.EDProducer(take_muons if reads else take_nothing))
    process.path += getattr(process, f"nothing{number}")
