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
COLUMNS = ("pt", "eta", "phi", "mass", "charge")


def pair_masses(muons: ak.Array) -> Any:
    """One for each event."""
    events = np.flatnonzero(ak.to_numpy(ak.num(muons)) == 2)
    pairs = ak.to_numpy(ak.flatten(muons[events])).reshape(-1, 2)
    is_neutral = pairs["charge"][:, 0] * pairs["charge"][:, 1] < 0
    pt, eta, phi, mass = (
        pairs[name].compress(is_neutral, axis=0).T.astype(np.float64, order="C") for name in COLUMNS[:4]
    )
    pz = pt * np.sinh(eta)
    energy = np.sqrt(pt**2 + pz**2 + mass**2)
    product = energy[0] * energy[1] - pz[0] * pz[1] - pt[0] * pt[1] * np.cos(phi[0] - phi[1])
    masses = np.full(len(muons), NO_PAIR)
    masses[events[is_neutral]] = np.sqrt(np.maximum(mass[0] ** 2 + mass[1] ** 2 + 2 * product, 0))
    return masses


class Pairs(Producer):
    muons = Input("source:Muon", COLUMNS)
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
