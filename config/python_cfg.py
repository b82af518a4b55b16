"""The job of dimuon_cfg.py with modules in Python: the mass of events with exactly two muons of opposite charge.

./septum run config/python_cfg.py inputFiles=muons.root outputFile=mass.root threads=4
"""

from typing import Any

import awkward as ak
import numpy as np

import FWCore.ParameterSet.Config as cms
from FWCore.ParameterSet.VarParsing import VarParsing
from FWCore.PythonModules.modules import Analyzer, Histogram, Input, Producer, Row

GENERATED_EVENTS = 10000
NO_PAIR = -1.0


def pair_masses(muons: ak.Array) -> Any:
    """One for each event."""
    events = np.flatnonzero(ak.to_numpy(ak.num(muons.charge)) == 2)
    charges = muons.charge[events]
    events = events[ak.to_numpy(charges[:, 0] * charges[:, 1] < 0)]
    px = py = pz = energy = 0.0
    for muon in (muons[events, 0], muons[events, 1]):
        pt, eta, phi, mass = (ak.to_numpy(muon[name]).astype(np.float64) for name in ("pt", "eta", "phi", "mass"))
        along = pt * np.sinh(eta)
        px, py, pz = px + pt * np.cos(phi), py + pt * np.sin(phi), pz + along
        energy = energy + np.sqrt(pt**2 + along**2 + mass**2)
    masses = np.full(len(muons), NO_PAIR)
    masses[events] = np.sqrt(np.maximum(energy**2 - px**2 - py**2 - pz**2, 0))
    return masses


class Pairs(Producer):
    muons = Input("source:Muon", ["pt", "eta", "phi", "mass", "charge"])
    outputs = Row(mass="float64")

    def produce(self, muons: ak.Array) -> dict[str, Any]:
        return {"mass": pair_masses(muons)}


class Summary(Analyzer):
    pairs = Input("dimuonProducer", ["mass"])
    fillsHistogram = False
    arrays = "numpy"

    def __init__(self) -> None:
        self.events, self.found, self.mass_sum = 0, 0, 0.0
        if self.fillsHistogram:
            self.mass = Histogram((3000, 0, 300, "Mass (GeV)"), title="Muon pairs")

    def analyze(self, pairs: Any) -> None:
        masses = pairs.mass[pairs.mass != NO_PAIR]
        self.events += len(pairs)
        self.found += len(masses)
        self.mass_sum += masses.sum()
        if self.fillsHistogram:
            self.mass.fill(masses)

    def end_job(self) -> None:
        mean = f", mean mass {self.mass_sum / self.found:.2f} GeV" if self.found else ""
        print(f"dimuon: {self.events} events, {self.found} pairs{mean}")


options = VarParsing()
single, many = VarParsing.multiplicity.singleton, VarParsing.multiplicity.list
text, number = VarParsing.varType.string, VarParsing.varType.int
options.register("inputFiles", [], many, text, "TTree, RNTuple or Parquet files; without any, muons are generated")
options.register("outputFile", "", single, text, "ROOT file for the histogram dimuon/mass")
options.register("maxEvents", -1, single, number, f"default: the whole input, or {GENERATED_EVENTS} generated events")
options.register("threads", 1, single, number, "number of threads; 0 for all cores")
options.register("batchSize", 0, single, number, "the most events in one call; 0 leaves it to Septum")
options.parseArguments()

process = cms.Process("Dimuon")
process.options.numberOfThreads = options.threads
process.MessageLogger.cerr.FwkReport.reportEvery = 100000

if options.inputFiles:
    process.source = cms.Source("PoolSource", fileNames=cms.untracked.vstring(options.inputFiles))
    process.maxEvents.input = options.maxEvents
else:
    print("No inputFiles were given: running on generated muons.")
    process.source = cms.Source("ToyMuonSource")
    process.maxEvents.input = GENERATED_EVENTS if options.maxEvents < 0 else options.maxEvents

process.dimuonProducer = cms.EDProducer(Pairs)
process.dimuon = cms.EDAnalyzer(Summary, fillsHistogram=bool(options.outputFile))
if options.batchSize:
    process.dimuonProducer.batchSize = process.dimuon.batchSize = options.batchSize
if options.outputFile:
    process.TFileService = cms.Service("TFileService", fileName=cms.string(options.outputFile))
process.path = cms.Path(process.dimuonProducer + process.dimuon)
