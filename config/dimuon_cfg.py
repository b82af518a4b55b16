"""Computes, on the device, the mass of events with exactly two muons of opposite charge.

./septum run config/dimuon_cfg.py inputFiles=muons.root outputFile=mass.root threads=4
"""

import FWCore.ParameterSet.Config as cms
from FWCore.ParameterSet.VarParsing import VarParsing

GENERATED_EVENTS = 10000

options = VarParsing()
single, many = VarParsing.multiplicity.singleton, VarParsing.multiplicity.list
text, number = VarParsing.varType.string, VarParsing.varType.int
options.register("inputFiles", [], many, text, "TTree, RNTuple or Parquet files; without any, muons are generated")
options.register("outputFile", "", single, text, "ROOT file for the histogram dimuon/mass")
options.register("maxEvents", -1, single, number, f"default: the whole input, or {GENERATED_EVENTS} generated events")
options.register("threads", 1, single, number, "number of threads; 0 for all cores")
options.register("batchSize", 0, single, number, "the most events in one launch; 0 leaves it to Septum")
options.register("accelerator", "*", single, text, "gpu-amd, gpu-nvidia, cpu, or a pattern")
options.parseArguments()

process = cms.Process("Dimuon")
process.load("HeterogeneousCore.ROCmCore.ProcessAcceleratorROCm_cfi")
process.options.accelerators = [options.accelerator]
process.options.numberOfThreads = options.threads
process.MessageLogger.cerr.FwkReport.reportEvery = 100000

if options.inputFiles:
    process.source = cms.Source("PoolSource", fileNames=cms.untracked.vstring(options.inputFiles))
    process.maxEvents.input = options.maxEvents
else:
    print("No inputFiles were given: running on generated muons.")
    process.source = cms.Source("ToyMuonSource")
    process.maxEvents.input = GENERATED_EVENTS if options.maxEvents < 0 else options.maxEvents

process.dimuonProducer = cms.EDProducer("DimuonProducer")
if options.batchSize:
    process.dimuonProducer.batchSize = cms.untracked.uint32(options.batchSize)
if options.outputFile:
    process.TFileService = cms.Service("TFileService", fileName=cms.string(options.outputFile))
process.dimuon = cms.EDAnalyzer("DimuonHistogram" if options.outputFile else "DimuonSummary")
process.path = cms.Path(process.dimuonProducer + process.dimuon)
