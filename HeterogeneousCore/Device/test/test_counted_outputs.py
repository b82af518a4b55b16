"""putCounted. The random jobs of test_device_modules.py mix it with all other modules."""

import os

import pytest
from device_jobs import CHECKED, PLAIN, SEVERAL, Chain, statistics

SIZES = [0, 1, 2, 5, 9]
PATIENT = "batchDeadlineMs = cms.untracked.double(100000)"


@pytest.mark.parametrize("env", [PLAIN, CHECKED, SEVERAL])
@pytest.mark.parametrize("batch", [None, 16])
def test_counted_rows_reach_host_modules_and_device_modules_with_other_batches(cmsrun, env, batch):
    chain = Chain(SIZES, events=40).step("a", "pairs", "items", batch).step("f", "odd", "a").step("b", "pairs", "a", 7)
    chain.step("c", "merge", "b", None, "items").show("a").show("c").check(cmsrun, env)


def test_the_synchronous_mode_fills_counted_rows_too(cmsrun):
    chain = Chain(SIZES, events=20).step("a", "pairs", "items", 8).show("a")
    chain.also("process.ROCmService.synchronous = cms.untracked.bool(True)").check(cmsrun, CHECKED)


def test_nothing_is_downloaded_if_no_host_module_reads_the_rows(cmsrun):
    chain = Chain(SIZES, events=70, threads=1).step("a", "pairs", "items", 70).step("b", "analyze", "a", 70)
    counts = chain.also(f"process.a.{PATIENT}").check(cmsrun, CHECKED)["device 0"]
    # The uploads are the items and the events' numbers, and no offsets.
    assert (counts["calls"], counts["uploads"], counts["downloads"]) == (2, 2, 0)


@pytest.mark.parametrize("env", [PLAIN, CHECKED])
def test_the_counts_of_a_large_batch_add_up(cmsrun, env):
    chain = Chain([0, 3, 1, 2, 0, 0, 4], events=4999, run=5000).step("a", "pairs", "items", 4500).show("a")
    chain.also(f"process.a.{PATIENT}").check(cmsrun, env)


@pytest.mark.parametrize("env", [CHECKED, SEVERAL])
@pytest.mark.parametrize("action", ["copy", "select", "heads", "map"])
def test_counted_rows_that_the_host_has_not_seen_can_be_regrouped_and_shortened(cmsrun, env, action):
    chain = Chain(SIZES, events=60).step("a", "pairs", "items", 16).step("b", action, "a", 16).step("f", "odd", "b")
    chain.step("c", action, "b", 11).step("d", action, "c").show("d").check(cmsrun, env)


@pytest.mark.parametrize(("counts", "batch"), [([1, 20000], 60), ([300, 301], 2)])
def test_a_part_of_a_counted_table_takes_neither_more_room_than_the_whole_nor_always_as_much(cmsrun, counts, batch):
    chain = Chain([1], events=64, threads=1).step("a", "counted", "items", 64).step("b", "copy", "a", batch)
    chain.also(f"process.a.bytes = cms.vuint64({counts})").also(f"process.a.{PATIENT}")
    assert statistics(cmsrun(chain.config(), env=CHECKED).stderr)["device 0's memory"]["bytes"] < 8 * 2**20


def test_the_filling_kernel_is_launched_by_one_of_the_jobs_threads(cmsrun):
    chain = Chain([1], events=8, threads=1, streams=4).step("a", "countedAfterNap", "items")
    assert cmsrun(chain.config(), env=CHECKED).stdout == 8 * "filled meanwhile 0\n"


def test_the_wait_for_the_counts_is_left_to_the_completion_service(cmsrun):
    chain = Chain([6], events=8, threads=1).step("a", "pairs", "items")
    assert chain.check(cmsrun, CHECKED)["device 0"]["waits"] >= 8


@pytest.mark.parametrize("env", [PLAIN, CHECKED])
def test_counted_rows_are_stored(cmsrun, tmp_path, env):
    pytest.importorskip("pyarrow")
    chain = (
        Chain(SIZES, events=20)
        .step("a", "pairs", "items", 8)
        .also("""
process.out = cms.OutputModule("PoolOutputModule", fileName=cms.untracked.string("pairs.parquet"),
                               outputCommands=cms.untracked.vstring("drop *", "keep *_a_*_*"))
process.end = cms.EndPath(process.out)""")
    )
    cmsrun(chain.config(), env=env)
    stored = cmsrun("""
        process = cms.Process("READ")
        process.source = cms.Source("PoolSource", fileNames=cms.untracked.vstring("pairs.parquet"))
        process.show1 = cms.EDAnalyzer("devtest::Print", src=cms.InputTag("a"))
        process.p = cms.Path(process.show1)
    """)
    assert sorted(stored.stdout.splitlines()) == chain.show("a").expected()


@pytest.mark.parametrize("env", [PLAIN, CHECKED])
def test_the_default_batch_is_small_if_the_counted_rows_are_many(cmsrun, env):
    chain = (
        Chain([1], events=300, threads=1)
        .step("a", "counted", "items", 1)
        .also("""
del process.a.batchSize
process.a.bytes = cms.vuint64(12000)
process.a.batchDeadlineMs = cms.untracked.double(100000)
process.source.numberEventsInRun = 300
process.maxEvents.input = 600
process.add_(cms.Service("Timing"))""")
    )
    lines = cmsrun(chain.config(), env=env).stderr.splitlines()
    sizes = [int(line.split()[1]) for line in lines if line.startswith("TimeBatch>")]
    # The second run begins only when the first has ended, and with it all its batches.
    assert sum(sizes) == 600 and sorted(sizes)[-2] < 256


@pytest.mark.parametrize("env", [PLAIN, CHECKED])
@pytest.mark.parametrize(
    ("action", "count", "message"),
    [
        ("counted", 2**31, "at most 2147483647 rows"),
        ("counted", [2**30, 2**30 + 1], "at most 2147483647 rows"),  # in 32 bits, the sum is 1
        ("counted", 10**6, "Module 'a' wants"),
        ("countedTwice", 1, "An Output<Item> is put twice"),
        ("countedHugeBlock", 1, "Launch 2 of this call is refused"),
        ("countedAfterFault", 1, "DeviceFault"),
    ],
)
def test_a_failure_between_counting_and_filling_names_the_module(cmsrun, env, action, count, message):
    if "Fault" in action and os.environ.get("SEPTUM_BACKEND") == "rocm":
        pytest.skip("AMD's runtime aborts instead")
    chain = Chain([3]).step("a", action, "items", 4).also(f"process.a.bytes = cms.vuint64({count})")
    chain.also(f"process.a.{PATIENT}")
    chain.also("process.ROCmService.allocator = cms.untracked.PSet(deviceMiB=cms.untracked.uint32(8))")
    result = cmsrun(chain.config(), env=env, expect=None)
    assert result.returncode > 0
    assert message in result.stderr
    assert "'a'" in result.stderr
