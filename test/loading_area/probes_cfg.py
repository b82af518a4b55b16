"""cmsRun probes_cfg.py EVENTS FAILURE MODULE..."""

import sys

import FWCore.ParameterSet.Config as cms

events, failure, *modules = sys.argv[1:]

process = cms.Process("Probes")
process.load("Configuration.StandardSequences.Accelerators_cff")
process.source = cms.Source("EmptySource")
process.maxEvents.input = int(events)
process.path = cms.Path()
for name in modules:
    module = cms.EDAnalyzer(name)
    if failure:
        module.failure = cms.untracked.string(failure)
    setattr(process, name.lower(), module)
    process.path += module
