import json
import os
import shutil

import numpy as np
import pytest
from inference_jobs import EVENTS, LONGEST, classes, in_context, job, make_events, module, pooled, score

from FWCore.Benchmark.script import run_timed
from septum.build import inference
from septum.testing.fixtures import run_checked
from septum.workspace import ROOT

pyarrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")

COLUMNS = make_events()
JETS = [np.stack(pair, axis=1) for pair in zip(COLUMNS["Jet_pt"], COLUMNS["Jet_eta"], strict=True)]
ROWS = np.concatenate(JETS)
COUNTS = [len(jets) for jets in JETS]
MODULES = {
    **{name: module(name) for name in ("score", "column", "single", "seven", "channel")},
    "classifier": module("classifier", "label,a,,c"),
    "zipped": module("zipped", ",a,b,c"),
    "saturated": module("saturated", inputs="pt", more="mask=cms.string('padding')"),
    "equal": module("score", inputs="source:MET_pt,flag"),
    "doubles": module("doubles", "pt,eta"),
    "integers": module("integers", "id,tracks", "id,tracks"),
    "met": module("score", inputs="pt,phi", src="source:MET"),
    "numbers": module("score", inputs="source:MET_pt,source:MET/phi", src=""),
    "repeated": module("score", inputs="pt,source:MET_pt"),
    "chained": module("score", inputs="score/y,eta"),
    "years": module("years", inputs="source:year", src="", more="example=cms.untracked.vdouble(2017)"),
    "free": module("free", "a,b,c,x,y,z"),
    "padded": module("free", "a,b,c,,,", more="length=cms.uint32(200)"),
    **{name: module(name, "a,b,c") for name in ("fixed", "turned", "inverted", "unmasked", "additive", "zeros")},
    "three": module("three", "a,b,c", more="truncate=cms.bool(True)"),
    "square": module("square", more="columnsFirst=cms.bool(False), truncate=cms.bool(True)"),
}
CONFIGURATION, OTHER_CMS, FILE_OPEN = 8009, 8001, 8020


def run_all(folder, where, *command, more=""):
    config = where / "all_cfg.py"
    config.write_text("import FWCore.ParameterSet.Config as cms\n" + job(folder, MODULES, more))
    log = run_checked([*command, config], where, None, 0).stderr
    return parquet.read_table(where / "out.parquet"), log


@pytest.fixture(scope="module")
def usual(folder, tmp_path_factory):
    return run_all(folder, tmp_path_factory.mktemp("usual"), "cmsRun")


@pytest.fixture(scope="module")
def result(usual):
    """A module's columns side by side, with a row for each row of its table."""

    def rows(label, *names, counts=COUNTS):
        lists = [usual[0][f"{label}_{name}"].combine_chunks() for name in names]
        assert all(each.value_lengths().to_pylist() == counts for each in lists)
        return np.stack([each.flatten().to_numpy() for each in lists], axis=1)

    return rows


def near(expected):
    return pytest.approx(np.asarray(expected), abs=2e-5, nan_ok=True)


ONE_EACH = [1] * EVENTS


@pytest.mark.parametrize("label", ["score", "column", "single", "seven", "channel"])
def test_each_jet_gets_its_score_whatever_the_models_first_dimension_and_output_shape(result, label):
    assert result(label, "y")[:, 0] == near(score(ROWS))


def test_several_outputs_are_named_in_order_and_keep_their_types(usual, result):
    assert result("classifier", "a", "c") == near(classes(ROWS)[:, [0, 2]])
    assert result("classifier", "label").dtype == "int64"
    assert (result("classifier", "label")[:, 0] == classes(ROWS).argmax(axis=1)).all()
    assert sum(name.startswith("classifier") for name in usual[0].column_names) == 3


def test_the_probabilities_of_scikit_learn_are_read_from_its_maps_beside_labels_of_text(result):
    assert result("zipped", "a", "b", "c") == near(classes(ROWS))


def test_equal_rows_each_get_their_score(result):
    rows = np.stack([np.repeat(COLUMNS["MET_pt"], COUNTS), np.concatenate(COLUMNS["Jet_flag"])], axis=1)
    assert result("equal", "y")[:, 0] == near(score(rows))


