"""What each command has built."""

import pytest

from septum.build import goals
from septum.build.plan import Plan
from septum.build.project import Project
from septum.build.settings import Settings
from septum.testing.fixtures import write_files
from septum.workspace import IS_BUNDLE, ROOT, Workspace


@pytest.mark.skipif(IS_BUNDLE, reason="a bundle cannot build")
def test_a_run_waits_for_every_plugin_but_not_for_the_programs_that_inspect_and_merge():
    workspace = Workspace(ROOT)
    plan = Plan(Project(workspace), Settings.load(workspace))
    for_run, for_jobs = (set(plan.wanted_builds({goal, goals.PORTABLE})) for goal in (goals.RUNNING, goals.JOBS))
    left_out = {product.name for product, _ in for_jobs - for_run}
    assert for_run < for_jobs
    assert left_out >= {"edmDumpEventContent", "edmProvDump", "septumTallyEvents", "edmPluginHelp", "edmPluginDump"}
    others = {product.name for product, _ in for_jobs - for_run if product.kind != "program"}
    assert others == {"HeterogeneousCoreComparePlugins"} and "cmsRun" not in left_out
    assert goals.is_met(goals.RUNNING, {goals.JOBS}) and not goals.is_met(goals.JOBS, {goals.RUNNING})


def test_asking_for_the_benchmarks_builds_none(launcher, tmp_path):
    source = 'this does not compile\nSEPTUM_BENCHMARK(\n    "scale",\n    "multiplies a " "vector: -n " MORE, run);'
    write_files(tmp_path / "area", {"A/B/plugins/b.cc": source})
    listed = [line.split() for line in launcher("--area", "area", "bench", "--help").stdout.splitlines()]
    assert ["scale", "multiplies", "a", "vector"] in listed and "csrsort" in [line[0] for line in listed if line]
    assert not (tmp_path / "area/build").exists()
