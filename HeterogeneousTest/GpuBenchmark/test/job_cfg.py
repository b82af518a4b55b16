"""The jobs of `septum bench -f gpu`. Arguments are name=value; `floats=0` asks for the cluster chain."""

import FWCore.ParameterSet.Config as cms
from FWCore.ParameterSet.VarParsing import VarParsing
from HeterogeneousTest.AlpakaClusters.chain import use_portable_modules

defaults = {
    "floats": 1024,
    "pinned": 0,
    "delay": 0,
    "batch": 0,
    "threads": 1,
    "streams": 0,
    "seconds": 1,
    "maxSize": 12,
    "alpaka": 0,
    "serial": 0,
}
options = VarParsing()
for name, default in defaults.items():
    options.register(name, float(default), VarParsing.multiplicity.singleton, VarParsing.varType.float, "")
options.parseArguments()
given = {name: getattr(options, name) for name in defaults}

process = cms.Process("BENCH")
process.options.numberOfThreads = int(given["threads"])
process.options.numberOfStreams = int(given["streams"])
process.MessageLogger.cerr.FwkReport.limit = 0
seconds = cms.untracked.double(given["seconds"])
batching = cms.PSet(batchSize=cms.untracked.uint32(int(given["batch"]))) if given["batch"] else cms.PSet()

if given["floats"]:
    process.source = cms.Source(
        "septum::gpubench::TermsSource",
        seconds=seconds,
        floats=cms.untracked.uint32(int(given["floats"])),
        pinned=cms.untracked.bool(bool(given["pinned"])),
    )
    process.sums = cms.EDProducer(
        "septum::gpubench::Adder", batching, src=cms.InputTag("source"), delay=cms.double(given["delay"])
    )
    process.check = cms.EDAnalyzer("septum::gpubench::SumsCheck", src=cms.InputTag("sums"))
    process.path = cms.Path(process.sums + process.check)
else:
    process.source = cms.Source("septum::gpubench::HitsSource", seconds=seconds)
    process.gainIntervals = cms.ESSource(
        "EmptyESSource",
        recordName=cms.string("PixelGainRcd"),
        iovIsRunNotTime=cms.bool(True),
        firstValid=cms.vuint32(1),
    )
    process.gains = cms.ESProducer("septum::pixels::GainGenerator")
    process.hits = cms.EDProducer("septum::pixels::Calibrator", batching, src=cms.InputTag("source"))
    process.clusters = cms.EDProducer("septum::pixels::Clusterizer", batching, src=cms.InputTag("hits"))
    process.selected = cms.EDProducer(
        "septum::pixels::Selector",
        batching,
        src=cms.InputTag("clusters"),
        minCharge=cms.double(8000),
        maxSize=cms.int32(int(given["maxSize"])),
    )
    process.check = cms.EDAnalyzer("septum::gpubench::ClustersCheck", src=cms.InputTag("selected"))
    process.path = cms.Path(process.hits + process.clusters + process.selected + process.check)
    if given["alpaka"]:
        use_portable_modules(process)
        process.ProcessAcceleratorAlpaka.setBackend("serial_sync" if given["serial"] else None)