def test_a_mask_whose_meaning_no_trial_shows_gets_the_one_that_is_given(result):
    assert result("saturated", "y", counts=ONE_EACH)[:, 0] == near([-jets[:, 0].clip(max=0).sum() for jets in JETS])


def test_a_later_file_may_have_wider_types(folder, cmsrun, tmp_path):
    for name, fraction, whole in (("narrow", "float32", "uint8"), ("wide", "float64", "int32")):
        columns = {"Jet_pt": [np.array([0.5, 1], fraction)], "Jet_tracks": [np.array([3, len(name)], whole)]}
        parquet.write_table(pyarrow.table(columns), tmp_path / f"{name}.parquet")
    more = "process.source.fileNames = ['narrow.parquet', 'wide.parquet']\n"
    cmsrun(job(folder, {"m": module("score", inputs="pt,tracks")}, more))
    scores = parquet.read_table(tmp_path / "out.parquet")["m_y"].to_pylist()
    assert scores == near(score([[[0.5, 3], [1, 6]], [[0.5, 3], [1, 4]]]))


def test_a_variation_reaches_the_tags_among_the_inputs(folder, cmsrun, tmp_path):
    modules = {
        "m": module("score"),
        "n": module("score", inputs="pt,m/y"),
        "k": module("score", inputs="pt,source:MET_pt"),
    }
    more = f"""from FWCore.ParameterSet.Variations import vary
process.flipped = {module("doubles", "pt,eta")}
vary(process, up={{"source:Jet": "flipped", "source:MET_pt": "source:MET_phi"}})"""
    cmsrun(job(folder, modules, more))
    table = parquet.read_table(tmp_path / "out.parquet")
    for label, second in (("nUp", score(-ROWS)), ("kUp", np.repeat(COLUMNS["MET_phi"], COUNTS))):
        found = table[f"{label}_y"].combine_chunks().flatten().to_numpy()
        assert found == near(score(np.stack([-ROWS[:, 0], second], axis=1)))


def test_doubles_and_integers_reach_such_a_model_exactly(result):
    assert (result("doubles", "pt", "eta") == -ROWS).all()
    expected = [np.concatenate(COLUMNS[name]).astype("int64") for name in ("Jet_id", "Jet_tracks")]
    assert (result("integers", "id", "tracks") == -np.stack(expected, axis=1)).all()


def test_numbers_of_events_make_one_row_each_or_are_repeated_for_each_jet(result):
    expected = score(np.stack([COLUMNS["MET_pt"], COLUMNS["MET_phi"]], axis=1))
    for label in ("met", "numbers"):
        assert result(label, "y", counts=ONE_EACH)[:, 0] == near(expected)
    rows = np.stack([ROWS[:, 0], np.repeat(COLUMNS["MET_pt"], COUNTS)], axis=1)
    assert result("repeated", "y")[:, 0] == near(score(rows))
    assert (result("years", "y", counts=ONE_EACH)[:, 0] == 2 ** (COLUMNS["year"] - 2016)).all()


def test_a_model_takes_the_scores_of_another(result):
    assert result("chained", "y")[:, 0] == near(score(np.stack([score(ROWS), ROWS[:, 1]], axis=1)))


@pytest.mark.parametrize("label", ["free", "padded", "fixed", "turned"])
def test_a_model_of_lists_sees_the_objects_of_one_event(result, label):
    assert result(label, "a", "b", "c") == near(np.concatenate([in_context(jets) for jets in JETS]))


@pytest.mark.parametrize("label", ["free_event", "inverted", "unmasked", "additive", "zeros"])
def test_a_model_of_lists_gives_a_row_for_each_event_even_an_empty_one(result, label):
    names = "xyz" if label == "free_event" else "abc"
    assert result(label, *names, counts=ONE_EACH) == near([pooled(jets) for jets in JETS])


