"""putCounted. The random jobs of test_device_modules.py mix it with all other modules."""

import os

import pytest
from device_jobs import CHECKED, PLAIN, SEVERAL, Chain

SIZES = [0, 1, 2, 5, 9]


@pytest.mark.parametrize("env", [PLAIN, CHECKED, SEVERAL])
@pytest.mark.parametrize("batch", [None, 16])
def test_counted_rows_reach_host_modules_and_device_modules_with_other_batches(cmsrun, env, batch):
    chain = Chain(SIZES, events=40).step("a", "pairs", "items", batch).step("f", "odd", "a").step("b", "pairs", "a", 7)
    chain.step("c", "merge", "b", None, "items").show("a").show("c").check(cmsrun, env)


def test_the_synchronous_mode_fills_counted_rows_too(cmsrun):
    chain = Chain(SIZES, events=20).step("a", "pairs", "items", 8).show("a")
    chain.also("process.ROCmService.synchronous = cms.untracked.bool(True)").check(cmsrun, CHECKED)


def test_only_the_counts_are_downloaded_if_no_host_module_reads_the_rows(cmsrun):
    chain = Chain([6], events=8, threads=1).step("a", "pairs", "items").step("b", "analyze", "a")
    counts = chain.check(cmsrun, CHECKED)
    assert counts["device 0"]["downloads"] == 8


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
    chain.also("process.ROCmService.allocator = cms.untracked.PSet(deviceMiB=cms.untracked.uint32(8))")
    result = cmsrun(chain.config(), env=env, expect=None)
    assert result.returncode > 0
    assert message in result.stderr
    assert "'a'" in result.stderr
