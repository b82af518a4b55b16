"""ONNX Runtime is installed, built against and shipped only for those who need it."""

import subprocess

import pytest

from septum import first_use
from septum.build import extras, goals, inference, request
from septum.build.plan import Plan, file_of
from septum.build.project import Project
from septum.build.settings import Settings
from septum.errors import SeptumError
from septum.testing.fixtures import write_files
from septum.workspace import BUILD, IS_BUNDLE, ROOT, Workspace

pytestmark = pytest.mark.skipif(IS_BUNDLE, reason="a bundle cannot build")

ON_CPU = Settings({"backends": ["cpu"]}, [])
USER = {"A/B/plugins/BuildFile.xml": '<use name="PhysicsTools/ONNXRuntime"/>', "A/B/plugins/b.cc": ""}
JOB = """
process = cms.Process("TEST")
process.source = cms.Source("EmptySource")
process.tagger = cms.EDProducer("ONNX" + "Producer")
process.path = cms.Path(process.tagger)
"""


@pytest.fixture
def area(tmp_path):
    return lambda files: Workspace.open(str(write_files(tmp_path / "area", files)))


def test_no_other_goal_includes_inference_until_it_has_been_built(monkeypatch):
    monkeypatch.setattr(extras, "can_provide", lambda packages: True)
    plan = Plan(Project(Workspace(ROOT)), ON_CPU)

    def built_for(*wanted):
        return {each.folder for each, _ in plan.wanted_builds(set(wanted)) if each.package.name == goals.INFERENCE}

    monkeypatch.setattr(plan, "_is_built", lambda product, variant: False)
    assert not built_for(goals.EVERYTHING, goals.JOBS, goals.RUNNING, goals.FOR_AREAS, goals.BENCHMARKS)
    assert built_for(goals.INFERENCE) == {"src", "plugins"}
    assert built_for(goals.tests_of(goals.INFERENCE)) == {"src", "plugins", "test"}
    assert not goals.is_met(goals.INFERENCE, {goals.EVERYTHING, goals.JOBS})
    monkeypatch.setattr(plan, "_is_built", lambda product, variant: True)
    assert built_for(goals.RUNNING) == {"src", "plugins"}


def test_an_area_asks_for_it_if_it_links_it_and_bundles_it_if_a_job_has_it(area):
    plain = area({"A/B/plugins/BuildFile.xml": ""})
    assert goals.INFERENCE not in request._wanted_of_installation(plain, {goals.RUNNING})
    assert not inference.is_used_by(plain)
    assert inference.is_used_by(area({"A/B/python/tagger_cfi.py": "cms.EDProducer('ONNXProducer')"}))
    assert goals.INFERENCE in request._wanted_of_installation(area(USER), {goals.RUNNING})


def test_an_area_with_its_own_onnx_runtime_builds_the_package_against_that(area):
    tool = '<tool name="onnxruntime"><client><environment name="INCLUDE" default="own"/></client></tool>'
    own = area(USER | {"tools/onnxruntime.xml": tool, "own/onnxruntime_cxx_api.h": ""})
    assert goals.INFERENCE not in request._wanted_of_installation(own, {goals.RUNNING})
    plan = Plan(Project(own), ON_CPU)
    builds = [each for each in plan.wanted_builds({goals.EVERYTHING}) if each[0].package.name == goals.INFERENCE]
    assert [file_of(*each).rpartition("/")[0] for each in builds] == [f"{BUILD}/host/lib"] * 2
    assert not any(tool.packages for each in builds for tool in plan.tools_of(*each).values())


def test_where_it_cannot_be_installed_it_is_left_out_and_its_users_are_told_why(area, monkeypatch):
    monkeypatch.setattr(extras, "can_provide", lambda packages: False)
    project = Project(area(USER))
    if project.toolbox.has(inference.TOOL):
        pytest.skip("the environment has ONNX Runtime")
    assert not project.packages[goals.INFERENCE].products
    assert ["left out, for want of the tool 'onnxruntime': put micromamba" in each for each in project.warnings] == [
        True
    ]


def test_the_first_job_with_the_plugin_builds_it_and_later_ones_do_not(tmp_path, monkeypatch):
    commands, index = [], {"host/lib/plugins.index": "plugin\tmodule\tONNXProducer\n"}

    def build(command, **_):
        commands.append(command[-2:])
        write_files(tmp_path, index if len(commands) > 1 else {})
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(subprocess, "run", build)
    monkeypatch.setenv("SEPTUM_BUILD_PATH", str(tmp_path))
    monkeypatch.delenv(first_use.NO_BUILD, raising=False)
    with pytest.raises(SeptumError, match="needs ONNX Runtime"):
        first_use.provide_plugin()
    first_use.provide_plugin()
    first_use.provide_plugin()
    assert commands == [["build", goals.INFERENCE]] * 2


def test_the_job_itself_tells_whether_it_is_needed_and_no_build_is_obeyed(cmsrun, tmp_path):
    variables = {"SEPTUM_BUILD_PATH": str(tmp_path), first_use.NO_BUILD: "1"}
    assert "run the job once without --no-build" in cmsrun(JOB, env=variables, expect=8009).stderr
