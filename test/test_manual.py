"""Builds and runs the manual's whole examples: the code blocks whose first line is a comment with a file's name.

Every line of a `text` block must be in the output of the configuration before it.
"""

import math
import re

import pytest

from HeterogeneousCore.Inference._model_files import write_models
from septum.build import inference, tools
from septum.build.toolbox import Toolbox
from septum.testing.fixtures import run_checked, write_files
from septum.workspace import IS_BUNDLE, ROOT, Workspace

pytestmark = pytest.mark.skipif(IS_BUNDLE, reason="a bundle cannot compile")

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.M | re.S)
FILE_NAME = re.compile(r"(?://|#|<!--) (Demo/\S+|\w+_cfg\.py)(?: -->)?\n")


def read_examples():
    files, outputs = {}, {}
    for page in sorted((ROOT / "docs").glob("*.md")):
        name = ""
        for language, text in BLOCK.findall(page.read_text("utf-8")):
            if language == "text" and name.endswith("_cfg.py"):
                outputs[name] = text.splitlines()
            name = match[1] if (match := FILE_NAME.match(text)) else ""
            if name:
                assert name not in files, f"two examples are called {name}"
                files[name] = text
    return files, outputs


FILES, OUTPUTS = read_examples()


def has_root():
    return tools.find("root") is not None


def has_onnx_runtime():
    return Toolbox(Workspace(ROOT)).has(inference.TOOL)


@pytest.fixture(scope="module")
def area(tmp_path_factory):
    files = {name: text for name, text in FILES.items() if has_root() or not name.startswith("Demo/Analysis/")}
    files = {name: text for name, text in files.items() if has_onnx_runtime() or not name.startswith("Demo/Inference/")}
    for name in files:
        if name.endswith("BuildFile.xml"):
            files[name] += '<flags CXXFLAGS="-O0 -g0 -Werror"/>\n'
    top = write_files(tmp_path_factory.mktemp("manual"), files)
    # Building for the examples' tests also builds the plugins.
    result = run_checked([ROOT / "septum", "--area", top, "--accelerator", "cpu", "test"], top, None, 0)
    tests = [name for name in files if "/test/test" in name]
    assert result.stdout.endswith(f"{len(tests)} passed, 0 failed\n") and "warning" not in result.stderr
    return top


@pytest.fixture
def run(launcher, area, tmp_path):
    def run_job(config):
        if "muons.root" in config.read_text():
            write_muons(tmp_path / "muons.root")
        if "jets.root" in config.read_text():
            write_jets(tmp_path / "jets.root")
        if "tagger.onnx" in config.read_text():
            write_tagger(tmp_path)
        job = launcher("--area", area, "--accelerator", "cpu", "--no-build", "run", config)
        return [line.rstrip() for line in (job.stdout + job.stderr).splitlines()]

    return run_job


def write_muons(path):
    if not has_root():
        pytest.skip("ROOT is not installed")
    awkward, uproot = pytest.importorskip("awkward"), pytest.importorskip("uproot")
    pt = awkward.values_astype([[25, 10], [30]], "float32")
    muons = awkward.zip({"pt": pt, "eta": awkward.zeros_like(pt), "charge": awkward.ones_like(pt, dtype="int32")})
    with uproot.recreate(path) as file:
        tree = file.mktree("Events", {"Muon": muons.type.content, "MET_pt": "float32"})
        tree.extend({"Muon": muons, "MET_pt": [0.0, 100.0]})


def write_jets(path):
    if not has_root():
        pytest.skip("ROOT is not installed")
    awkward, uproot = pytest.importorskip("awkward"), pytest.importorskip("uproot")
    pt = awkward.values_astype([[40], [], [60, 30]], "float32")
    jets = awkward.zip({"pt": pt, "eta": awkward.zeros_like(pt)})
    with uproot.recreate(path) as file:
        file.mktree("Events", {"Jet": jets.type.content}).extend({"Jet": jets})


