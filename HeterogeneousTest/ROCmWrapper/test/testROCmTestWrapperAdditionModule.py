import FWCore.ParameterSet.Config as cms

process = cms.Process("TestROCmTestWrapperAdditionModule")
process.load("HeterogeneousCore.ROCmCore.ProcessAcceleratorROCm_cfi")
process.source = cms.Source("EmptySource")
process.maxEvents.input = 1
process.rocmTestWrapperAdditionModule = cms.EDAnalyzer("ROCmTestWrapperAdditionModule")
process.path = cms.Path(process.rocmTestWrapperAdditionModule)
