import FWCore.ParameterSet.Config as cms

process = cms.Process("RECO")
process.load("FWCore.MessageService.MessageLogger_cfi")
process.load("Demo.Reco.particles_cff")
process.maxEvents = cms.untracked.PSet(input=cms.untracked.int32(3))
process.source = cms.Source("EmptySource")
process.report = cms.EDAnalyzer("Reporter", views=cms.VInputTag("particles", cms.InputTag("particles", "jets")))
process.selected = cms.Path(process.particleSequence)
process.end = cms.EndPath(process.report)
