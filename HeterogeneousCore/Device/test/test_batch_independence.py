"""What an event gets must not depend on the others in its batch."""

import pytest
from device_jobs import CHECKED, PLAIN, SEVERAL_CHECKED, Chain


@pytest.mark.parametrize("env", [PLAIN, CHECKED, SEVERAL_CHECKED])
@pytest.mark.parametrize("source", ["reverse", "select"])
def test_a_job_that_goes_on_loses_only_the_events_that_lack_an_input(cmsrun, env, source):
    chain = Chain([5, 0, 9]).step("f", "judge", "items", 8).step("a", source, "items", 8).step("b", "map", "a", 16)
    chain.show("b").also("process.options.TryToContinue = ['ProductNotFound']")
    # The last two get a path of their own, so they also see the events for which `a` does not run.
    chain.also("process.q = cms.Path(process.b + process.show3)")
    del chain.path[-2:]
    chain.check(cmsrun, env)


@pytest.mark.parametrize("batch", [None, 2, 64])
def test_a_kernel_runs_for_its_events_even_if_none_has_rows(cmsrun, batch):
    Chain([0, 0, 0, 4]).step("a", "merge", "items", batch).show("a").check(cmsrun, CHECKED)
