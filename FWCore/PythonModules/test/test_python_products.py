"""What Python modules read, and who can read what they make."""

import json
import os
from pathlib import Path

import pytest
from python_jobs import (
    CONFIGURATION,
    EVENTS,
    PRODUCT_NOT_FOUND,
    job,
    np,
    printed_hits,
    read_events,
    sample,
    write_sample,
)

from septum import histograms
from septum.workspace import IS_BUNDLE, ROOT

SCALED = """
class Scaled(Producer):
    hits = Input("hits")
    gain = cms.double(2)
    outputs = Rows(extra="bool", energy="float32", channel="int8")
    arrays = "numpy"
    def produce(self, hits):
        return Table(hits.offsets, energy=hits.energy * np.float32(self.gain), channel=hits.channel.astype("int8"),
                     extra=hits.energy > 3)
def printer(tag):
    return cms.EDAnalyzer("ToyHitPrinter", src=cms.InputTag(tag))
"""


def toy_hits(gain, events=range(1, 9)):
    return {event: [gain * (event + hit) for hit in range(event % 4)] for event in events}


# The steps take their inputs from the file, from the batch before, and from the events that a filter has left.
CHAIN = """
@module(outputs={"": Rows(pt="float32"), "n": Value("int32")}, arrays="numpy")
def hard(muons=Input("source:Muon", ["pt"]), ptMin=20.0):
    kept = muons.select(muons.pt > ptMin)
    return {"": kept, "n": kept.counts.astype("int32")}

class Any(Filter):
    n = Input("hard:n")
    met = Input("source:MET_pt")
    outputs = Row(met="float64")
    arrays = "numpy"
    def filter(self, n, met):
        return n > 0, {"met": met}

class Charges(Producer):
    muons = Input("source:Muon", Rows(charge="int64"))
    outputs = Values("int64")
    arrays = "numpy"
    def produce(self, muons, batch):
        return Table(muons.offsets, values=muons.charge * batch.event.astype("int64")[muons.parents])

class Fill(Analyzer):
    hard, met = Input("hard"), Input("any")
    pt = Histogram((50, 0, 50))
    arrays = "numpy"
    def analyze(self, hard, met):
        self.pt.fill(hard.pt, weight=met.met[hard.parents])

path(hard=cms.EDProducer(hard), any=cms.EDFilter(Any), charges=cms.EDProducer(Charges), fill=cms.EDAnalyzer(Fill))
for each, size in zip((process.hard, process.any, process.charges, process.fill), map(int, sys.argv[1:])):
    each.batchSize = size
process.TFileService = cms.Service("TFileService", fileName=cms.string("h.json"))
write("out.parquet", "keep *_hard_*_*", "keep *_any_*_*", "keep *_charges_*_*")
"""


def assert_chain_is_right(folder, given):
    found = read_events(folder / "out.parquet")
    hard = [[pt for pt in muons if pt > 20] for muons in given["Muon_pt"]]
    assert (found["event"], found["hard_pt"], found["hard_n"]) == (given["event"], hard, list(map(len, hard)))
    assert found["any_met"] == [[met] for met in given["MET_pt"]]
    assert found["has_charges"] == list(map(bool, hard))
    each_event = zip(given["event"], given["Muon_charge"], hard, strict=True)
    assert found["charges"] == [[event * q for q in charges if kept] for event, charges, kept in each_event]
    weights = np.repeat(given["MET_pt"], list(map(len, hard)))
    expected = np.histogram(np.concatenate(hard), 50, (0, 50), weights=weights)[0]
    assert histograms.read(folder / "h.json").histograms["fill/pt"].values[1:-1].tolist() == expected.tolist()


@pytest.mark.parametrize(("threads", "sizes"), [(1, ()), (4, ()), (3, (700, 700, 31, 1000)), (2, (50, 1234, 9999, 7))])
def test_results_do_not_depend_on_threads_or_batches(cmsrun, tmp_path, threads, sizes):
    # The first chunk of a file ends within it.
    given = write_sample(tmp_path / "in.parquet", sample(5000))
    cmsrun(job(CHAIN, "in.parquet"), *sizes, options=["-n", threads])
    assert_chain_is_right(tmp_path, given)


