"""config/clusters_cfg.py, whose last module compares each event with the host's flood fill."""

import re
from pathlib import Path

import pytest

from septum.testing.fixtures import CHECKING_ON_CPU

CONFIG = Path(__file__).parents[3] / "config" / "clusters_cfg.py"
# Four runs in three intervals of the gains; some events have no hits.
SMALL = ["maxEvents=150", "eventsInRun=45", "minHits=0", "maxHits=300"]


def totals(job):
    found = re.fullmatch(
        r"clusters: (\d+) events, (\d+) hits, (\d+) selected clusters, all as on the host\n", job.stdout
    )
    return tuple(map(int, found.groups()))


def changed(cmsrun, change, **how):
    return cmsrun(f"{CONFIG.read_text()}\n{change}\n", *SMALL, **how)


def test_results_depend_on_neither_batches_nor_threads_nor_devices(cmsrun):
    events, hits, clusters = expected = totals(cmsrun(CONFIG, *SMALL))
    assert events == 150 and hits / 10 < clusters < hits / 2
    for settings, env in [
        ("batchSize=1", {}),
        ("batchSize=1 threads=4", CHECKING_ON_CPU | {"SEPTUM_CPU_DEVICES": "2"}),
        ("batchSize=7 threads=3", CHECKING_ON_CPU),
        ("batchSize=1000 batchDeadlineMs=100000 threads=2", {}),
        ("batchDeadlineMs=0 threads=8", {"SEPTUM_CPU_WARP_SIZE": "64"}),
        ("batchSize=10 threads=4", {"SEPTUM_CPU_DEVICES": "3"}),
        ("batchSize=10 batchDeadlineMs=0.2 threads=4", CHECKING_ON_CPU | {"SEPTUM_CPU_DEVICES": "3"}),
    ]:
        assert totals(cmsrun(CONFIG, *SMALL, *settings.split(), env=env)) == expected, (settings, env)


@pytest.mark.parametrize("env", [{}, CHECKING_ON_CPU | {"SEPTUM_CPU_DEVICES": "2"}])
def test_each_module_may_batch_differently_behind_a_filter(cmsrun, env):
    change = """
process.hits.batchSize, process.clusters.batchSize, process.selected.batchSize = 16, 5, 11
process.even = cms.EDFilter("ModuloEventIDFilter", modulo=cms.uint32(3), offset=cms.uint32(0))
process.path.insert(2, process.even)
"""
    assert totals(changed(cmsrun, change, env=env, options=["-n", "3"]))[0] == 50


@pytest.mark.parametrize(("fewest", "most"), [(0, 0), (0, 1), (255, 257), (4095, 4097), (60000, 60000)])
def test_events_around_the_sizes_of_a_block_and_of_shared_memory(cmsrun, fewest, most):
    count = 2 if most > 5000 else 12
    job = cmsrun(
        CONFIG, f"maxEvents={count}", f"minHits={fewest}", f"maxHits={most}", "batchSize=5", env=CHECKING_ON_CPU
    )
    events, hits, _ = totals(job)
    assert events == count and count * fewest <= hits <= count * most


def test_a_difference_from_the_host_ends_the_job(cmsrun):
    error = changed(cmsrun, "process.selected.maxSize = 3", expect=65).stderr
    assert re.search(r"The device found \d+ clusters and the host \d+", error)


def test_an_impossible_number_of_hits_is_refused(cmsrun):
    assert "must be in order" in cmsrun(CONFIG, "minHits=3", "maxHits=2", expect=8009).stderr
