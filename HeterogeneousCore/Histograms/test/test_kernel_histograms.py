"""Histograms that kernels fill. These run from a bundle too."""

import os
import sys
from pathlib import Path

import pytest

pytest.importorskip("numpy")
sys.path.append(str(Path(__file__).parents[3] / "FWCore/Histograms/test"))

import histogram_jobs as jobs

from septum import histograms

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


def test_each_data_set_has_its_own(run):
    contents = run(FILLERS, events=300, extra=jobs.data_sets(["data", "signal"]))
    for label in FILLERS:
        jobs.check(contents, f"data/{label}", [*range(1, 101), *range(201, 301)])
        jobs.check(contents, f"signal/{label}", range(101, 201))


def test_a_wrong_number_of_varied_weights_fails_the_job(cmsrun, tmp_path):
    result = cmsrun(jobs.job({"filler": ("BatchedKernel", {"lacksWeight": "bool(True)"})}), expect=None)
    assert result.returncode > 0 and "'varied' of module 'filler' has 2 variations" in result.stderr
    assert not (tmp_path / "out.json").exists()
