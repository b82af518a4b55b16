"""Generates events that have as many jets and leptons as those of the ADL benchmarks' data set."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy
import pyarrow

from HeterogeneousTest.RealData.inputs import rounded
from HeterogeneousTest.RealData.reference import Array

# How common a number of objects is, as the decimal logarithm of its share of the events. Numbers in between lie on
# straight lines. This is a fit to CMS's open data set Run2012B SingleMu, whose long tail of jets makes query 6 slow.
_LOG_SHARES = {
    "Electron": {0: -0.09, 1: -0.82, 2: -1.59, 4: -3.38, 8: -7.4},
    "Jet": {0: -0.636, 1: -0.781, 2: -0.798, 3: -0.895, 6: -1.41, 8: -1.685, 12: -2.1, 20: -2.77, 30: -3.72, 56: -7.7},
    "Muon": {0: -2.07, 1: -0.151, 2: -0.681, 3: -1.28, 4: -1.82, 5: -2.29, 7: -3.09, 12: -4.58, 30: -7.3},
}
_SEED = 2012
_EVENTS_IN_LUMI = 24, 60


class Collection(NamedTuple):
    offsets: Array
    columns: Mapping[str, Array]


class Events(NamedTuple):
    numbers: Mapping[str, Array]  # by the column's name
    collections: Mapping[str, Collection]  # by the columns' prefix

    def to_arrow(self) -> pyarrow.Table:
        lists = {
            f"{prefix}_{name}": pyarrow.ListArray.from_arrays(offsets, values)
            for prefix, (offsets, columns) in self.collections.items()
            for name, values in columns.items()
        }
        return pyarrow.table({**self.numbers, **lists})


def shares(prefix: str) -> Array:
    """Of the events that have 0, 1, 2, ... such objects."""
    known = _LOG_SHARES[prefix]
    weights = 10 ** numpy.interp(range(max(known) + 1), list(known), list(known.values()))
    return weights / weights.sum()


def generate(first: int, count: int) -> Events:
    """`first` is the number of events that precede these in the file."""
    random = numpy.random.default_rng([_SEED, first])
    sizes = random.integers(*_EVENTS_IN_LUMI, count // _EVENTS_IN_LUMI[0] + 1)
    numbers = {
        "run": numpy.ones(count, numpy.uint32),
        "luminosityBlock": (first + 1 + numpy.repeat(range(len(sizes)), sizes)[:count]).astype(numpy.uint32),
        "event": first + 1 + numpy.arange(count, dtype=numpy.uint64),
        "MET_pt": random.gamma(2, 12, count).astype(numpy.float32),
        "MET_phi": rounded(random.uniform(-numpy.pi, numpy.pi, count), 12),
    }
    return Events(numbers, {prefix: _collection(random, prefix, count) for prefix in _LOG_SHARES})


def _collection(random: numpy.random.Generator, prefix: str, events: int) -> Collection:
    counts = random.choice(len(shares(prefix)), events, p=shares(prefix))
    size, is_jet = counts.sum(), prefix == "Jet"
    pt = (15 if is_jet else 5) + random.exponential(22, size)
    pt = pt[numpy.argsort(numpy.repeat(numpy.arange(events), counts) + 1 / pt, kind="stable")]  # falling in each event
    columns = {
        "pt": rounded(pt, 10) if is_jet else pt.astype(numpy.float32),
        "eta": rounded(random.normal(0, 1.8, size).clip(-4.7, 4.7) if is_jet else random.uniform(-2.4, 2.4, size), 12),
        "phi": rounded(random.uniform(-numpy.pi, numpy.pi, size), 12),
    }
    if is_jet:
        columns["mass"] = rounded(pt * random.uniform(0.05, 0.25, size), 10)
        columns["btag"] = rounded(random.beta(1, 3, size), 10)
    else:
        columns["mass"] = numpy.full(size, 0.10566 if prefix == "Muon" else 0.000511, numpy.float32)
        columns["charge"] = random.choice(numpy.array([-1, 1], numpy.int32), size)
    return Collection(numpy.concatenate([[0], counts.cumsum()]).astype(numpy.int32), columns)