def write_tagger(folder):
    if not has_onnx_runtime():
        pytest.skip("ONNX Runtime cannot be installed")
    graph = """(float[N,2] input) => (float[N,1] y) <float[2,1] w = {0.125, -1}, float[1] b = {-6.25}>
        { logit = Gemm(input, w, b)  y = Sigmoid(logit) }"""
    write_models(inference.python_with_onnx(), folder, {"tagger": graph})


@pytest.mark.parametrize("config", OUTPUTS)
def test_a_job_prints_what_the_manual_shows(run, area, config):
    printed = run(area / config)
    assert [line for line in OUTPUTS[config] if line not in printed] == []


def test_the_benchmark_runs_and_logs_its_own_command(launcher, area):
    bench = launcher("--area", area, "--no-build", "bench", "-f", "scale", "-n", 7, env={"SEPTUM_LAYER": "2"})
    assert "GB/s" in bench.stdout and "-f scale -n 7 --factor 2" in bench.stderr


def test_the_skim_keeps_the_muons_of_every_second_event(run, area, tmp_path):
    run(area / "skim_cfg.py")
    with pytest.importorskip("uproot").open(tmp_path / "skim.root") as file:
        assert file["Events"].arrays(["Muon_pt"]).Muon_pt.tolist() == [[30]]


def test_the_nanoaod_skim_has_the_new_collection(run, area, tmp_path):
    run(area / "nanoaod_cfg.py")
    with pytest.importorskip("uproot").open(tmp_path / "nano.root") as file:
        events = file["Events"].arrays(["nMuon", "nHardMuon", "HardMuon_pt"])
        assert ([*events.nMuon], [*events.nHardMuon], events.HardMuon_pt.tolist()) == ([2, 1], [1, 1], [[25], [30]])


def test_the_tagged_skim_has_the_scores_among_the_jets_columns(run, area, tmp_path):
    run(area / "tagger_cfg.py")
    with pytest.importorskip("uproot").open(tmp_path / "tagged.root") as file:
        (event,) = file["Events"].arrays(["nJet", "Jet_pt", "Jet_score"]).tolist()
    scores = [1 / (1 + math.exp(6.25 - pt / 8)) for pt in (60, 30)]
    assert event == {"nJet": 2, "Jet_pt": [60, 30], "Jet_score": pytest.approx(scores, rel=1e-5)}


def test_the_modules_that_have_no_job_in_the_manual_give_the_right_products(run, tmp_path):
    config = """
        import FWCore.ParameterSet.Config as cms

        process = cms.Process("REST")
        process.source = cms.Source("PoolSource", fileNames=cms.untracked.vstring("muons.root"))
        process.add_(cms.Service("RandomNumberGeneratorService", total=cms.PSet(initialSeed=cms.untracked.uint32(1))))
        process.hard = cms.EDProducer("HardMuons")
        process.score = cms.EDProducer("Scorer", src=cms.InputTag("source", "MET_pt"))
        process.hits = cms.EDProducer("ToyHitProducer")
        process.total = cms.EDProducer("TotalEnergy", src=cms.InputTag("hits"))
        process.path = cms.Path(process.hard + process.score + process.hits + process.total)
        process.out = cms.OutputModule("PoolOutputModule", fileName=cms.untracked.string("rest.root"))
        process.end = cms.EndPath(process.out)
    """
    run(write_files(tmp_path, {"rest_cfg.py": config}) / "rest_cfg.py")
    with pytest.importorskip("uproot").open(tmp_path / "rest.root") as file:
        events = file["Events"].arrays(["hard_pt", "score", "total_energy"])
    assert events.hard_pt.tolist() == [[25], [30]]
    assert events.score.tolist() == pytest.approx([0, math.tanh(1)])
    assert events.total_energy[:, 0].tolist() == pytest.approx([1, 2 + 3], rel=0.1)
