"""In the checking mode, a row outside its table or its event stops the job and names the module."""

import os
import signal

import pytest
from device_jobs import Chain

from septum.known_backends import LABEL_OF

BACKEND = os.environ.get("SEPTUM_BACKEND", "cpu")
# On a machine with a GPU too: a job that is free to choose then takes the CPU.
CHECKED = {"SEPTUM_CPU_CHECK": "1", "SEPTUM_CPU_DEVICES": "1", "SEPTUM_ACCELERATOR": ""}
SEVERAL_CHECKED = CHECKED | {"SEPTUM_CPU_DEVICES": "3"}
OF_ITEMS = "in this table or view of Item"

# In the order of Overstep. Each of the four events has three items.
MISTAKES = {
    "event": f"Row 3 is wanted, but there are 3 {OF_ITEMS}",
    "table": f"Row 12 is wanted, but there are 12 {OF_ITEMS}",
    "events": "Event 4 is wanted, but there are 4 in this call",
    "rows": "Row 12 is wanted, but there are 12 in this call",
    "slice": f"Row 3 is wanted, but there are 3 {OF_ITEMS}",
    "end": f"Row 3 is wanted, but there are 3 {OF_ITEMS}",
}


def culprit(chain, action, source, number):
    chain.step("culprit", action, source, 4).step("innocent", "copy", "items", 4).show("innocent")
    chain.also(f"process.culprit.bytes = cms.vuint64({number})")
    return chain.also("process.culprit.batchDeadlineMs = cms.untracked.double(100000)").config()


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_kernel_that_oversteps_is_named(cmsrun, mistake):
    job = culprit(Chain([3], events=4), "overstep", "items", list(MISTAKES).index(mistake))
    assert (
        f"in a kernel of module 'culprit': {MISTAKES[mistake]}."
        in cmsrun(job, env=CHECKED, expect=-signal.SIGABRT).stderr
    )


def test_a_selection_ends_at_its_size_and_not_at_its_capacity(cmsrun):
    # The items of event 2 are 2018, 2019 and 2022, and only the first is selected.
    chain = Chain([3, 0], events=2).step("a", "select", "items", 4)
    chain.also("process.a.batchDeadlineMs = cms.untracked.double(100000)")
    log = cmsrun(
        culprit(chain, "overstep", "a", list(MISTAKES).index("table")), env=CHECKED, expect=-signal.SIGABRT
    ).stderr
    assert f"Row 1 is wanted, but there is 1 {OF_ITEMS}." in log


def test_a_kernel_that_fills_more_than_was_counted_is_named(cmsrun):
    job = culprit(Chain([3], events=4), "countedTooFew", "items", 1)
    log = cmsrun(job, env=SEVERAL_CHECKED, expect=-signal.SIGABRT).stderr
    assert f"in a kernel of module 'culprit': Row 1 is wanted, but there is 1 {OF_ITEMS}." in log


@pytest.mark.parametrize("row", [3, -1])
def test_a_host_module_that_oversteps_is_named(cmsrun, row):
    chain = Chain([3], events=4).step("a", "copy", "items", 4)
    chain.also(f'process.culprit = cms.EDAnalyzer("devtest::ReadRow", src=cms.InputTag("a"), row=cms.int32({row}))')
    chain.path.append("culprit")
    result = cmsrun(chain.config(), env=CHECKED, expect=8001)
    assert f"Row {row} is wanted, but there are 3 {OF_ITEMS}." in result.stderr
    assert "IndexOutOfRange" in result.stderr and "'culprit'" in result.stderr
    assert result.stdout == ""


@pytest.mark.skipif(BACKEND == "cpu", reason="needs a GPU")
def test_a_job_that_must_use_a_gpu_is_refused(cmsrun):
    job = culprit(Chain([3], events=4), "overstep", "items", 0)
    result = cmsrun(job, env=CHECKED | {"SEPTUM_ACCELERATOR": LABEL_OF[BACKEND]}, expect=8035)
    assert "only the CPU has the checking mode" in result.stderr
    assert result.stdout == ""
