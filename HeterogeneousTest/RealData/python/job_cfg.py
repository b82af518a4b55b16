"""The jobs of `septum bench -f real-data`, which prints the command of each. Arguments are name=value."""

import sys

import FWCore.ParameterSet.Config as cms

given = {"producer": "device", "analyzer": "streams", "threads": "1", "events": "-1"}
given |= dict(argument.split("=", 1) for argument in sys.argv[1:])

process = cms.Process("TRIJET")
process.source = cms.Source("PoolSource", fileNames=cms.untracked.vstring(given["input"]))
process.maxEvents.input = int(given["events"])
process.options.numberOfThreads = int(given["threads"])
process.MessageLogger.cerr.FwkReport.reportEvery = 1_000_000

product = "Table" if given["producer"] == "device" else "Float"
analyzer = {"streams": "StreamHistograms", "one": "OneHistogram"}[given["analyzer"]]
process.trijet = cms.EDProducer(f"realdata::{given['producer'].title()}Producer", src=cms.InputTag("source", "Jet"))
process.histogram = cms.EDAnalyzer(f"realdata::{analyzer}Of{product}", src=cms.InputTag("trijet"))
process.analysis = cms.Path(process.trijet + process.histogram)

if "seed" in given:
    process.RandomNumberGeneratorService = cms.Service(
        "RandomNumberGeneratorService", trijet=cms.PSet(initialSeed=cms.untracked.uint32(int(given["seed"])))
    )

if "output" in given:
    process.highPt = cms.EDFilter(
        f"realdata::PtFilterOf{product}", src=cms.InputTag("trijet"), minPt=cms.double(float(given["minPt"]))
    )
    process.selection = cms.Path(process.trijet + process.highPt)
    process.skim = cms.OutputModule(
        "PoolOutputModule",
        fileName=cms.untracked.string(given["output"]),
        SelectEvents=cms.untracked.PSet(SelectEvents=cms.vstring("selection")),
    )
    process.end = cms.EndPath(process.skim)
