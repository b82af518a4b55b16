import os

import FWCore.ParameterSet.Config as cms
import FWCore.ParameterSet.Types as CfgTypes
import FWCore.PythonUtilities.LumiList as LumiList
from FWCore.ParameterSet.VarParsing import VarParsing

options = VarParsing("analysis")
options.register("isData", False, VarParsing.multiplicity.singleton, VarParsing.varType.bool, "Use the good lumis")
options.parseArguments()

process = cms.Process("Demo")
process.load("FWCore.MessageLogger.MessageLogger_cfi")
process.MessageLogger.cerr.threshold = "INFO"
process.MessageLogger.categories.append("Demo")
process.MessageLogger.cerr.INFO = cms.untracked.PSet(limit=cms.untracked.int32(-1))
process.MessageLogger.cerr.FwkReport.reportEvery = 1000
process.options = cms.untracked.PSet(
    wantSummary=cms.untracked.bool(True), SkipEvent=cms.untracked.vstring("ProductNotFound")
)
process.maxEvents = cms.untracked.PSet(input=cms.untracked.int32(options.maxEvents))
process.source = cms.Source("EmptySource")

if options.isData:
    good = LumiList.LumiList(filename=os.environ["CMSSW_BASE"] + "/src/Demo/OpenData/good.json")
    lumis = CfgTypes.untracked(CfgTypes.VLuminosityBlockRange())
    lumis.extend(good.getCMSSWString().split(","))
    print("good ranges", len(lumis))

process.load("Demo.Reco.particles_cff")
process.load("CommonTools.UtilAlgos.TFileService_cfi")
process.TFileService.fileName = options.outputFile
process.demo = cms.EDAnalyzer("OpenDataAnalyzer")
process.p = cms.Path(process.particles * process.demo)