def test_objects_that_are_cut_off_are_not_seen_and_get_nan(result):
    def cut(function, length, *width):
        parts = ((function(jets[:length]), np.full((len(jets[length:]), *width), np.nan)) for jets in JETS)
        return np.concatenate([part for pair in parts for part in pair])

    assert result("three", "a", "b", "c") == near(cut(in_context, 3, 3))
    assert result("square", "y")[:, 0] == near(cut(score, 2))


def test_each_module_says_where_it_runs_and_how_it_has_understood_lists(usual):
    lines = {line.split("'")[1]: line for line in usual[1].splitlines() if line.startswith("ONNXProducer '")}
    assert lines.keys() == MODULES.keys()
    assert lines["score"].endswith("score.onnx on the CPU") or os.environ.get("SEPTUM_BACKEND", "cpu") != "cpu"
    assert (
        "[events, 9 objects, 2 columns] and a mask of the padding, and gives a row for each event" in lines["inverted"]
    )
    assert "[events, 2 columns, objects] and a mask of the objects, and gives a row for each object" in lines["turned"]


def test_a_job_on_a_gpu_that_onnx_runtime_cannot_use_says_so_and_takes_the_cpu(folder, cmsrun):
    if os.path.exists("/dev/kfd"):
        pytest.skip("ONNX Runtime may be able to use this machine's AMD GPU")
    pretend = "from septum import backends\nbackends.choose = lambda *_: backends.Choice('gpu-amd', ['none'], [])"
    log = cmsrun(job(folder, {"m": module("score")}, pretend)).stderr
    assert "on the CPU, since the installed ONNX Runtime was not built for rocm" in log


def test_the_memory_that_a_model_needs_does_not_grow_with_the_batch(folder, tmp_path, monkeypatch):
    """Its layer takes 80 kB a row, or over 500 MB for these jets."""
    monkeypatch.chdir(tmp_path)

    def peak(size):
        more = f"batchSize=cms.untracked.uint32({size}), batchDeadlineMs=cms.untracked.double(1e5)"
        text = job(folder, {"m": module("wide", inputs="pt", more=more)})
        return run_timed(["cmsRun", "-c", f"import FWCore.ParameterSet.Config as cms\n{text}"]).mebibytes

    assert peak(EVENTS) < peak(100) + 150


def bits(table):
    lists = {name: table[name].combine_chunks() for name in table.column_names if name.split("_")[0] in MODULES}
    return {name: each.flatten().to_numpy().tobytes() for name, each in lists.items()}


@pytest.mark.parametrize(("threads", "size"), [(1, 1), (4, 7), (3, 1000)])
def test_no_bit_depends_on_threads_or_the_size_of_batches(folder, usual, tmp_path, threads, size):
    more = f"for each in process.producers.values(): each.batchSize = cms.untracked.uint32({size})"
    assert bits(run_all(folder, tmp_path, "cmsRun", "-n", threads, more=more)[0]) == bits(usual[0])


def test_no_bit_depends_on_which_other_events_a_filter_has_passed(folder, usual, tmp_path):
    more = """
process.third = cms.EDFilter("ModuloEventIDFilter", modulo=cms.uint32(3), offset=cms.uint32(1))
process.path.insert(0, process.third)
process.out.SelectEvents = cms.untracked.PSet(SelectEvents=cms.vstring("path"))"""
    assert bits(run_all(folder, tmp_path, "cmsRun", "-n", 2, more=more)[0]) == bits(usual[0][::3])


