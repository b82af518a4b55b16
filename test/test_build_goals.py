"""What each command has built."""

import pytest

from septum.build import goals
from septum.build.plan import Plan
from septum.build.project import Project
from septum.build.settings import Settings
from septum.workspace import IS_BUNDLE, ROOT, Workspace


@pytest.mark.skipif(IS_BUNDLE, reason="a bundle cannot build")
def test_a_run_waits_for_every_plugin_but_not_for_the_programs_that_work_on_files():
    workspace = Workspace(ROOT)
    plan = Plan(Project(workspace), Settings.load(workspace))
    for_run, for_jobs = (set(plan.wanted_builds({goal})) for goal in (goals.RUNNING, goals.JOBS))
    left_out = {product.name for product, _ in for_jobs - for_run}
    assert for_run < for_jobs
    assert left_out - {"septumMergeRoot"} == {"edmDumpEventContent", "edmProvDump", "septumTallyEvents"}
    assert goals.is_met(goals.RUNNING, {goals.JOBS}) and not goals.is_met(goals.JOBS, {goals.RUNNING})
