"""The CPU back end's options, and its behaviour as a whole process."""

import os
import re
import signal

import pytest

from septum.testing.fixtures import run_checked

pytestmark = pytest.mark.skipif(os.environ.get("SEPTUM_BACKEND", "cpu") != "cpu", reason="tests the cpu back end")


@pytest.fixture
def scenario(tmp_path):
    def run(name, expect=0, **options):
        environment = {"SEPTUM_CPU_WARP_SIZE": "", "SEPTUM_CPU_DEVICES": "", "SEPTUM_CPU_CHECK": "", **options}
        return run_checked(["hipCpuScenarios", name], tmp_path, environment, expect)

    return run


@pytest.mark.parametrize("program", ["testHIPRuntime", "testHIPLanguage", "testHIPCub", "testHIPCubRarer"])
def test_the_conformance_suite_passes_with_warps_of_64(program, tmp_path):
    assert "All tests passed" in run_checked([program], tmp_path, {"SEPTUM_CPU_WARP_SIZE": "64"}, 0).stdout


@pytest.mark.parametrize(("setting", "size"), [("", 32), ("32", 32), ("64", 64)])
def test_kernels_print_and_see_the_chosen_warp_size(scenario, setting, size):
    lines = scenario("greet", SEPTUM_CPU_WARP_SIZE=setting).stdout.splitlines()
    assert sorted(lines) == ["hipSuccess", f"thread 0 of a warp of {size}", f"thread 1 of a warp of {size}"]


@pytest.mark.parametrize("variable", ["SEPTUM_CPU_WARP_SIZE", "SEPTUM_CPU_DEVICES", "SEPTUM_CPU_CHECK"])
@pytest.mark.parametrize("setting", ["48", "-1", "3x"])
def test_a_wrong_option_is_named_and_leaves_no_device(scenario, variable, setting):
    result = scenario("greet", expect=100, **{variable: setting})
    assert result.stdout == "hipErrorNoDevice\n"
    assert f"{variable} is '{setting}', but must be" in result.stderr


def test_the_checking_mode_exposes_each_missing_wait_and_passes_its_remedy(scenario):
    lines = scenario("mistakes", SEPTUM_CPU_CHECK="1").stdout.splitlines()
    assert len(lines) == 6 and all(line.endswith(": -1 7") for line in lines), lines


@pytest.mark.parametrize("program", ["testHIPRuntime", "testHIPLanguage", "testHIPCub"])
def test_the_conformance_suite_passes_in_the_checking_mode(program, tmp_path):
    assert "All tests passed" in run_checked([program], tmp_path, {"SEPTUM_CPU_CHECK": "1"}, 0).stdout


def test_a_mask_that_names_absent_lanes_fails_only_in_the_checking_mode(scenario):
    scenario("wide-mask")
    scenario("exact-mask", SEPTUM_CPU_CHECK="1")
    message = scenario("wide-mask", expect=-signal.SIGABRT, SEPTUM_CPU_CHECK="1").stderr
    assert re.search(r"cpuScenarios.hip.cc:\d+: the mask is 0xff, but the lanes that call are 0xf\n", message)


@pytest.mark.parametrize("how", ["width", "sync-width", "down", "xor", "mask", "tile"])
def test_what_assumes_64_lanes_fails_with_warps_of_32(scenario, how):
    scenario(f"lanes-{how}", SEPTUM_CPU_WARP_SIZE="64")
    message = scenario(f"lanes-{how}", expect=-signal.SIGABRT).stderr
    assert "needs a width of 64 lanes, and warpSize is 32" in message and "SEPTUM_CPU_WARP_SIZE=64" in message


def test_a_width_is_a_power_of_two_but_a_source_may_lie_outside_it(scenario):
    scenario("lanes-outside")
    message = scenario("lanes-odd-width", expect=-signal.SIGABRT, SEPTUM_CPU_WARP_SIZE="64").stderr
    assert re.search(r"assumeWideWarps:\d+: a shuffle needs a width of 24 lanes", message)


def test_launches_that_amd_refuses_fail_only_in_the_checking_mode(scenario):
    assert scenario("bounds").stdout == "hipSuccess\nhipSuccess\n"
    checked = scenario("bounds", SEPTUM_CPU_CHECK="1")
    assert checked.stdout == "hipSuccess\nhipErrorLaunchFailure\n"
    assert "65 threads exceeds its kernel's __launch_bounds__(64)" in checked.stderr
    assert scenario("huge-grid", SEPTUM_CPU_CHECK="1").stdout == "hipErrorInvalidConfiguration\n"


def test_there_may_be_several_devices_and_a_reset_frees_their_memory(scenario):
    assert scenario("second-device", SEPTUM_CPU_DEVICES="2").stdout == "hipSuccess\n1 hipErrorInvalidValue\n"
    assert scenario("second-device").stdout.startswith("hipErrorInvalidDevice\n")


def test_the_device_has_only_the_cores_that_the_process_may_use(scenario):
    assert scenario("cores", SLURM_CPUS_PER_TASK="1").stdout == "1\n"


def test_a_grid_uses_all_threads_of_the_launching_arena(scenario):
    assert scenario("wide-arena").stdout == "4\n"


@pytest.mark.parametrize("threads", [1, 3])
def test_a_large_grid_uses_the_threads_of_its_job_and_no_more(cmsrun, threads):
    job = cmsrun(f"""
process = cms.Process("TEST")
process.source = cms.Source("EmptySource")
process.maxEvents.input = 2
process.options = cms.untracked.PSet(
    numberOfThreads=cms.untracked.uint32({threads}),
    numberOfStreams=cms.untracked.uint32(1),
    accelerators=cms.untracked.vstring("cpu"),
)
process.grid = cms.EDAnalyzer("hiptest::GridThreads", awaited=cms.int32({threads}))
process.path = cms.Path(process.grid)
""")
    # A stream's background thread may stand in for the one that launched the grid.
    assert len(re.findall(rf"^{threads} threads, [01] outside the pool$", job.stdout, re.MULTILINE)) == 2, job.stdout


def test_a_grid_ends_in_an_arena_whose_only_thread_waits_for_it(scenario):
    assert scenario("single-thread-arena").stdout == "1\n"  # Only the last block finds that all have begun.


def test_a_kernel_without_a_barrier_uses_no_fiber(scenario):
    assert scenario("no-fibers").stdout == "0\n"


def test_destroyed_handles_are_errors(scenario):
    assert scenario("stale-handles").stdout == "hipErrorInvalidHandle hipErrorInvalidHandle\n"


def test_kernels_may_be_launched_during_the_exit(scenario):
    assert scenario("greet-at-exit").stdout.count("thread 1") == 2


def test_a_running_kernel_neither_delays_nor_spoils_the_exit(scenario):
    for _ in range(10):
        assert scenario("exit-during-kernel", expect=3).stderr == ""


def test_a_failed_assertion_names_its_source(scenario):
    assert "cpuScenarios.hip.cc:" in scenario("assert", expect=-signal.SIGABRT).stderr


def test_a_grid_barrier_needs_a_cooperative_launch(scenario):
    assert "not launched cooperatively" in scenario("grid-sync", expect=-signal.SIGABRT).stderr
