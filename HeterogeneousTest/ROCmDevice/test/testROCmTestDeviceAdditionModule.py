import FWCore.ParameterSet.Config as cms

process = cms.Process("TestROCmTestDeviceAdditionModule")
process.load("HeterogeneousCore.ROCmCore.ProcessAcceleratorROCm_cfi")
process.source = cms.Source("EmptySource")
process.maxEvents.input = 1
process.rocmTestDeviceAdditionModule = cms.EDAnalyzer("ROCmTestDeviceAdditionModule")
process.path = cms.Path(process.rocmTestDeviceAdditionModule)
