import FWCore.ParameterSet.Config as cms

process = cms.Process("TestROCmTestOpaqueAdditionModule")
process.load("HeterogeneousCore.ROCmCore.ProcessAcceleratorROCm_cfi")
process.source = cms.Source("EmptySource")
process.maxEvents.input = 1
process.rocmTestOpaqueAdditionModule = cms.EDAnalyzer("ROCmTestOpaqueAdditionModule")
process.path = cms.Path(process.rocmTestOpaqueAdditionModule)
