"""A module whose work Numba does without the interpreter's lock. Takes a file, and how many of its events to read."""

import importlib.util
import math
import sys

from septum.build import extras

if not importlib.util.find_spec("numba"):
    # First, since it comes with the NumPy that it works with.
    sys.path[:0] = map(str, extras.provide(["numba", *extras.as_in_environment("python")]).glob("lib/*/site-packages"))

import numba
import numpy as np

import FWCore.ParameterSet.Config as cms
from FWCore.PythonModules.modules import Analyzer, Input, Producer, Value

DIRECTIONS = 16


@numba.njit(nogil=True)
def best_directions(offsets, pt, phi):
    """For each event, the direction along which its muons have the most momentum."""
    best = np.zeros(len(offsets) - 1, np.int32)
    for event in range(len(best)):
        most = 0.0
        for direction in range(DIRECTIONS):
            along = 0.0
            for row in range(offsets[event], offsets[event + 1]):
                along += abs(pt[row] * math.cos(phi[row] - direction * math.pi / DIRECTIONS))
            if along > most:
                most, best[event] = along, direction
    return best


class Thrust(Producer):
    muons = Input("source:Muon", ["pt", "phi"])
    outputs = Value("int32")
    arrays = "numpy"

    def produce(self, muons):
        return best_directions(muons.offsets, muons.pt, muons.phi)


class Checksum(Analyzer):
    directions = Input("thrust")
    arrays = "numpy"
    total = 0

    def analyze(self, directions):
        self.total += int(directions.sum())

    def end_job(self):
        print(f"checksum: {self.total}")


process = cms.Process("NoGil")
process.MessageLogger.cerr.FwkReport.reportEvery = 1_000_000_000
process.source = cms.Source("PoolSource", fileNames=cms.untracked.vstring(sys.argv[1]))
process.maxEvents.input = int(sys.argv[2])
process.thrust = cms.EDProducer(Thrust)
process.checksum = cms.EDAnalyzer(Checksum)
process.path = cms.Path(process.thrust + process.checksum)
