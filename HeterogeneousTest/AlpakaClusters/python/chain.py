"""The portable cluster chain, in the place of HeterogeneousTest/Clusters' device modules."""

import FWCore.ParameterSet.Config as cms


def use_portable_modules(process: cms.Process) -> None:
    """For a process with the modules `hits`, `clusters` and `selected` on its `path`."""
    process.load("HeterogeneousCore.AlpakaCore.ProcessAcceleratorAlpaka_cfi")
    process.portableGains = cms.ESProducer("portablepixels::GainProducer@alpaka")
    process.hits = cms.EDProducer("portablepixels::Calibrator@alpaka", src=process.hits.src)
    process.clusters = cms.EDProducer("portablepixels::Clusterizer@alpaka", src=cms.InputTag("hits"))
    process.passed = cms.EDProducer(
        "portablepixels::Selector@alpaka",
        src=cms.InputTag("clusters"),
        minCharge=process.selected.minCharge,
        maxSize=process.selected.maxSize,
    )
    process.selected = cms.EDProducer("portablepixels::ClusterTableProducer", src=cms.InputTag("passed"))
    process.path.insert(process.path.index(process.selected), process.passed)