def test_results_do_not_depend_on_shards_and_changed_code_is_run_again(launcher, tmp_path):
    pytest.importorskip("distributed")
    given = write_sample(tmp_path / "in.parquet", sample())
    config = "import FWCore.ParameterSet.Config as cms\nfrom cuts import *\n" + job(CHAIN, "in.parquet")
    (tmp_path / "job_cfg.py").write_text(config.replace("> ptMin", "> lowest()"))
    (tmp_path / "cuts.py").write_text("def lowest(): return 30\n")
    launcher("--no-build", "run", "--shard", "0/2", "job_cfg.py")
    (tmp_path / "cuts.py").write_text("def lowest(): return 20.0\n")
    launcher("--no-build", "run", "--shard", "1/2", "job_cfg.py")
    assert "configuration" in launcher("--no-build", "merge", "h.json", *tmp_path.glob("h.shard*"), expect=1).stderr
    launcher("--no-build", "submit", "--local", 1, "--shards", 3, "job_cfg.py")
    assert_chain_is_right(tmp_path, given)


def test_cxx_modules_read_a_table_by_its_names_also_through_an_alias_and_on_demand(cmsrun):
    text = """
process.scaled = cms.EDProducer(Scaled, gain=3)
process.other = cms.EDAlias(scaled=cms.EDAlias.allProducts())
path(again=cms.EDProducer(Scaled, hits="other"), printer=printer("alias"))
process.alias = cms.EDAlias(again=cms.EDAlias.allProducts())
process.path.associate(cms.Task(process.scaled))
"""
    assert printed_hits(cmsrun(job(SCALED + text), options=["-n", 2])) == toy_hits(6)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ('energy="float64", channel="int32"', "'energy' of 'scaled' cannot be read as float: it holds double"),
        ('energi="float32", channel="int32"', "'scaled' has no column 'energy'. Did you mean 'energi'?"),
    ],
)
def test_a_table_that_does_not_fit_its_cxx_reader_is_refused_before_any_event(cmsrun, change, message):
    text = f"Scaled.outputs = Rows({change})\npath(scaled=cms.EDProducer(Scaled), printer=printer('scaled'))"
    error = cmsrun(job(SCALED + text), expect=PRODUCT_NOT_FOUND).stderr
    assert message in error and "ToyHitPrinter/'printer'" in error and "Begin processing" not in error


def test_a_device_module_reads_a_python_table_and_python_reads_its(cmsrun):
    text = """
@module(outputs=Rows(pt="f4", eta="f4", phi="f4", mass="f4", charge="i1"), arrays="numpy")
def muons(batch):
    pt, zeros = np.repeat(batch.event, 2).astype("f4"), np.zeros(2 * len(batch), "f4")
    return Table(2 * np.arange(len(batch) + 1), pt=pt, eta=zeros, mass=zeros,
                 phi=np.tile(np.float32([0, np.pi]), len(batch)), charge=np.tile(np.int8([1, -1]), len(batch)))
@module(arrays="numpy")
def check(batch, pairs=Input("pairs", Row(mass="float64"))):
    print(len(batch) * np.allclose(pairs.mass, 2 * batch.event))
path(muons=cms.EDProducer(muons), pairs=cms.EDProducer("DimuonProducer", muons=cms.InputTag("muons")),
     check=cms.EDAnalyzer(check))
"""
    assert sum(map(int, cmsrun(job(text, events=1000), options=["-n", 2]).stdout.split())) == 1000


def test_a_later_job_reads_stored_tables_from_cxx_and_from_python(cmsrun, tmp_path):
    pytest.importorskip("pyarrow")
    cmsrun(job(SCALED + 'path(scaled=cms.EDProducer(Scaled))\nwrite("a.parquet", "keep *")'))
    text = 'path(again=cms.EDProducer(Scaled, hits="scaled"), printer=printer("scaled"))\nwrite("b.parquet", "keep *")'
    assert printed_hits(cmsrun(job(SCALED + text, "a.parquet", name="TWO"))) == toy_hits(2)
    found = read_events(tmp_path / "b.parquet")
    assert found["again_energy"] == list(toy_hits(4).values())
    assert sorted(name for name in found if name.endswith("energy")) == ["again_energy", "hits_energy", "scaled_energy"]
    # No library of this job knows the C++ type of the hits.
    cmsrun(
        job(SCALED + 'path(last=cms.EDProducer(Scaled, gain=5))\nwrite("c.parquet", "keep *")', "b.parquet", name="C")
    )
    assert read_events(tmp_path / "c.parquet")["last_energy"] == list(toy_hits(5).values())


