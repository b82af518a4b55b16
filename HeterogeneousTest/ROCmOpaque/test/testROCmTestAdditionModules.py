import FWCore.ParameterSet.Config as cms

process = cms.Process("TestROCmTestAdditionModules")
process.load("HeterogeneousCore.ROCmCore.ProcessAcceleratorROCm_cfi")
process.source = cms.Source("EmptySource")
process.maxEvents.input = 1
process.rocmTestDeviceAdditionModule = cms.EDAnalyzer("ROCmTestDeviceAdditionModule")
process.rocmTestKernelAdditionModule = cms.EDAnalyzer("ROCmTestKernelAdditionModule")
process.rocmTestWrapperAdditionModule = cms.EDAnalyzer("ROCmTestWrapperAdditionModule")
process.rocmTestOpaqueAdditionModule = cms.EDAnalyzer("ROCmTestOpaqueAdditionModule")
process.path = cms.Path(
    process.rocmTestDeviceAdditionModule
    + process.rocmTestKernelAdditionModule
    + process.rocmTestWrapperAdditionModule
    + process.rocmTestOpaqueAdditionModule
)
