import os

import pytest
from device_jobs import CHECKED, PLAIN, SEVERAL, Chain, statistics

MIB = 2**20
survives_faults = pytest.mark.skipif(os.environ.get("SEPTUM_BACKEND") == "rocm", reason="AMD's runtime aborts instead")


@pytest.mark.parametrize("batch", [None, 3])
def test_the_buffers_of_a_slow_kernel_that_nothing_consumes_live_until_it_ends(cmsrun, batch):
    chain = Chain([20, 30], events=12, streams=4).step("a", "map", "items", batch and 5).step("b", "audit", "a", batch)
    result = cmsrun(chain.config(), env=CHECKED)
    assert result.stdout == "audited 12\n"
    assert statistics(result.stderr)["device 0"]["downloads"] == 0


def test_a_block_is_not_reused_by_another_stream_until_the_first_is_done_with_it(cmsrun):
    chain = Chain([0], events=1).also('process.probe = cms.EDAnalyzer("devtest::ProbeAllocator")')
    chain.path.append("probe")
    assert cmsrun(chain.config(), env=CHECKED).stdout.splitlines() == [
        "device other fresh",
        "device same reused",
        "device later reused",
        "pinned other fresh",
        "pinned same fresh",
        "pinned later reused",
    ]


@pytest.mark.parametrize("env", [CHECKED, SEVERAL])
def test_all_streams_wait_for_constants_which_are_uploaded_once_for_each_device_and_interval(cmsrun, env):
    chain = Chain([9], events=160, streams=8).step("a", "calibrate", "items").step("b", "calibrate", "a").show("b")
    uploads = [counts["uploads"] for counts in chain.check(cmsrun, env).values() if "uploads" in counts]
    constants, intervals = 2, 2
    assert sum(uploads) == 160 + constants * intervals * len(uploads)


def hungry(sizes, cap):
    chain = Chain([5], events=6, threads=1).step("glutton", "allocate", "items")
    chain.also(f"process.glutton.bytes = cms.vuint64({sizes})")
    return chain.also(f"process.ROCmService.allocator = cms.untracked.PSet({cap})").config()


@pytest.mark.parametrize("env", [PLAIN, CHECKED])
def test_when_memory_runs_out_the_cache_is_released_and_the_request_retried(cmsrun, env):
    log = cmsrun(hungry([4 * MIB, 2 * MIB], "deviceMiB=cms.untracked.uint32(5)"), env=env).stderr
    memory = statistics(log)["device 0's memory"]
    assert memory["releases"] == 5
    assert 4 * MIB < memory["bytes"] <= 5 * MIB


@pytest.mark.parametrize(
    ("size", "cap", "cause"),
    [
        (6 * MIB, "deviceMiB=cms.untracked.uint32(5)", "ROCmService.allocator.deviceMiB allows 5242880"),
        (2**46, "", "the driver has too little left"),
        (2**64 - 1, "", "the driver has too little left"),
    ],
)
def test_when_that_does_not_help_the_error_has_the_module_and_the_size(cmsrun, size, cap, cause):
    log = cmsrun(hungry([size, 100], cap), env=CHECKED, expect=8001).stderr
    assert f"Module 'glutton' wants {size} bytes of device 0's memory" in log
    assert cause in log


def test_pinned_memory_has_a_cap_too(cmsrun):
    chain = Chain([100000], events=1).step("a", "copy", "items")
    chain.also("process.ROCmService.allocator = cms.untracked.PSet(pinnedMiB=cms.untracked.uint32(1))")
    assert "bytes of pinned memory" in cmsrun(chain.config(), env=CHECKED, expect=8001).stderr


def faulty(batch, is_consumed=True):
    chain = (
        Chain([5], threads=4, streams=8).step("before", "map", "items", batch).step("culprit", "fault", "before", batch)
    )
    chain.step("after", "copy", "culprit", batch)
    return chain.show("after") if is_consumed else chain


@survives_faults
@pytest.mark.parametrize(("batch", "is_consumed"), [(None, True), (4, True), (4, False)])
def test_a_kernel_fault_wakes_all_waiters_and_one_error_lists_the_modules_in_flight(cmsrun, batch, is_consumed):
    result = cmsrun(faulty(batch, is_consumed).config(), env=CHECKED, expect=8001)
    [report] = [line for line in result.stderr.splitlines() if "Device 0 has failed with hipError" in line]
    assert "'before', 'culprit'" in report.partition("Modules with work in flight: ")[2]
    assert "DeviceFault" in result.stderr
    assert "synchronous=cms.untracked.bool(True)" in result.stderr
    assert result.stdout == ""


@survives_faults
@pytest.mark.parametrize("env", [PLAIN, CHECKED])
def test_the_synchronous_mode_names_the_module_that_faults(cmsrun, env):
    chain = faulty(4).also("process.ROCmService.synchronous = cms.untracked.bool(True)")
    log = cmsrun(chain.config(), env=env, expect=8001).stderr
    assert "in launch 2 of module 'culprit'." in log
    assert "in flight" not in log


def test_the_synchronous_mode_gives_the_same_results(cmsrun):
    chain = Chain([5, 0, 9]).step("a", "calibrate", "items", 8).step("f", "judge", "a", 5).step("b", "select", "a")
    chain.show("b").also("process.ROCmService.synchronous = cms.untracked.bool(True)").check(cmsrun, SEVERAL)


def test_a_job_can_go_on_after_a_module_has_thrown_with_work_queued(cmsrun):
    chain = (
        Chain([5], events=20)
        .step("a", "throw", "items")
        .show("a")
        .also("process.options.TryToContinue = ['Deliberate']")
    )
    lines = cmsrun(chain.config(), env=CHECKED).stdout.splitlines()
    assert sorted(int(line.split()[1]) for line in lines) == list(range(1, 20, 2))


@pytest.mark.parametrize("env", [PLAIN, CHECKED])
@pytest.mark.parametrize("batch", [None, 4])
def test_collections_of_any_size_around_a_block_give_the_same_result(cmsrun, env, batch):
    sizes = [0, 1, 15, 16, 17, 255, 256, 257, 2047, 2048, 2049, 4095, 4096, 4097]
    chain = Chain(sizes, events=len(sizes)).step("a", "map", "items", batch).step("b", "select", "a", batch)
    chain.step("c", "heads", "a", batch).show("a").show("b").show("c").check(cmsrun, env)