def test_no_bit_depends_on_shards(folder, usual, tmp_path):
    pytest.importorskip("distributed")
    submit = [ROOT / "septum", "--no-build", "submit", "--local", 2, "--shards", 3]
    assert bits(run_all(folder, tmp_path, *submit)[0]) == bits(usual[0])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (module("score", inputs="pt,eta,phi"), ["'x' (float [?, 2])", "(pt, eta, phi) give [rows, 3]"]),
        (module("score", "a,b"), ["'y' of shape [4]", "(a, b) need [4, 2]"]),
        (module("classifier"), ["'label' of shape [4] and 'y' of shape [4, 3]", "It needs 4 names"]),
        (module("classifier", "l,a,b,c", "pt"), ["failed on 'x' of shape [4, 1]", "trial"]),
        (module("fixed", "a,b,c", "pt"), ["(float [?, 9, 2])", "[events, objects, 1] or [events, 1, objects]"]),
        (module("fixed", more="length=cms.uint32(5)"), ["'length' is 5", "9 objects"]),
        (module("free", more="truncate=cms.bool(True)"), ["'truncate' needs a 'length'"]),
        (module("score", more="length=cms.uint32(5)"), ["are for models of lists"]),
        (module("square"), ["Set columnsFirst"]),
        (module("global"), ["'extra' (float [?, 3])", "mask would be [?, ?]"]),
        (module("weighted"), ["do not show that 'bias' hides the padding"]),
        (module("charged", "a,b"), ["do not show that 'charge' hides"]),
        (module("apart", inputs="pt"), ["do not show that 'eta' hides"]),
        (module("saturated", inputs="pt"), ['set mask=cms.string("objects")']),
        (module("inverted", "a,b,c", more="example=cms.untracked.vdouble(50, 1)"), ["do not show that 'padding'"]),
        (module("fixed", more="mask=cms.string('mask')"), ["must be 'objects', 'padding' or 'additive'"]),
        (module("fixed", more="mask=cms.string('additive')"), ["'mask' (bool [?, 9]) cannot"]),
        (module("score", more="mask=cms.string('objects')"), ["takes only 'x'"]),
        (module("zipped", "label,a,b,c"), ["'label' holds text"]),
        (module("mixing", "a,b"), ["depends on the others"]),
        (module("random", "a,b"), ["other results each time"]),
        (module("reducing", "a,b"), ["'y' of shape [1, 2], but columns need [4, ...]"]),
        (module("years", inputs="year"), ["give a typical row as 'example'"]),
        (module("score", src=""), ["write 'source:pt'"]),
        (module("score", ""), ["at least one column"]),
    ],
    ids=lambda value: value[0][:30] if isinstance(value, list) else "",
)
def test_a_model_that_does_not_fit_is_refused_before_the_first_event(folder, cmsrun, text, words):
    log = cmsrun(job(folder, {"m": text}, reads=False), expect=CONFIGURATION).stderr
    assert [word for word in words if word not in log] == [] and "Begin processing" not in log


@pytest.mark.parametrize(
    ("text", "status", "message"),
    [
        (
            module("integers", "a,b", "tracks,pt"),
            CONFIGURATION,
            "'pt' holds fractions, but the model takes 'x' (int64",
        ),
        (
            module("score", inputs="pt,id"),
            OTHER_CMS,
            f"'id' has the value {COLUMNS['Jet_id'][0][0]}, which the type float",
        ),
        (module("bytes", inputs="tracks"), OTHER_CMS, "which the type int8_t cannot hold"),
        (module("score", inputs="pt,source:Muon_pt"), OTHER_CMS, "event: 2, but must have 0"),
        (module("three", "a,b,c"), OTHER_CMS, f"event: 3 has {LONGEST} objects, but the model takes 3"),
    ],
    ids=["fraction", "rounded", "overflow", "lengths", "long"],
)
def test_nothing_is_narrowed_or_cut_in_silence(folder, cmsrun, text, status, message):
    assert message in cmsrun(job(folder, {"m": text}), expect=status).stderr


def test_a_job_that_goes_on_after_errors_loses_only_the_events_that_are_too_long(folder, cmsrun, tmp_path):
    more = "process.maxEvents.input = 40\nprocess.options.TryToContinue = ['RuntimeError']\n"
    more += "process.out.SelectEvents = cms.untracked.PSet(SelectEvents=cms.vstring('path'))"
    cmsrun(job(folder, {"m": module("three", "a,b,c")}, more))
    kept = parquet.read_table(tmp_path / "out.parquet")["event"].to_pylist()
    assert kept == [number + 1 for number, count in enumerate(COUNTS[:40]) if count <= 3]


