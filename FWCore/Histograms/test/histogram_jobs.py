"""Builds jobs of the test modules, and works out with NumPy what they must fill."""

import numpy as np
import pytest

from septum.workspace import IS_BUNDLE

FINE, COARSE, UNEVEN = np.linspace(-0.7, 2.3, 31), np.linspace(-0.7, 2.3, 8), np.array([-1, 0.1, 0.3, 2])
THIRDS, SINGLE = np.linspace(0, 1, 4), np.array([0.0, 1])
_EDGES = np.concatenate([FINE, COARSE, UNEVEN, THIRDS])
_UNUSUAL = [np.nan, np.inf, -np.inf, 1e308, -1e308, -0.0, 5e9]
VALUES = np.concatenate([_EDGES, np.nextafter(_EDGES, 9), np.nextafter(_EDGES, -9), _UNUSUAL])
EVENTS_IN_RUN = 100


def usable(name):
    """Skips the test if it would need ROOT for a file of this name, and there is none."""
    if name.endswith(".root"):
        if IS_BUNDLE:
            pytest.skip("a bundle has no ROOT")
        pytest.importorskip("uproot")
    return name


def job(modules, name="out.json", events=400, threads=3, rows=2, extra=""):
    """`modules` has the plugin and the untracked parameters of each label."""
    text = f"""
process = cms.Process("FILL")
process.source = cms.Source("EmptySource", numberEventsInRun=cms.untracked.uint32({EVENTS_IN_RUN}))
process.maxEvents.input = {events}
process.options.numberOfThreads = {threads}
process.MessageLogger.cerr.FwkReport.reportEvery = 1000000
values = cms.vdouble(*map(float, {[repr(float(value)) for value in VALUES]}))
process.samples = cms.EDProducer("HistTestSamples", values=values, rows=cms.uint32({rows}))
"""
    if name:
        text += f'process.TFileService = cms.Service("TFileService", fileName=cms.string({name!r}))\n'
    for label, (plugin, parameters) in modules.items():
        given = "".join(f", {key}=cms.untracked.{value}" for key, value in parameters.items())
        text += f'process.{label} = cms.EDAnalyzer("HistTest{plugin}"{given})\n'
        text += f"process.{label}Path = cms.Path(process.samples + process.{label})\n"
    return text + extra


def data_sets(names, events_in_file=200):
    return (
        f'process.add_(cms.Service("HistTestLedger", names=cms.vstring({list(names)}), '
        f"eventsInFile=cms.double({events_in_file})))\n"
    )


def samples(numbers, rows=2):
    """As SampleProducer. The weights are quarters, so their sums are exact in any order."""
    keys = np.concatenate([number * 7 + np.arange(number % 4 * rows) for number in numbers])
    return *(VALUES[keys // step % len(VALUES)] for step in (1, 3, 11)), (keys % 9 - 2) / 4


def binned(axes, coordinates, weights):
    """NumPy sorts NaN last."""
    cells = tuple(np.searchsorted(edges, each, "right") for edges, each in zip(axes, coordinates, strict=True))
    sums = np.zeros((2, *(len(edges) + 1 for edges in axes)))
    np.add.at(sums[0], cells, weights)
    np.add.at(sums[1], cells, np.square(weights))
    return sums


def expected(numbers, rows=2):
    x, y, z, weights = samples(numbers, rows)
    nominal, is_varied = np.where(weights > 1, 1, weights), (weights >= 0) & (weights <= 1)
    return {
        "plain": binned([FINE], [x], 1),
        "inner/uneven": binned([UNEVEN], [x], weights),
        "flat": binned([FINE, UNEVEN], [x, y], 1),
        "cube": binned([THIRDS, SINGLE, COARSE], [x, y, z], weights),
        "varied": binned([COARSE], [x], nominal),
        "varied__sfUp": binned([COARSE], [x], np.where(is_varied, 2 * weights, nominal)),
        "varied__sfDown": binned([COARSE], [x], np.where(is_varied, weights / 2, nominal)),
    }


def check(contents, folder, numbers, rows=2):
    __tracebackhide__ = True
    wanted = expected(numbers, rows)
    for name, sums in wanted.items():
        histogram = contents.histograms[f"{folder}/{name}"]
        np.testing.assert_array_equal([histogram.values, histogram.variances], sums, f"{folder}/{name}")
        assert histogram.entries == wanted["plain"][0].sum()
        assert histogram.is_weighted == (name not in ("plain", "flat"))
