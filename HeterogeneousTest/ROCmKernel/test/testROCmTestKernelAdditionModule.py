import FWCore.ParameterSet.Config as cms

process = cms.Process("TestROCmTestKernelAdditionModule")
process.load("HeterogeneousCore.ROCmCore.ProcessAcceleratorROCm_cfi")
process.source = cms.Source("EmptySource")
process.maxEvents.input = 1
process.rocmTestKernelAdditionModule = cms.EDAnalyzer("ROCmTestKernelAdditionModule")
process.path = cms.Path(process.rocmTestKernelAdditionModule)