@pytest.mark.parametrize(
    ("name", "status", "message"),
    [
        ("absent", FILE_OPEN, "There is no model"),
        ("empty", FILE_OPEN, "it is empty"),
        ("folder", FILE_OPEN, "Is a directory"),
        ("cut", OTHER_CMS, "cannot load the model"),
        ("half", OTHER_CMS, "half precision"),
    ],
)
def test_a_model_that_cannot_be_read_is_named(folder, cmsrun, tmp_path, name, status, message):
    (tmp_path / "empty.onnx").touch()
    (tmp_path / "folder.onnx").mkdir()
    (tmp_path / "cut.onnx").write_bytes((folder / "score.onnx").read_bytes()[:200])
    shutil.copy(folder / "half.onnx", tmp_path)
    log = cmsrun(job(tmp_path, {"m": module(name)}, reads=False), expect=status).stderr
    assert message in log and (f"{name}.onnx" in log or name == "half")


def test_a_model_is_found_among_the_packages_and_its_scores_bind_to_a_cxx_table(folder, cmsrun):
    modules = {"m": module("score", "score"), "sum": "cms.EDAnalyzer('ScoreSum', src=cms.InputTag('m'))"}
    more = "del process.m.model\nprocess.m.model = cms.FileInPath('score.onnx')"
    printed = cmsrun(job(folder, modules, more), env={"CMSSW_SEARCH_PATH": str(folder)}).stdout
    assert float(printed.partition("sum of scores:")[2].split()[0]) == pytest.approx(score(ROWS).sum())


def test_an_output_never_replaces_the_model(folder, cmsrun, tmp_path):
    model = shutil.copy(folder / "score.onnx", tmp_path / "out.parquet")
    cmsrun(job(folder, {"m": module("score")}, "process.m.model = 'out.parquet'"), expect=CONFIGURATION)
    assert model.read_bytes() == (folder / "score.onnx").read_bytes()


def test_onnxruntime_answers_as_in_cmssw(folder, cmsrun):
    caller = "cms.EDAnalyzer('RuntimeCaller', model=cms.string(FOLDER + '/pair.onnx'))"
    lines = cmsrun(job(folder, {"m": caller}, reads=False)).stdout.splitlines()
    calls = dict(line.removeprefix("call ").partition(":")[::2] for line in lines if line.startswith("call "))
    answers = {
        "defaults": " 11 12; 2 4;",
        "batch": " 11 12 23 24; 2 4 6 8;",
        "shapes": " 2 4 6 8; 11 12 23 24;",
        "names": " shifted twice;",
        "shape": " -1 2;",
    }
    assert {name: calls[name] for name in answers} == answers
    errors = {
        "missing": "'x' (float [?, 2]) is not among those given",
        "length": "4 values, but the shape [1, 2] needs 2",
        "count": "1 names of inputs, but 2 arrays",
        "negative": "no free dimension",
        "misshapen": "'x' of shape [2, 1]",
        "fraction": "'n' has the value 0.5",
        "unknown": "Did you mean 'twice'?",
        "unknown shape": "no output 'none'",
    }
    assert [name for name, text in errors.items() if text not in calls[name]] == []
    assert all(calls[name].startswith(" RuntimeError ") for name in errors)
    assert calls["cuda"] == "" or (calls["cuda"].startswith(" RuntimeError ") and "cuda" in calls["cuda"])


def test_a_job_without_a_model_does_not_load_onnx_runtime(cmsrun):
    config = "process = cms.Process('TEST')\nprocess.source = cms.Source('EmptySource')\nprocess.maxEvents.input = 1\n"
    loaded = cmsrun(config, env={"LD_DEBUG": "files"}).stderr
    assert "libFWCoreFramework" in loaded and "onnxruntime" not in loaded and "Inference" not in loaded


@pytest.mark.usefixtures("folder")
def test_the_benchmark_finds_the_same_scores_on_both_sides(tmp_path):
    command = ["septumBench", "-f", "inference", "--events", 2000, "--rounds", 1, "--json"]
    printed = run_checked(command, tmp_path, {"SEPTUM_ONNX_PYTHON": inference.python_with_onnx()}, None).stdout
    assert [figure["name"] for figure in json.loads(printed)["figures"]][-1] == "Gain from batches"
