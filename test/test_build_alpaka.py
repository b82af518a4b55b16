"""What ALPAKA_BACKENDS makes, judged by the plan. Nothing is compiled."""

import pytest

from septum import first_use
from septum.build import driver, goals, inference
from septum.build.plan import Plan
from septum.build.project import Project
from septum.build.settings import Settings
from septum.errors import SeptumError
from septum.testing import catalogue
from septum.testing.fixtures import write_files
from septum.workspace import BACKENDS, IS_BUNDLE, ROOT, Workspace

pytestmark = pytest.mark.skipif(IS_BUNDLE, reason="a bundle cannot build")

EXPORT = '<export><lib name="1"/></export>'
ALL = '<flags ALPAKA_BACKENDS="1"/>'
ON_CPU = Settings({"backends": ["cpu"]}, [])


@pytest.fixture
def area(tmp_path):
    return lambda files: Workspace.open(str(write_files(tmp_path, files)))


def words(plan, ending):
    (step,) = (step for target, step in plan.steps.items() if target.endswith(ending))
    return [word.rpartition("/")[2] for command in step.commands for word in command]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("1", {"ABSerialSync": ["host"], "ABCudaAsync": ["cuda"], "ABROCmAsync": ["cpu", "rocm"]}),
        ("serial cuda tbb", {"ABSerialSync": ["host"], "ABCudaAsync": ["cuda"]}),
        ("!serial !rocm", {"ABCudaAsync": ["cuda"]}),
    ],
)
def test_a_package_has_its_own_library_and_one_for_each_chosen_back_end(area, value, expected):
    files = {"BuildFile.xml": f'<flags ALPAKA_BACKENDS="{value}"/>', "src/a.cc": "", "src/alpaka/b.dev.cc": ""}
    project = Project(area({f"A/B/{name}": text for name, text in files.items()}))
    assert {each.name: project.needs(each).variants(BACKENDS) for each in project.products} == {
        "AB": ["host"]
    } | expected
    assert ("tbb" in value) == any("tbb" in warning for warning in project.warnings)


def test_a_wrong_back_end_is_refused_and_a_folder_without_the_flag_is_reported(area):
    (warning,) = Project(area({"A/B/BuildFile.xml": "", "A/B/src/alpaka/b.cc": ""})).warnings
    assert "src/alpaka/ is not built" in warning
    with pytest.raises(SeptumError, match="BuildFile.xml:1: ALPAKA_BACKENDS takes 0, 1, any of serial, .*not 'gpu'"):
        Project(area({"A/B/BuildFile.xml": '<flags ALPAKA_BACKENDS="gpu"/>'}))


def test_each_back_end_compiles_with_its_macros_and_links_its_own_libraries(area):
    files = {
        "A/Lib/BuildFile.xml": ALL + EXPORT,
        "A/Lib/src/a.cc": "",
        "A/Lib/src/alpaka/b.dev.cc": "",
        "A/Middle/BuildFile.xml": '<use name="A/Lib"/>',
        "A/User/plugins/BuildFile.xml": f"""<use name="A/Middle"/><library file="*.cc" name="Plain"/>
            <library file="alpaka/*.cc" name="P">{ALL}<flags SEPTUM_EMULATE_GPU="1"/></library>""",
        "A/User/plugins/plain.cc": "",
        "A/User/plugins/alpaka/host.cc": "",
        "A/User/plugins/alpaka/kernel.dev.cc": "",
    }
    plan = Plan(Project(area(files)), ON_CPU)

    def macros(ending):
        return {word.removeprefix("-DALPAKA_") for word in words(plan, ending) if word.startswith("-DALPAKA_")}

    def libraries(ending):
        return [word for word in words(plan, ending) if word.startswith(("libALib", "libHeterogeneousCoreHIP"))]

    on_gpu = {"ACC_GPU_HIP_ENABLED", "ACC_GPU_HIP_ONLY_MODE"}
    assert macros("plain.cc.o") == macros("/a.cc.o") == set()
    assert macros("PSerialSync/alpaka/host.cc.o") == {"ACC_CPU_B_SEQ_T_SEQ_ENABLED"}
    assert macros("PROCmAsync/alpaka/host.cc.o") == on_gpu | {"HOST_ONLY"}
    assert macros("PROCmAsync/alpaka/kernel.dev.cc.o") == on_gpu
    assert "septum.hiprewrite" in words(plan, "PROCmAsync/alpaka/kernel.dev.cc.o")
    assert "septum.hiprewrite" not in words(plan, "PSerialSync/alpaka/kernel.dev.cc.o")
    assert libraries("pluginPlain.so") == ["libALib.so"]
    assert libraries("host/lib/pluginPSerialSync.so") == ["libALibSerialSync.so", "libALib.so"]
    assert set(libraries("cpu/lib/pluginPROCmAsync.so")) == {
        "libALibROCmAsync-cpu.so",
        "libALib.so",
        "libHeterogeneousCoreHIPRuntime-cpu.so",
    }
    wanted = {product.name for product, _ in plan.wanted_builds({goals.RUNNING})}
    assert wanted == {"ALib", "ALibSerialSync", "Plain", "PSerialSync", "PROCmAsync"}