@pytest.mark.skipif(IS_BUNDLE, reason="a bundle has no ROOT")
def test_every_shape_is_stored_in_root_files_and_as_nanoaod(cmsrun):
    uproot = pytest.importorskip("uproot")
    text = """
import awkward as ak
@module(outputs={"rows": Rows(e="f4", xy=("i4", 2)), "row": Row(n="i8"), "flags": Values("?"), "sum": Value("f4")})
def made(hits=Input("hits")):
    assert str(hits.type.content) == "var * {channel: int32, energy: float32}"
    xy = ak.concatenate([hits.channel[..., None], -hits.channel[..., None]], axis=-1)
    return {"rows": {"e": hits.energy, "xy": xy}, "row": {"n": ak.num(hits)}, "flags": hits.energy > 3,
            "sum": ak.sum(hits.energy, axis=1)}
@module(outputs=Value("i8"))
def back(flags=Input("made:flags"), rows=Input("made:rows", ["xy"]), row=Input("made:row"), batch=None):
    return ak.sum(flags, axis=1) + 10 * ak.sum(rows.xy[..., 0], axis=1) + 100 * row.n
path(made=cms.EDProducer(made), cut=cms.EDFilter("Prescaler", prescaleFactor=cms.int32(1), prescaleOffset=cms.int32(0)),
     back=cms.EDProducer(back))
write("a.root", "keep *_made_*_*", "keep *_back_*_*")
write("b.root", "keep *_made_*_*", plugin="NanoAODOutputModule")
"""
    folder = Path(cmsrun(job(text, events=4)).args[-1]).parent
    with uproot.open(folder / "a.root") as pool, uproot.open(folder / "b.root") as nano:
        for events in (pool["Events"].arrays(), nano["Events"].arrays()):
            assert events.made_rows_e.tolist() == list(toy_hits(1, range(1, 5)).values())
            assert events.made_rows_xy[1].tolist() == [[0, 0], [1, -1]]
            assert events.made_flags[2].tolist() == [False, True, True]
            assert events.made_sum.tolist() == [1, 5, 12, 0]
        assert events.made_row_n.tolist() == [1, 2, 3, 0]
        assert pool["Events"].arrays().back.tolist() == [100, 210, 332, 0]


def test_arrays_are_read_only_uncopied_and_valid_for_ever(cmsrun, tmp_path):
    given = write_sample(tmp_path / "in.parquet", sample(20000))
    text = """
class Reuse(Producer):
    met = Input("source:MET_pt")
    outputs, arrays, concurrent, batchSize = Value("float32"), "numpy", False, 512
    def __init__(self):
        self.buffer = np.empty(512, "float32")
    def produce(self, met):
        self.buffer[:] = -1
        return np.multiply(met, 2, out=self.buffer[: len(met)])

class Keep(Analyzer):
    muons, same, twice = Input("source:Muon"), Input("source:Muon_pt"), Input("reuse")
    arrays, batchSize = "numpy", 512
    def __init__(self):
        self.kept = []
    def analyze(self, muons, same, twice, batch):
        self.kept.append((int(batch.event[0]), muons, twice, np.shares_memory(muons.pt, same.values)))
        for array in (muons.pt, muons.offsets, twice):
            try:
                array.flags.writeable = True
            except ValueError:
                continue
            raise AssertionError
    def end_job(self):
        _, muons, twice, shares = zip(*sorted(self.kept, key=lambda each: each[0]))
        joined = [np.concatenate(each).tolist() for each in ([m.pt for m in muons], [m.counts for m in muons], twice)]
        print(json.dumps([*joined, list(muons[0].columns), float(np.mean(shares))]))
        sys.kept = self.kept
path(reuse=cms.EDProducer(Reuse), keep=cms.EDAnalyzer(Keep))
"""
    pt, counts, twice, names, shared = json.loads(cmsrun(job(text, "in.parquet"), options=["-n", 3]).stdout)
    assert (pt, counts) == (np.concatenate(given["Muon_pt"]).tolist(), list(map(len, given["Muon_pt"])))
    assert twice == [2 * met for met in given["MET_pt"]] and names == ["pt", "charge"] and shared > 0.8


