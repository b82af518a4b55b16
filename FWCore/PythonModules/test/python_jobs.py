"""Builds jobs with Python modules, and the seeded file that they read."""

import textwrap

import pytest

np = pytest.importorskip("numpy")

EVENTS = 3000
CONFIGURATION, PRODUCT_NOT_FOUND, PYTHON_ERROR, FILE_READ_ERROR = 8009, 8006, 8001, 7002

HEAD = """
import json, sys
import numpy as np
from FWCore.PythonModules.modules import *
process = cms.Process("{name}")
process.MessageLogger.cerr.FwkReport.reportEvery = 1000000
def path(name="path", **modules):
    setattr(process, name, cms.Path())
    for label, each in modules.items():
        setattr(process, label, each)
        getattr(process, name).__iadd__(each)
def write(name, *commands, plugin="PoolOutputModule"):
    label = "out" + name.replace(".", "")
    setattr(process, label, cms.OutputModule(plugin, fileName=cms.untracked.string(name),
                                             outputCommands=cms.untracked.vstring("drop *", *commands)))
    setattr(process, label + "End", cms.EndPath(getattr(process, label)))
"""
FROM_FILE = 'process.source = cms.Source("PoolSource", fileNames=cms.untracked.vstring("{file}"))\n'
# Event n has n % 4 hits, with the energies n, n + 1 and n + 2.
FROM_TOY_HITS = """
process.source = cms.Source("EmptySource")
process.maxEvents.input = {events}
process.hits = cms.EDProducer("ToyHitProducer")
process.first = cms.Path(process.hits)
"""


def job(text, file=None, events=8, name="PY"):
    """On a file, or else on toy hits."""
    source = FROM_FILE.format(file=file) if file else FROM_TOY_HITS.format(events=events)
    return HEAD.format(name=name) + source + textwrap.dedent(text)


def printed_hits(result):
    """What ToyHitPrinter has said, by event."""
    lines = [line[6:].split(":") for line in result.stderr.splitlines() if line.startswith("event ")]
    return {int(event): [float(word) for word in energies.split()] for event, energies in lines}


def sample(events=EVENTS, first=1):
    """Columns as plain lists."""
    random = np.random.default_rng(first)
    counts = random.integers(0, 4, events)
    columns = {"event": list(range(first, first + events)), "run": [1] * events}
    columns |= {"luminosityBlock": [1 + event // 100 for event in columns["event"]]}
    columns["MET_pt"] = random.integers(0, 100, events).astype(float).tolist()
    columns["Muon_pt"] = [random.integers(0, 50, count).astype(float).tolist() for count in counts]
    columns["Muon_charge"] = [random.choice([-1, 1], count).tolist() for count in counts]
    return columns


def write_sample(path, columns):
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    types = {"event": pa.uint64(), "run": pa.uint32(), "luminosityBlock": pa.uint32(), "MET_pt": pa.float32()}
    types |= {"Muon_pt": pa.list_(pa.float32()), "Muon_charge": pa.list_(pa.int16())}
    pq.write_table(pa.table({name: pa.array(values, types.get(name)) for name, values in columns.items()}), path)
    return columns


def read_events(path):
    return pytest.importorskip("pyarrow.parquet").ParquetFile(path).read().to_pydict()
