"""Packages written as CMSSW's users write them build and run with no edit."""

import re
import shutil
from pathlib import Path

import pytest
from test_loading import copy_sources

from septum.build import tools
from septum.testing.fixtures import run_checked
from septum.workspace import BUILD, IS_BUNDLE, ROOT

pytestmark = pytest.mark.skipif(IS_BUNDLE, reason="a bundle cannot compile")


def has_root():
    return tools.find("root") is not None


@pytest.fixture(scope="module")
def area(tmp_path_factory):
    top = copy_sources(Path(__file__).with_name("users_area"), tmp_path_factory.mktemp("users") / "CMSSW_5_3_32")
    if not has_root():
        shutil.rmtree(top / "src/Demo/OpenData")
    run_checked([ROOT / "septum", "--area", top, "build"], top, None, 0)
    return top


def test_data_formats_helpers_and_conditions(launcher, area):
    job = launcher("--area", area, "run", "-n", 2, area / "src/Demo/Reco/test/reco_cfg.py")
    assert sorted(job.stdout.splitlines()) == [
        "event 1: jet 10 10 10, last matched 1, weight 7, selected 0",
        "event 2: jet 30 30 30, last matched 0, weight 7, selected 1",
        "event 3: jet 60 60 60, last matched 0, weight 7, selected 1",
        "produced 3",
    ]
    assert "counting particles" in job.stderr


def test_classes_with_a_dictionary_come_back_even_from_a_job_that_lacks_them(launcher, cmsrun, area, tmp_path):
    if not has_root():
        pytest.skip("ROOT is not installed")
    first = (area / "src/Demo/Reco/test/reco_cfg.py").read_text()
    reading = 'process.source = cms.Source("PoolSource", fileNames=cms.untracked.vstring("{}.root"))\n'
    writing = 'process.out = cms.OutputModule("PoolOutputModule", fileName=cms.untracked.string("{}.root"))\n'
    writing += "process.write = cms.EndPath(process.out)\n"
    made = launcher("--area", area, "run", "-c", first + writing.format("first"))
    assert "cannot be stored" not in made.stderr
    cmsrun('process = cms.Process("COPY")\n' + reading.format("first") + writing.format("copy"))
    third = first + reading.format("copy") + 'process.setName_("THIRD"); del process.particles\n'
    assert launcher("--area", area, "run", "-c", third).stdout.splitlines() == made.stdout.splitlines()[:3]

    macro = 'gSystem->Exit(TClass::GetClass("demo::Jet")->HasDictionary() ? 0 : 1)'
    launcher("--area", area, "exec", "root", "-l", "-b", "-q", "-e", macro)


def test_an_open_data_analyzer(launcher, area, tmp_path):
    if not has_root():
        pytest.skip("ROOT is not installed")
    uproot = pytest.importorskip("uproot")
    config = area / "src/Demo/OpenData/python/opendata_cfg.py"
    job = launcher("--area", area, "run", config, "maxEvents=3", "isData=True", "outputFile=out.root")
    assert job.stdout.splitlines() == ["good ranges 2", "produced 3", "mean 16.6667 in 3 events"]
    assert "number of particles 3" in job.stderr and "never shown" not in job.stderr
    assert job.stderr.count("An exception of category 'ProductNotFound'") == 3
    with uproot.open(tmp_path / "out_numEvent3.root") as file:
        assert (file["demo/all"].values().sum(), file["demo/leading"].values().sum()) == (6, 3)
        assert file["demo/trees/Events/pt"].array().tolist() == [[10], [10, 20], [10, 20, 30]]


def compile_text(tmp_path, text, *options, expect=0):
    (tmp_path / "unit.cc").write_text(text)
    compiler = [tools.host_toolchain().cxx, "-std=c++20", f"-I{ROOT}", f"-I{ROOT / BUILD}/include"]
    return run_checked([*compiler, *options, "unit.cc"], tmp_path, None, expect)


def includes(*headers):
    return "".join(f'#include "{package}/interface/{name}.h"\n' for package, name in (h.split(":") for h in headers))


def test_the_headers_of_every_plugin_bring_no_heavy_library(tmp_path):
    names = ("Event", "MakerMacros", "ESHandle", "EDAnalyzer", "global/EDProducer", "one/OutputModule")
    others = ("FWCore/MessageLogger:MessageLogger", "FWCore/ServiceRegistry:Service", "DataFormats/Common:ValueMap")
    headers = compile_text(tmp_path, includes(*(f"FWCore/Framework:{name}" for name in names), *others), "-M").stdout
    assert "FWCore/Framework/interface/Modules.h" in headers
    heavy = r"/(?:tbb|boost|pybind11|ROOT|hip)/\S+|/(?:Python\.h|Rtypes\.h|regex|filesystem|thread|future|ranges)\s"
    assert re.findall(heavy, headers) == []


def test_what_is_left_out_says_so(tmp_path):
    text = includes("DataFormats/Common:DetSetVector", "FWCore/Framework:Event", "FWCore/Framework:one/EDAnalyzer")
    text += """
        struct Old : edm::one::EDAnalyzer<edm::WatchProcessBlock> {
          Old() { consumesMany<int>(); }
          void read(edm::Event const& event, std::vector<edm::Handle<int>>& handles) { event.getManyByType(handles); }
        };
        auto cast(edm::RefToBase<int> base) { return base.castTo<edm::Ref<std::vector<int>>>(); }
    """
    errors = compile_text(tmp_path, text, "-fsyntax-only", expect=1).stderr
    for subject in ("This CMSSW header", "This ability", "consumesMany", "getManyByType", "castTo"):
        assert re.search(f"(warning|assertion failed): {subject} is not supported", errors)