def test_a_module_after_a_filter_that_passes_nothing_is_not_called(cmsrun):
    text = """
class Never(Analyzer):
    def analyze(self):
        print("called")
    def end_job(self):
        print("ended")
path(none=cms.EDFilter(lambda batch: np.zeros(len(batch), bool)), never=cms.EDAnalyzer(Never))
"""
    assert cmsrun(job(text)).stdout == "ended\n"


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        ('"source:Muon", ["pt", "ptt"]', "has no column 'Muon_ptt'. The nearest are: Muon_pt"),
        ('"source:Muons"', "has no column 'Muons'"),
        ('"source:Muon", Rows(pt="int32")', "'Muon_pt' of 'in.parquet' cannot be read as std::vector<int32_t>"),
        ('"Muon"', "own columns have tags such as 'source:Jet'"),
    ],
)
def test_an_input_that_is_not_there_is_refused_before_any_event(cmsrun, tmp_path, declared, message):
    write_sample(tmp_path / "in.parquet", sample(3))
    text = f"path(a=cms.EDAnalyzer(module(arrays='numpy')(lambda x=Input({declared}): None)))"
    error = cmsrun(job(text, "in.parquet"), expect=PRODUCT_NOT_FOUND).stderr
    assert message in error and "PythonAnalyzer/'a'" in error and "Begin processing" not in error


def test_data_sets_defaults_and_variations(cmsrun, tmp_path):
    data = write_sample(tmp_path / "data.parquet", sample(300))
    simulated = write_sample(tmp_path / "mc.parquet", sample(200, 7) | {"genWeight": [2.0] * 200, "factor": [3] * 200})
    text = """
from FWCore.ParameterSet.DataSets import data, simulation
from FWCore.ParameterSet.Variations import vary
process.source = cms.Source("PoolSource", dataSets=cms.untracked.VPSet(
    data("data", "data.parquet"), simulation("mc", "mc.parquet", crossSection=1, isUnskimmed=True)))

@module(arrays="numpy")
def cut(met=Input("source:MET", ["pt"]), least=10.0):
    return met.pt >= least

@module(arrays="numpy")
def fill(batch, met=Input("source:MET_pt"), weight=Input("source:DataSet_weight"),
         factor=Input("source:factor", Value("int64"), default=1), sums=Histogram([0, 100], variations=["up"])):
    assert batch.data_set.is_data == (factor == 1).all() == (batch.data_set.name == "data")
    sums.fill(met, weight=weight * factor, variations={"up": 5})

path(cut=cms.EDFilter(cut), fill=cms.EDAnalyzer(fill))
vary(process, tight={"cut": {"least": 50}})
process.TFileService = cms.Service("TFileService", fileName=cms.string("h.json"))
"""
    cmsrun(job(text, "data.parquet"), options=["-n", 2])
    found = {name: each.values[1] for name, each in histograms.read(tmp_path / "h.json").histograms.items()}
    for name, given, weight in (("data", data, 1), ("mc", simulated, 6)):
        loose, tight = (sum(met >= least for met in given["MET_pt"]) for least in (10, 50))
        sums = [found[f"{name}/fill/sums{suffix}"] for suffix in ("", "__tight", "__up")]
        assert sums == [weight * loose, weight * tight, 5 * loose]


def test_an_instance_name_is_checked_as_in_cxx(cmsrun):
    text = "path(a=cms.EDProducer(module(outputs={'a_b': Value('f4')})(lambda: None)))"
    assert "may hold no underscore" in cmsrun(job(text), expect=CONFIGURATION).stderr


def test_the_dimuon_job_prints_the_line_of_the_compiled_one(cmsrun):
    pytest.importorskip("awkward")
    arguments = [f"maxEvents={EVENTS}", "threads=2"]
    python, compiled = (cmsrun(ROOT / f"config/{name}_cfg.py", *arguments) for name in ("python", "dimuon"))
    assert python.stdout == compiled.stdout and f"dimuon: {EVENTS} events" in python.stdout
    assert "Warning" not in python.stderr


def test_the_dimuon_job_on_real_collisions(cmsrun):
    pytest.importorskip("awkward")
    if "SEPTUM_TEST_DATA" not in os.environ:
        pytest.skip("SEPTUM_TEST_DATA is not set")
    given = Path(os.environ["SEPTUM_TEST_DATA"], "doublemu_2012.parquet")
    result = cmsrun(ROOT / "config/python_cfg.py", f"inputFiles={given}", "outputFile=mass.json", "batchSize=300")
    assert result.stdout == "dimuon: 1000 events, 415 pairs, mean mass 35.04 GeV\n"
