"""config/dimuon_cfg.py, against NumPy and against the known answers for real collisions."""

import json
import os
import re
from pathlib import Path

import pytest

from septum.testing.fixtures import CHECKING_ON_CPU

np = pytest.importorskip("numpy")

CONFIG = Path(__file__).parents[3] / "config" / "dimuon_cfg.py"
PRODUCT_NOT_FOUND = 70


def write_muons(path, sizes, columns):
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    offsets = np.concatenate([[0], np.cumsum(sizes)])
    pq.write_table(
        pa.table({f"Muon_{name}": pa.ListArray.from_arrays(offsets, v) for name, v in columns.items()}), path
    )
    return path


@pytest.fixture
def sample(tmp_path):
    """A Parquet file of 5,000 events, and its pairs' masses from summed four-vectors."""
    random = np.random.default_rng(3)
    sizes = random.choice([0, 1, 2, 2, 2, 3], 5000)
    sizes[100] = 200
    count = sizes.sum()
    columns = {
        "pt": random.exponential(30, count).astype("float32"),
        "eta": random.uniform(-2.4, 2.4, count).astype("float32"),
        "phi": random.uniform(-np.pi, np.pi, count).astype("float32"),
        "mass": np.full(count, 0.10566, "float32"),
        "charge": random.choice([-1, 1], count).astype("int32"),
    }
    pt, eta, phi, mass, charge = (values.astype(float) for values in columns.values())
    momentum = pt * np.array([np.cos(phi), np.sin(phi), np.sinh(eta)])
    energy = np.sqrt(mass**2 + (momentum**2).sum(axis=0))
    first = (np.cumsum(sizes) - sizes)[sizes == 2]
    first = first[charge[first] != charge[first + 1]]
    squares = (energy[first] + energy[first + 1]) ** 2 - ((momentum[:, first] + momentum[:, first + 1]) ** 2).sum(
        axis=0
    )
    return write_muons(tmp_path / "muons.parquet", sizes, columns), np.sqrt(squares)


@pytest.fixture
def histogram(tmp_path):
    """Reads the bin contents from mass.root. Skips the test where there is no ROOT to write them."""
    uproot = pytest.importorskip("uproot")
    folders = os.environ["SEPTUM_BUILD_PATH"].split(":")
    if not any(any(Path(folder).glob("host/lib/*DimuonRootPlugins*")) for folder in folders):
        pytest.skip("built without ROOT")

    def read():
        with uproot.open(tmp_path / "mass.root") as file:
            counts, edges = file["dimuon/mass"].to_numpy()
        assert (len(counts), edges[0], edges[-1]) == (3000, 0, 300)
        return counts

    return read


@pytest.mark.parametrize(("threads", "batch", "checking"), [(1, 256, "0"), (8, 256, "0"), (2, 1, "0"), (3, 77, "1")])
def test_the_summary_agrees_with_numpy(cmsrun, sample, threads, batch, checking):
    path, masses = sample
    job = cmsrun(
        CONFIG,
        f"inputFiles={path}",
        f"threads={threads}",
        f"batchSize={batch}",
        env=CHECKING_ON_CPU if checking == "1" else {},
    )
    assert job.stdout == f"dimuon: 5000 events, {len(masses)} pairs, mean mass {masses.mean():.2f} GeV\n"
    assert re.search(f"Pair masses are computed on .*{os.environ['SEPTUM_BACKEND']} back end", job.stderr)


def test_the_histogram_agrees_with_numpy(cmsrun, sample, histogram):
    path, masses = sample
    cmsrun(CONFIG, f"inputFiles={path}", "outputFile=mass.root", "threads=4")
    assert histogram().tolist() == np.histogram(masses, 3000, (0, 300))[0].tolist()


def test_columns_of_unequal_length_are_refused(cmsrun, tmp_path):
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    columns = {f"Muon_{name}": [[1.0, 2.0]] for name in ("pt", "eta", "phi", "mass")}
    pq.write_table(pa.table(columns | {"Muon_charge": [[1]]}), tmp_path / "f")
    assert "do not form a table" in cmsrun(CONFIG, "inputFiles=f", expect=8021).stderr


def test_generated_muons_do_not_depend_on_the_threads(cmsrun):
    one, many = (cmsrun(CONFIG, "maxEvents=2000", f"threads={threads}").stdout for threads in (1, 4))
    assert one == many and "generated muons" in one and "dimuon: 2000 events" in one


def test_generated_muons_show_both_peaks(cmsrun, histogram):
    cmsrun(CONFIG, "maxEvents=2000", "outputFile=mass.root")
    counts = histogram()
    assert counts[29:33].sum() > 10 * counts[40:44].sum() and counts[860:960].sum() > 10 * counts[1100:1200].sum()
    assert counts[29:33].sum() > 100 and counts[860:960].sum() > 100


def real_file(name):
    if "SEPTUM_TEST_DATA" not in os.environ:
        pytest.skip("SEPTUM_TEST_DATA is not set")
    return f"inputFiles={Path(os.environ['SEPTUM_TEST_DATA'], name)}"


REAL_SUMMARY = "dimuon: 1000 events, 415 pairs, mean mass 35.04 GeV\n"


def test_real_collisions_from_parquet(cmsrun):
    pytest.importorskip("pyarrow")
    assert cmsrun(CONFIG, real_file("doublemu_2012.parquet"), "threads=8").stdout == REAL_SUMMARY


def test_real_collisions_from_rntuple(cmsrun, histogram):
    assert cmsrun(CONFIG, real_file("doublemu_2012.root"), "outputFile=mass.root").stdout == REAL_SUMMARY
    assert (histogram()[29:33].sum(), histogram()[810:1010].sum()) == (47, 81)


def test_a_file_without_pairs_has_no_mean(cmsrun, histogram):
    job = cmsrun(CONFIG, real_file("ttbar_nanoaod_2015.root"), "outputFile=mass.root")
    assert job.stdout == "dimuon: 200 events, 0 pairs\n" and not histogram().any()


@pytest.mark.usefixtures("histogram")
def test_real_nanoaod_goes_to_the_device_in_full_batches(cmsrun, tmp_path):
    # Its 200 events change their lumi six times.
    cmsrun(CONFIG, real_file("ttbar_nanoaod_2015.root"), "batchSize=100", options=["--report", "report.json"])
    modules = json.loads((tmp_path / "report.json").read_text())["modules"]
    assert [module["batches"] for module in modules.values() if "batches" in module] == [2]


@pytest.mark.usefixtures("histogram")
def test_a_file_with_other_columns_is_refused(cmsrun):
    error = cmsrun(CONFIG, real_file("hzz.root"), expect=PRODUCT_NOT_FOUND).stderr
    assert "hzz.root' has no column 'Muon_pt'. The nearest are: Muon_P" in error
