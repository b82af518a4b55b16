"""Histograms that kernels fill. These run from a bundle too."""

import os
import re
import sys
from pathlib import Path

import pytest

pytest.importorskip("numpy")
sys.path.append(str(Path(__file__).parents[3] / "FWCore/Histograms/test"))

import histogram_jobs as jobs

from septum import histograms
from septum.testing.fixtures import CHECKING_ON_CPU

ALL = range(1, 401)
FILLERS = {"single": ("Kernel", {}), "batched": ("BatchedKernel", {})}


@pytest.fixture(params=[{}, {"SEPTUM_CPU_CHECK": "1"}, {"SEPTUM_CPU_DEVICES": "2"}], ids=["plain", "checking", "two"])
def run(request, cmsrun, tmp_path):
    if request.param and os.environ.get("SEPTUM_BACKEND", "cpu") != "cpu":
        pytest.skip("a mode of the CPU back end")

    def run_and_read(modules, **options):
        cmsrun(jobs.job(modules, **options), env=request.param)
        return histograms.read(tmp_path / "out.json")

    return run_and_read


def test_kernels_fill_the_bins_that_the_host_does(run):
    contents = run(FILLERS)
    for label in FILLERS:
        jobs.check(contents, label, ALL)


def test_no_fill_is_lost_when_many_threads_compete(run):
    jobs.check(run({"batched": FILLERS["batched"]}, events=40, rows=5000), "batched", range(1, 41), rows=5000)


def test_a_batch_that_is_launched_again_counts_once(run):
    modules = {label: (plugin, {"throwsEvery": "uint32(37)"}) for label, (plugin, _) in FILLERS.items()}
    contents = run(modules, rows=200, extra='process.options.IgnoreCompletely = ["Guilty"]\n')
    for label in modules:
        jobs.check(contents, label, ALL, rows=200)


def test_the_filling_kernel_of_a_counted_output_counts_in_a_job_that_may_repeat_batches(run):
    extra = """
process.options.IgnoreCompletely = ["Guilty"]
process.counted = cms.EDProducer("histtest::CountedFiller")
process.path = cms.Path(process.samples + process.counted)
"""
    assert run({}, extra=extra).histograms["counted/late"].entries == jobs.expected(ALL)["plain"][0].sum()


def test_a_batch_on_the_modules_own_stream_that_is_launched_again_counts_once(cmsrun, tmp_path):
    modules = {"own": ("OwnStream", {"throwsEvery": "uint32(37)"})}
    cmsrun(jobs.job(modules, extra='process.options.IgnoreCompletely = ["Guilty"]\n'), env=CHECKING_ON_CPU)
    assert histograms.read(tmp_path / "out.json").histograms["own/own"].entries == len(ALL)


def capped(mebibytes, extra=""):
    extra += f"""
process.ROCmService = cms.Service("ROCmService", statistics=cms.untracked.bool(True),
                                  allocator=cms.untracked.PSet(deviceMiB=cms.untracked.uint32({mebibytes})))
"""
    modules = {f"filler{index}": ("BatchedKernel", {"batchSize": "uint32(4)"}) for index in range(2)}
    return jobs.job(modules, threads=1, extra=extra)


def test_the_cap_on_a_devices_memory_counts_histograms(cmsrun, tmp_path):
    log = cmsrun(capped(1), env=CHECKING_ON_CPU, expect=8001).stderr
    assert "DeviceOutOfMemory" in log and "ROCmService.allocator.deviceMiB allows 1048576" in log
    assert re.search(r"The histogram '\S+' of module 'filler\d' needs it", log)
    assert not (tmp_path / "out.json").exists()


def test_what_batches_hold_back_comes_from_the_cache_and_returns_to_it(cmsrun, tmp_path):
    log = cmsrun(capped(0, 'process.options.IgnoreCompletely = ["Guilty"]'), env=CHECKING_ON_CPU).stderr
    jobs.check(histograms.read(tmp_path / "out.json"), "filler1", ALL)
    allocations, reuses = map(int, re.search(r"device 0's memory: .* (\d+) allocations, (\d+) reuses", log).groups())
    batches, filled = 2 * len(ALL) // 4, 5
    assert allocations + reuses > batches * filled and reuses > allocations


def test_each_data_set_has_its_own(run):
    contents = run(FILLERS, events=300, extra=jobs.data_sets(["data", "signal"]))
    for label in FILLERS:
        jobs.check(contents, f"data/{label}", [*range(1, 101), *range(201, 301)])
        jobs.check(contents, f"signal/{label}", range(101, 201))


def test_a_wrong_number_of_varied_weights_fails_the_job(cmsrun, tmp_path):
    result = cmsrun(jobs.job({"filler": ("BatchedKernel", {"lacksWeight": "bool(True)"})}), expect=None)
    assert result.returncode > 0 and "'varied' of module 'filler' has 2 variations" in result.stderr
    assert not (tmp_path / "out.json").exists()
