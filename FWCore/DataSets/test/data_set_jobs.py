"""Small files in NanoAOD's layout, and jobs that read them."""

import shutil
from dataclasses import dataclass

import pytest

from septum.workspace import IS_BUNDLE

np, ak, uproot = (pytest.importorskip(name) for name in ("numpy", "awkward", "uproot"))

from septum import histograms  # noqa: E402

with_root_files = [
    pytest.mark.skipif(IS_BUNDLE or not shutil.which("septumMergeRoot"), reason="needs ROOT"),
    pytest.mark.filterwarnings("ignore::DeprecationWarning:awkward"),
]

PYTHON_ERROR, PRODUCT_NOT_FOUND, CONFIGURATION, FILE_OPEN_ERROR = 7002, 8006, 8009, 8020
EVENTS_IN_LUMI = 10

HEAD = """
from FWCore.ParameterSet.DataSets import data, simulation
from FWCore.ParameterSet.Variations import vary
U = cms.untracked
process = cms.Process({name!r})
process.MessageLogger.cerr.FwkReport.limit = 0
process.source = cms.Source("PoolSource", {source})
"""
ANALYSIS = """
process.TFileService = cms.Service("TFileService", fileName=cms.string("out.json"))
process.above2 = cms.EDFilter("DataSetTestAbove", cut=cms.double(2))
process.above7 = process.above2.clone(cut=7)
process.fill = cms.EDAnalyzer("DataSetTestFiller")
process.path = cms.Path(process.above2 + ~process.above7 + process.fill)
"""
MAY_REPEAT = 'process.source.duplicateCheckMode = U.string("noDuplicateCheck")\n'
SKIM = """
process.above2 = cms.EDFilter("DataSetTestAbove", cut=cms.double(2))
process.path = cms.Path(process.above2)
process.out = cms.OutputModule(
    "PoolOutputModule", fileName=U.string({output!r}), SelectEvents=U.PSet(SelectEvents=cms.vstring("path")))
process.end = cms.EndPath(process.out)
"""


def sim(files, name="a", **more):
    return f"simulation({name!r}, {files!r}, crossSection=2, **{more!r})"


def run_shards(cmsrun, config, shards):
    for shard in range(shards):
        cmsrun(config, options=["--shard", f"{shard}/{shards}"])


def source_of(*data_sets):
    return f"dataSets=U.VPSet({', '.join(data_sets)})"


def analysis(*data_sets, more=""):
    return HEAD.format(name="ANALYSIS", source=source_of(*data_sets)) + ANALYSIS + more


def skim(source, output, more="", name="SKIM"):
    return HEAD.format(name=name, source=source) + SKIM.format(output=output) + more


@dataclass
class Sample:
    """All generated events, with an x of 0 for those that are not stored. Weights are quarters, so sums are exact."""

    x: object
    weights: object

    def __add__(self, other):
        return Sample(np.append(self.x, other.x), np.append(self.weights, other.weights))

    def __getitem__(self, which):
        return Sample(self.x[which], self.weights[which])

    def binned(self, passes=None, shift=0):
        passes = (self.x > 2) & (self.x <= 7) if passes is None else passes
        return list(np.histogram(self.x[passes] + shift, 20, (0, 20), weights=self.weights[passes])[0])


def write(path, events, seed, *, weight="genWeight", runs=True, above=-1, run=1, has_ids=True, origin=0):
    """Only the events `above` an x are stored. `runs` may be a dict of columns that replace those of Runs."""
    random = np.random.default_rng(seed)
    sample = Sample(random.integers(0, 10, events) + 0.5, random.integers(-2, 9, events) / 4)
    if not weight:
        sample.weights = np.ones(events)
    number = np.arange(events, dtype="u8")
    columns = {"x": sample.x.astype("f4"), "origin": np.full(events, origin, "u4")}
    if weight:
        columns[weight] = sample.weights.astype("f4")
    lumis = (number // EVENTS_IN_LUMI + 1).astype("u4")
    if has_ids:
        columns |= {"run": np.resize(np.array(run, "u4"), events), "luminosityBlock": lumis, "event": number + 1}
    tables = {"Events": {name: values[sample.x > above] for name, values in columns.items()}}
    if runs:
        sums = {
            "genEventCount": events,
            "genEventSumw": sample.weights.sum(),
            "genEventSumw2": sample.weights @ sample.weights,
        }
        sums = (sums | {"LHEScaleSumw": [1.0, float(seed)]} if weight else {}) | (
            runs if isinstance(runs, dict) else {}
        )
        tables["Runs"] = {"run": np.array([run], "u4")} | {k: ak.Array([v]) for k, v in sums.items() if v is not None}
        lumis = np.unique(lumis)
        tables["LuminosityBlocks"] = {
            "run": np.full(len(lumis), run, "u4"),
            "luminosityBlock": lumis,
            "tried": lumis + seed,
        }
    with uproot.recreate(path) as file:
        for name, table in tables.items():
            types = {k: v.type.content if isinstance(v, ak.Array) else v.dtype for k, v in table.items()}
            file.mktree(name, types).extend(table)
    return Sample(np.where(sample.x > above, sample.x, 0), sample.weights)


def filled(contents, path):
    return list(contents.histograms[path].values[1:-1])


def result(folder):
    return histograms.read(folder / "out.json")


def check_whole(contents, name, sample):
    data_set = contents.data_sets[name]
    assert data_set.is_whole, data_set
    assert filled(contents, f"{name}/fill/x") == sample.binned()
    if not data_set.is_data:
        assert data_set.sum_of_weights == pytest.approx(sample.weights.sum(), rel=1e-13)
