"""Histograms that host modules fill, through real jobs."""

import json
from unittest.mock import ANY

import pytest

np = pytest.importorskip("numpy")

import histogram_jobs as jobs  # noqa: E402

from septum import histograms  # noqa: E402
from septum.workspace import IS_BUNDLE  # noqa: E402

ALL = range(1, 401)
SURVIVES = 'process.options.TryToContinue = ["Guilty"]\n'


@pytest.fixture(params=["out.json", "out.root"])
def name(request):
    return jobs.usable(request.param)


def declarer(**parameters):
    return {"declarer": ("Declarer", parameters)}


def test_every_kind_of_module_fills_one_histogram_from_all_threads(cmsrun, tmp_path, name):
    kinds = {kind.lower() + "Filler": (kind, {}) for kind in ("Global", "Stream", "One", "Legacy", "Batched")}
    others = {"limited": ("Limited", {"concurrencyLimit": "uint32(2)"}), "arrays": ("Arrays", {})}
    cmsrun(jobs.job(kinds | others, name))
    contents = histograms.read(tmp_path / name)
    assert len(contents.histograms) == 7 * 6 + 1 and not contents.data_sets and not contents.is_incomplete
    for label in kinds:
        jobs.check(contents, label, ALL)
    assert list(contents.histograms["limited/count"].values) == [0, 400, 0]

    x, _, _, weights = jobs.samples(ALL)
    wanted = jobs.expected(ALL) | {"varied__sfUp": jobs.binned([jobs.COARSE], [x], 2 * weights)}
    for each in ("flat", "cube", "varied__sfUp"):
        np.testing.assert_array_equal(contents.histograms[f"arrays/{each}"].values, wanted[each][0])

    assert contents.histograms["oneFiller/plain"].title == "Plain; unweighted"
    axes = histograms.Axis(tuple(jobs.FINE), "x"), histograms.Axis(tuple(jobs.UNEVEN), "y")
    assert contents.histograms["oneFiller/flat"].axes == axes


def test_root_fills_the_same_bins(cmsrun, tmp_path):
    jobs.usable("out.root")
    root = pytest.importorskip("ROOT")
    cmsrun(jobs.job({"filler": ("Global", {})}, "out.root"))
    with root.TFile(str(tmp_path / "out.root")) as file:
        ours = [file.Get(f"filler/{each}") for each in ("plain", "flat", "cube")]
        assert [each.ClassName() for each in ours] == ["TH1D", "TH2D", "TH3D"]
        theirs = [each.Clone() for each in ours]
        for each in theirs:
            each.Reset()
        for x, y, z, weight in zip(*jobs.samples(ALL), strict=True):
            theirs[0].Fill(x)
            theirs[1].Fill(x, y)
            theirs[2].Fill(x, y, z, weight)
        for our, their in zip(ours, theirs, strict=True):
            assert our.GetEntries() == their.GetEntries()
            for cell in range(our.GetNcells()):
                assert our.GetBinContent(cell) == their.GetBinContent(cell)
                assert our.GetBinError(cell) == their.GetBinError(cell)
        assert ours[0].GetMean() == pytest.approx(theirs[0].GetMean(), abs=0.05)


def test_the_json_is_uhis(cmsrun, tmp_path):
    cmsrun(jobs.job(declarer(bins="int32(2)", label='string("x")'), events=3))
    axis = {"type": "regular", "bins": 2, "lower": 0, "upper": 1, "underflow": True, "overflow": True}
    assert json.loads((tmp_path / "out.json").read_text()) == {
        "declarer/h": {
            "uhi_schema": 1,
            "metadata": {"title": "x"},
            "writer_info": {"septum": {"entries": 3, "weighted": True, "job": ANY}},
            "axes": [axis | {"circular": False, "metadata": {"label": "x"}}],
            "storage": {"type": "weighted", "values": [0, 0, 3, 0], "variances": [0, 0, 3, 0]},
        }
    }


def test_a_name_that_ends_in_root_works_with_or_without_root(cmsrun, tmp_path):
    if not IS_BUNDLE:
        jobs.usable("out.root")
    result = cmsrun(jobs.job(declarer(names='vstring("/adl/q1")'), "out.root"))
    assert ("will be a JSON file" in result.stderr) == IS_BUNDLE
    assert list(histograms.read(tmp_path / "out.root").histograms) == ["adl/q1"]


def test_a_batch_that_is_launched_again_counts_once(cmsrun, tmp_path):
    modules = {
        "batched": ("Batched", {"throwsEvery": "uint32(37)"}),
        "single": ("Global", {"throwsEvery": "uint32(37)"}),
    }
    cmsrun(jobs.job(modules, extra=SURVIVES.replace("TryToContinue", "IgnoreCompletely")))
    for label in modules:
        jobs.check(histograms.read(tmp_path / "out.json"), label, ALL)


