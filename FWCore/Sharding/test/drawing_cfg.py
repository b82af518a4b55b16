"""Draws a random number for each event. The arguments choose the source and the outputs."""

import argparse

import FWCore.ParameterSet.Config as cms

parser = argparse.ArgumentParser()
parser.add_argument("--events", type=int, default=-1)
parser.add_argument("--lumis", type=int, default=-1)
parser.add_argument("--per-lumi", type=int, default=10)
parser.add_argument("--items", nargs="+", help="ids for a ShardListedSource")
parser.add_argument("--files", nargs="+")
parser.add_argument("--repeats", action="store_true", help="the files may be copies of each other")
parser.add_argument("--skip", type=int, default=0)
parser.add_argument("--select", nargs="+", default=[], help="lumis to process")
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--steps", type=int, default=0, help="work for each event")
parser.add_argument("--gate", type=int, default=0, help="the event that waits")
parser.add_argument("--histograms")
parser.add_argument("--output")
options = parser.parse_args()
untracked = cms.untracked

process = cms.Process("DRAW")
process.maxEvents.input = options.events
process.maxLuminosityBlocks.input = options.lumis
process.MessageLogger.cerr.FwkReport.reportEvery = 1_000_000
if options.items:
    process.source = cms.Source("ShardListedSource", items=untracked.VEventID(*options.items))
elif options.files:
    process.source = cms.Source(
        "PoolSource",
        fileNames=untracked.vstring(options.files),
        skipEvents=untracked.uint32(options.skip),
        lumisToProcess=untracked.VLuminosityBlockRange(*options.select),
    )
    if options.repeats:
        process.source.duplicateCheckMode = untracked.string("noDuplicateCheck")
else:
    process.source = cms.Source(
        "EmptySource",
        numberEventsInLuminosityBlock=untracked.uint32(options.per_lumi),
        numberEventsInRun=untracked.uint32(6 * options.per_lumi),
    )

process.RandomNumberGeneratorService = cms.Service(
    "RandomNumberGeneratorService", drawer=cms.PSet(initialSeed=untracked.uint32(options.seed))
)
process.drawer = cms.EDProducer(
    "ShardDrawer",
    steps=cms.uint32(options.steps),
    gatedEvent=cms.uint32(options.gate),
    readsValue=cms.bool(bool(options.items or options.files)),
)
process.path = cms.Path(process.drawer)

if options.histograms:
    process.TFileService = cms.Service("TFileService", fileName=cms.string(options.histograms))
    process.booker = cms.EDAnalyzer("ShardBooker")
    process.path += process.booker
if options.output:
    process.out = cms.OutputModule("PoolOutputModule", fileName=untracked.string(options.output))
    process.end = cms.EndPath(process.out)
