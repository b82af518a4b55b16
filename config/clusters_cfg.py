"""Calibrates generated pixel hits, clusters them and selects clusters on the device, and checks each event on the host.

./septum run config/clusters_cfg.py maxEvents=10000 threads=4
"""

import FWCore.ParameterSet.Config as cms
from FWCore.ParameterSet.VarParsing import VarParsing

options = VarParsing()
single, kinds = VarParsing.multiplicity.singleton, VarParsing.varType
options.register("maxEvents", 1000, single, kinds.int, "number of events")
options.register("eventsInRun", 400, single, kinds.int, "the gains change with each of the first three runs")
options.register("minHits", 1500, single, kinds.int, "the fewest hits in an event")
options.register("maxHits", 2500, single, kinds.int, "the most hits in an event")
options.register("batchSize", 64, single, kinds.int, "the most events in one launch")
options.register("batchDeadlineMs", 20.0, single, kinds.float, "for how long an event waits for its batch to fill")
options.register("threads", 1, single, kinds.int, "number of threads; 0 for all cores")
options.register("accelerator", "*", single, kinds.string, "gpu-amd, gpu-nvidia, cpu, or a pattern")
options.parseArguments()

process = cms.Process("Clusters")
process.load("HeterogeneousCore.ROCmCore.ProcessAcceleratorROCm_cfi")
process.options.accelerators = [options.accelerator]
process.options.numberOfThreads = options.threads
process.MessageLogger.cerr.FwkReport.reportEvery = 100000

process.source = cms.Source("EmptySource", numberEventsInRun=cms.untracked.uint32(options.eventsInRun))
process.maxEvents.input = options.maxEvents
process.rawHits = cms.EDProducer(
    "septum::pixels::HitGenerator", minHits=cms.uint32(options.minHits), maxHits=cms.uint32(options.maxHits)
)

process.gainIntervals = cms.ESSource(
    "EmptyESSource",
    recordName=cms.string("PixelGainRcd"),
    iovIsRunNotTime=cms.bool(True),
    firstValid=cms.vuint32(1, 2, 3),
)
process.gains = cms.ESProducer("septum::pixels::GainGenerator")

batching = cms.PSet(
    batchSize=cms.untracked.uint32(options.batchSize), batchDeadlineMs=cms.untracked.double(options.batchDeadlineMs)
)
cuts = cms.PSet(minCharge=cms.double(8000), maxSize=cms.int32(12))
process.hits = cms.EDProducer("septum::pixels::Calibrator", batching, src=cms.InputTag("rawHits"))
process.clusters = cms.EDProducer("septum::pixels::Clusterizer", batching, src=cms.InputTag("hits"))
process.selected = cms.EDProducer("septum::pixels::Selector", batching, cuts, src=cms.InputTag("clusters"))
process.check = cms.EDAnalyzer(
    "septum::pixels::ClusterCheck", cuts, hits=cms.InputTag("rawHits"), clusters=cms.InputTag("selected")
)
process.path = cms.Path(process.rawHits + process.hits + process.clusters + process.selected + process.check)