def test_fills_that_cannot_be_taken_back_fail_the_job(cmsrun, tmp_path):
    parameters = {"usesThread": "bool(True)", "batchDeadlineMs": "double(1000)"}
    cmsrun(jobs.job({"filler": ("Batched", parameters)}, "fine.json", extra=SURVIVES))
    assert histograms.read(tmp_path / "fine.json").histograms["filler/plain"].entries > 1200
    result = cmsrun(
        jobs.job({"filler": ("Batched", parameters | {"throwsEvery": "uint32(37)"})}, extra=SURVIVES), expect=None
    )
    assert result.returncode != 0 and "may have counted events twice" in result.stderr
    assert not (tmp_path / "out.json").exists()


def test_each_data_set_has_its_own_histograms_and_sums(cmsrun, tmp_path, name):
    modules = {"filler": ("Stream", {}), "shifted": ("Batched", {})}
    cmsrun(jobs.job(modules, name, events=300, extra=jobs.data_sets(["data", "signal"])))
    contents = histograms.read(tmp_path / name)
    jobs.check(contents, "data/filler", [*range(1, 101), *range(201, 301)])
    jobs.check(contents, "signal/filler", range(101, 201))
    half = pytest.approx(0.5)
    assert contents.data_sets["signal"] == histograms.DataSet("signal", "signal", False, 3, 0, 1, half, 100, 100, 200)
    assert contents.data_sets["data"].is_whole and not contents.data_sets["signal"].is_whole

    flow = contents.histograms["signal/cutflow/path"]
    assert flow.axes[0].bin_labels == ("all", "none")
    assert (list(flow.values), list(flow.variances)) == ([0, 200, 0, 0], [0, 400, 0, 0])
    assert list(contents.histograms["signal/cutflow/path_events"].values) == [0, 100, 0, 0]

    assert not any("shifted" in path for path in contents.histograms)
    np.testing.assert_array_equal(*(contents.histograms[f"data/filler/flat{end}"].values for end in ("", "__jesUp")))


@pytest.mark.parametrize("when", ["beginJob", "endJob"])
def test_a_fill_outside_the_runs_counts_only_without_data_sets(cmsrun, tmp_path, when):
    modules = declarer(when=f'string("{when}")')
    cmsrun(jobs.job(modules))
    assert histograms.read(tmp_path / "out.json").histograms["declarer/h"].entries == 1
    result = cmsrun(jobs.job(modules, extra=jobs.data_sets(["data"])), expect=None)
    assert result.returncode != 0 and "for no data set" in result.stderr


@pytest.mark.parametrize(
    ("modules", "message"),
    [
        (declarer(bins="int32(0)"), "cannot have 0 bins"),
        (declarer(bins="int32(5)", edges="vdouble(1, 1)"), "cannot go from 1 to 1"),
        (declarer(edges="vdouble(1, 3, 2)"), "the edge 2 after 3"),
        (declarer(edges="vdouble(1)"), "at least two edges"),
        (declarer(edges='vdouble(1, float("inf"))'), "must be finite"),
        (declarer(names='vstring("a/../b")'), "uses the name '..'"),
        (declarer(names='vstring("a__b")'), "uses the name 'a__b'"),
        (declarer(names='vstring("a", "a")'), "is declared twice"),
        (declarer(names='vstring("a", "a/b")'), "both need the place 'declarer/a'"),
        (declarer(names='vstring("/one/plain")') | {"one": ("One", {})}, "both need the place 'one/plain'"),
        (declarer(variations='vstring("up", "up")'), "the variation 'up' twice"),
        (declarer(variations='vstring("up")'), "has 1 variations, but is filled with 0"),
        (declarer(weights='vdouble(float("nan"))'), "'h' of module 'declarer' was filled with a weight that is NaN"),
    ],
)
def test_a_mistake_is_named_and_leaves_the_older_file(cmsrun, tmp_path, modules, message):
    (tmp_path / "out.json").write_text("older")
    result = cmsrun(jobs.job(modules, threads=1), expect=None)
    assert result.returncode > 0 and message in result.stderr
    assert [path.read_text() for path in tmp_path.glob("out*")] == ["older"]


def test_a_job_with_nowhere_to_write_is_refused(cmsrun):
    result = cmsrun(jobs.job(declarer(), name=None), expect=None)
    assert result.returncode > 0 and "has no file to go to" in result.stderr


def test_an_interrupted_job_says_so_in_its_file(cmsrun, tmp_path, name):
    modules = declarer(when='string("never, but interrupt")')
    result = cmsrun(jobs.job(modules, name, events=10**9, threads=1), expect=None)
    assert result.returncode > 0 and not (tmp_path / name).exists()
    assert histograms.read(tmp_path / f"{name}.incomplete").is_incomplete


def test_they_share_the_file_with_roots_own_objects(cmsrun, tmp_path):
    name = jobs.usable("out.root")
    booker = 'process.booker = cms.EDAnalyzer("TestBooker", fault=cms.string("close"))\n'
    booker += "process.bookerPath = cms.Path(process.booker)\n"
    cmsrun(jobs.job(declarer(names='vstring("/booker/ours")'), name, extra=booker))
    found = histograms.read(tmp_path / name).histograms
    assert found.pop("booker/ours").entries == 400 and found

    result = cmsrun(jobs.job(declarer(names=f'vstring("/{min(found)}")'), name, extra=booker), expect=None)
    assert result.returncode > 0 and "clashes with an object" in result.stderr and "Beginning the job" in result.stderr
