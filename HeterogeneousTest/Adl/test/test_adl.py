import csv
import json
import math
import os
import re
import shutil
from pathlib import Path

import pytest

from septum.testing.fixtures import CHECKING_ON_CPU, run_checked
from septum.workspace import IS_BUNDLE, ROOT

np = pytest.importorskip("numpy")
pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")

from HeterogeneousTest.Adl import events, reference  # noqa: E402
from HeterogeneousTest.Adl.benchmark import read_histograms  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:awkward")
needs_root = pytest.mark.skipif(IS_BUNDLE or not shutil.which("septumAdlPeer"), reason="needs ROOT")
CONFIG = ROOT / "config/adl_cfg.py"


def outside_data(name):
    if "SEPTUM_TEST_DATA" not in os.environ:
        pytest.skip("SEPTUM_TEST_DATA is not set")
    return Path(os.environ["SEPTUM_TEST_DATA"]).resolve() / name


def by_awkward(table):
    ak = pytest.importorskip("awkward")
    import awkward_queries

    def convert(column):
        if not pa.types.is_list(column.type):
            return ak.Array(column.to_numpy())
        return ak.unflatten(column.flatten().to_numpy(), column.value_lengths().to_numpy())

    return awkward_queries.histograms({name: convert(table[name].combine_chunks()) for name in table.column_names})


@pytest.fixture(scope="module")
def sample():
    """The last event is given more jets than `fourVectors` keeps."""
    generated = events.generate(0, 10_000)
    offsets = generated.collections["Jet"].offsets
    np.minimum(offsets[:-1], offsets[-1] - 70, out=offsets[:-1])
    return generated


@pytest.fixture
def run(cmsrun, tmp_path):
    def run_queries(source, *options, output="adl.json", env=None):
        if isinstance(source, pa.Table):
            pq.write_table(source, tmp_path / "events.parquet", row_group_size=3000)
            source = "events.parquet"
        cmsrun(CONFIG, f"inputFiles={source}", f"outputFile={output}", *options, env=env)
        return read_histograms(tmp_path / output)

    return run_queries


@pytest.mark.parametrize(
    ("options", "env"),
    [
        ([], {}),
        (["threads=4", "batchSize=700"], {}),
        (["threads=2"], CHECKING_ON_CPU | {"SEPTUM_CPU_DEVICES": "2"}),
    ],
)
def test_the_histograms_are_those_of_numpy(run, sample, options, env):
    expected = reference.histograms_of(sample)
    assert all(counts[1:-1].sum() > 100 for counts in expected.values())
    assert reference.fault_in(run(sample.to_arrow(), *options, env=env), expected) is None


@pytest.mark.parametrize(("devices", "size_of_q6"), [(1, 1000), (2, 1000), (2, 700)])
def test_queries_share_the_columns_that_are_on_the_device(cmsrun, tmp_path, sample, devices, size_of_q6):
    """From the last query to the first, only 8, 7 and 6 read a column that none before has read."""
    pq.write_table(sample.to_arrow(), tmp_path / "events.parquet", row_group_size=2500)
    changes = f"""
process.ROCmService = cms.Service("ROCmService", statistics=cms.untracked.bool(True))
process.path = cms.Path()
for query in range(8, 0, -1):
    process.path += getattr(process, f"q{{query}}")
    getattr(process, f"q{{query}}").batchDeadlineMs = cms.untracked.double(100000)
process.q6.batchSize = {size_of_q6}
"""
    options = ["inputFiles=events.parquet", "outputFile=adl.json", "threads=2", "batchSize=1000"]
    log = cmsrun(CONFIG.read_text() + changes, *options, env=CHECKING_ON_CPU | {"SEPTUM_CPU_DEVICES": str(devices)})
    assert reference.fault_in(read_histograms(tmp_path / "adl.json"), reference.histograms_of(sample)) is None
    if size_of_q6 == 1000:
        assert sum(map(int, re.findall(r"(\d+) uploads", log.stderr))) == 3 * 10


def test_the_histograms_are_those_of_awkward(run, sample):
    expected = by_awkward(sample.to_arrow())
    assert reference.fault_in(run(sample.to_arrow()), expected) is None
    np.testing.assert_equal(reference.histograms_of(sample), expected)


@needs_root
def test_real_nanoaod_gives_the_histograms_of_awkward(run):
    path, uproot = outside_data("ttbar_nanoaod_2015.root"), pytest.importorskip("uproot")
    with uproot.open(path) as file:
        # Its b-tags have other names.
        columns = {
            field.name: pa.array(file["Events"][field.name.replace("btag", "btagCSVV2")].array().tolist(), field.type)
            for field in events.generate(0, 1).to_arrow().schema
        }
    expected = by_awkward(pa.table(columns))
    assert (expected["q1"].sum(), expected["q2"].sum()) == (200, 537)
    np.testing.assert_equal(run(pa.table(columns)), expected)
    del expected["q6_pt"], expected["q6_btag"]
    np.testing.assert_equal(run(path, "queries=1,2,3,4,5,7,8", output="adl.root"), expected)


def test_a_query_needs_only_its_own_columns(run, sample):
    table = sample.to_arrow().select(["MET_pt", "Jet_pt", "Jet_eta"])
    assert sorted(run(table, "queries=4,1,3,1")) == ["q1", "q3", "q4"]


@pytest.mark.parametrize(
    ("options", "message"), [([], "inputFiles=FILE"), (["inputFiles=x", "queries=9"], "no query 9")]
)
def test_wrong_options_are_refused(cmsrun, options, message):
    result = cmsrun(CONFIG, *options, expect=None)
    assert result.returncode != 0
    assert message in result.stderr


@pytest.mark.parametrize(("prefix", "size"), [("Jet", 3), ("Muon", 2), ("Electron", 2)])
def test_generated_events_have_as_many_objects_and_combinations_as_real_ones(prefix, size):
    with outside_data("adl_multiplicities.csv").open(encoding="utf-8-sig") as file:
        counts = {int(row["num_particles"]): int(row[f"{prefix.lower()}s"] or 0) for row in csv.DictReader(file)}
    real = {number: count / sum(counts.values()) for number, count in counts.items()}
    fitted = dict(enumerate(events.shares(prefix)))
    assert sum(abs(real[number] - fitted.get(number, 0)) for number in real) < 0.01
    for members in (1, size):
        means = [sum(share * math.comb(n, members) for n, share in each.items()) for each in (real, fitted)]
        assert means[1] == pytest.approx(means[0], rel=0.02)


@pytest.fixture
def bench(tmp_path):
    def run_benchmark(*options, expect=0):
        small = ["--events", 2000, "--rounds", 1, "--threads", 2, "--parquet-threads", 2, "--folder", "kept"]
        return run_checked(["septumBench", "-f", "adl", "--json", *small, *options], tmp_path, None, expect)

    return run_benchmark


@needs_root
def test_the_benchmarks_jobs_and_rdataframe_agree_with_the_reference(bench):
    figures = json.loads(bench("--only", "together").stdout)["figures"]
    assert [figure["name"] for figure in figures] == [
        f"In one pass, {form}, 2 threads" for form in ("TTree", "RNTuple")
    ]


def test_the_benchmark_refuses_a_histogram_that_differs_from_the_reference(bench, tmp_path):
    assert [figure["unit"] for figure in json.loads(bench("--only", "parquet").stdout)["figures"]] == ["%"]
    (path,) = tmp_path.glob("kept/*/reference.npy")
    counts = np.load(path)
    counts[2, 50] += 1
    np.save(path, counts)
    assert "q3 differs from the reference by 1 " in bench("--only", "parquet", expect=1).stderr
