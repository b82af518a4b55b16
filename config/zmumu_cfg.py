"""Compares Z bosons that decay into muons in data and in simulation. See docs/zmumu.md.

./septum run config/zmumu_cfg.py data=data.root luminosity=10 dy=dy.root ttbar=ttbar.root
./septum plot zmumu.root
"""

import FWCore.ParameterSet.Config as cms
from FWCore.ParameterSet.DataSets import data, simulation
from FWCore.ParameterSet.Variations import vary
from FWCore.ParameterSet.VarParsing import VarParsing
from FWCore.PythonUtilities.LumiList import LumiList

# Each simulated sample's label, and its cross-section in pb: a round figure for 8 TeV.
SAMPLES = {"dy": ("Drell-Yan", 3500), "ttbar": ("Top pairs", 225)}

options = VarParsing()
single, many, kind = VarParsing.multiplicity.singleton, VarParsing.multiplicity.list, VarParsing.varType
for name in ("data", *SAMPLES):
    options.register(name, [], many, kind.string, f"the NanoAOD files of the data set {name}")
options.register("luminosity", 0.0, single, kind.float, "that of the data, in 1/pb")
options.register("mask", "", single, kind.string, "a golden JSON for the data")
options.register("isUnskimmed", False, single, kind.bool, "simulated files without Runs hold all their events")
options.register("outputFile", "zmumu.root", single, kind.string, "for the histograms: ROOT, or else .json")
options.register("maxEvents", -1, single, kind.int, "default: the whole input")
options.register("threads", 1, single, kind.int, "number of threads; 0 for all cores")
options.parseArguments()

dataSets = [data("data", options.data, luminosity=options.luminosity, label="Data")] if options.data else []
for name, (label, crossSection) in SAMPLES.items():
    if files := getattr(options, name):
        dataSets.append(
            simulation(name, files, crossSection=crossSection, label=label, isUnskimmed=options.isUnskimmed)
        )
if not dataSets:
    raise ValueError(f"no files were given: use data=FILES, {', '.join(f'{name}=FILES' for name in SAMPLES)}")

process = cms.Process("Zmumu")
process.options.numberOfThreads = options.threads
process.maxEvents.input = options.maxEvents
process.MessageLogger.cerr.FwkReport.reportEvery = 1000000
process.TFileService = cms.Service("TFileService", fileName=cms.string(options.outputFile))
process.source = cms.Source("PoolSource", dataSets=cms.untracked.VPSet(*dataSets))
if options.mask:
    process.source.lumisToProcess = LumiList(filename=options.mask).getVLuminosityBlockRange()

process.muons = cms.EDProducer(
    "ZmumuMuons", src=cms.InputTag("source", "Muon"), scale=cms.double(1), ptMin=cms.double(20), etaMax=cms.double(2.4)
)
process.twoMuons = cms.EDFilter("ZmumuTwoMuons", src=cms.InputTag("muons"))
process.bosons = cms.EDProducer("ZmumuBosons", src=cms.InputTag("muons"))
process.oneBoson = cms.EDFilter("ZmumuOneBoson", src=cms.InputTag("bosons"))
process.z = cms.EDAnalyzer("ZmumuHistograms", src=cms.InputTag("bosons"))
process.selection = cms.Path(process.muons + process.twoMuons + process.bosons + process.oneBoson + process.z)

vary(process, scaleUp={"muons": {"scale": 1.005}}, scaleDown={"muons": {"scale": 0.995}})
