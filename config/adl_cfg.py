"""Runs the eight queries of the ADL benchmarks in one pass, on the device, and writes their histograms.

./septum run config/adl_cfg.py inputFiles=events.root outputFile=adl.root queries=1,6
"""

import FWCore.ParameterSet.Config as cms
from FWCore.ParameterSet.VarParsing import VarParsing

PREFIXES = {"met": "MET", "jets": "Jet", "electrons": "Electron", "muons": "Muon"}
INPUTS = {
    1: ["met"],
    2: ["jets"],
    3: ["jets"],
    4: ["met", "jets"],
    5: ["met", "muons"],
    6: ["jets"],
    7: ["jets", "electrons", "muons"],
    8: ["met", "electrons", "muons"],
}

options = VarParsing()
single, many = VarParsing.multiplicity.singleton, VarParsing.multiplicity.list
text, number = VarParsing.varType.string, VarParsing.varType.int
options.register("inputFiles", [], many, text, "TTree, RNTuple or Parquet files with NanoAOD's columns and Jet_btag")
options.register("outputFile", "adl.root", single, text, "a ROOT or .json file for the histograms")
options.register("queries", [], many, number, "some of 1 to 8; default: all")
options.register("maxEvents", -1, single, number, "default: the whole input")
options.register("threads", 1, single, number, "number of threads; 0 for all cores")
options.register("batchSize", 0, single, number, "the most events in one launch; 0 leaves it to Septum")
options.register("accelerator", "*", single, text, "gpu-amd, gpu-nvidia, cpu, or a pattern")
options.parseArguments()
if not options.inputFiles:
    raise ValueError("Name the files to read, with inputFiles=FILE.")

process = cms.Process("ADL")
process.load("HeterogeneousCore.ROCmCore.ProcessAcceleratorROCm_cfi")
process.options.accelerators = [options.accelerator]
process.options.numberOfThreads = options.threads
process.MessageLogger.cerr.FwkReport.reportEvery = 1000000
process.source = cms.Source("PoolSource", fileNames=cms.untracked.vstring(options.inputFiles))
process.maxEvents.input = options.maxEvents
process.TFileService = cms.Service("TFileService", fileName=cms.string(options.outputFile))

process.path = cms.Path()
for query in sorted(set(options.queries or INPUTS)):
    if query not in INPUTS:
        raise ValueError(f"There is no query {query}: they are numbered from 1 to 8.")
    module = cms.EDAnalyzer(
        f"adl::Query{query}", **{name: cms.InputTag("source", PREFIXES[name]) for name in INPUTS[query]}
    )
    if options.batchSize:
        module.batchSize = cms.untracked.uint32(options.batchSize)
    setattr(process, f"q{query}", module)
    process.path += module