def test_a_test_runs_for_each_back_end_or_for_the_gpu_that_it_uses(area):
    tests = f'<test name="all" command="true">{ALL}</test>'
    tests += "".join(f'<test name="{gpu}" command="true"><use name="{gpu}"/></test>' for gpu in ("cuda", "rocm"))
    workspace = area({"A/B/test/BuildFile.xml": tests})
    found = {test.name.split("/")[-1]: (test.alpaka_backend, *test.variants) for test in catalogue.declared(workspace)}
    assert found == {
        "allSerialSync": ("SerialSync", "host"),
        "allCudaAsync": ("CudaAsync", "cuda"),
        "allROCmAsync": ("ROCmAsync", "rocm"),
        "cuda": ("", "cuda"),
        "rocm": ("", "rocm"),
    }
    assert not Project(workspace).warnings


def test_nothing_portable_is_built_for_a_job_or_an_area_that_does_not_use_it(area, monkeypatch):
    plan = Plan(Project(Workspace(ROOT)), ON_CPU)
    monkeypatch.setattr(plan.project.workspace, "top", ROOT / "where-nothing-is-built")
    assert not any(product.alpaka for product, _ in plan.wanted_builds({goals.RUNNING, goals.FOR_AREAS}))
    assert any(product.alpaka for product, _ in plan.wanted_builds({goals.PORTABLE}))
    for text, is_portable in (("", False), (ALL, True), ('<use name="DataFormats/Portable"/>', True)):
        workspace = area({"A/B/plugins/BuildFile.xml": '<use name="A/C"/>', "A/B/plugins/a.cc": ""})
        area({"A/C/BuildFile.xml": text, "A/C/src/alpaka/a.cc": ""})
        assert driver.uses_alpaka(workspace, ON_CPU) == is_portable


@pytest.mark.parametrize(
    ("text", "no_build", "builds"),
    [
        ("", "", False),
        ('process.a = cms.EDProducer("alpaka_serial_sync::X"); process.p = cms.Path(process.a)', "", True),
        ('process.a = cms.EDProducer("X@alpaka"); process.p = cms.Path(process.a)', "", True),
        ('process.a = cms.EDProducer("X@alpaka"); process.p = cms.Path(process.a)', "1", False),
        ('process.load("HeterogeneousCore.AlpakaCore.later_cfi")', "", True),
    ],
)
def test_a_job_has_the_portable_packages_built_when_it_turns_out_to_use_them(cmsrun, tmp_path, text, no_build, builds):
    job = f"""import FWCore.ParameterSet.Config as cms
from septum import first_use
first_use._PORTABLE_PLUGIN = "NotBuilt"
first_use._build = lambda goal: print("building", goal)
process = cms.Process("A")
process.load("Configuration.StandardSequences.Accelerators_cff")
process.source = cms.Source("EmptySource")
process.maxEvents.input = 0
{text}"""
    (tmp_path / "hidden.py").write_text(job)
    result = cmsrun("from hidden import process", env={first_use.NO_BUILD: no_build}, expect=None)
    assert (result.stdout == "building portable\n") == ("could not be built" in result.stderr) == builds


def test_all_that_a_bundle_or_a_wheel_looks_for_is_built():
    plan = Plan(Project(Workspace(ROOT)), ON_CPU)
    assert plan.wanted_builds({goals.EVERYTHING, *inference.GOALS}) == plan.builds


def test_0_makes_an_ordinary_target(area):
    targets = f'{ALL}<library file="a.cc" name="A"><flags ALPAKA_BACKENDS="0"/></library>'
    project = Project(area({"A/B/plugins/BuildFile.xml": targets, "A/B/plugins/a.cc": ""}))
    assert [(each.name, each.alpaka) for each in project.products] == [("A", "")]


@pytest.mark.parametrize(
    ("flag", "backends", "expected"),
    [
        (ALL, ["cpu", "cuda"], {"native": ["cuda"]}),
        (ALL, ["cpu"], {"other": ["host"]}),
        ("", ["cuda"], {"other": ["host"]}),
    ],
)
def test_a_portable_package_has_the_tool_cuda_where_that_back_end_is_built(area, flag, backends, expected):
    programs = '<iftool name="cuda"><use name="cuda"/><bin file="native.cu"/><else/><bin file="other.cc"/></iftool>'
    files = {"BuildFile.xml": flag, "src/alpaka/a.cc": "", "bin/BuildFile.xml": programs}
    files |= {"bin/native.cu": "", "bin/other.cc": ""}
    project = Project(area({f"A/B/{name}": text for name, text in files.items()}), Settings({"backends": backends}, []))
    found = {each.name: project.needs(each).variants(BACKENDS) for each in project.products if each.folder == "bin"}
    assert found == expected
