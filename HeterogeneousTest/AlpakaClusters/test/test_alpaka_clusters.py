"""config/alpaka_clusters_cfg.py, whose last module compares each event with the host's flood fill."""

import os
import re
from pathlib import Path

import pytest

CONFIG = Path(__file__).parents[3] / "config" / "alpaka_clusters_cfg.py"
ON_CPU = {"SEPTUM_ACCELERATOR": "cpu"}
PLACES = {"serial": ON_CPU} if os.environ.get("SEPTUM_BACKEND", "cpu") == "cpu" else {"serial": ON_CPU, "gpu": {}}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(("events", "fewest", "most"), [(150, 0, 300), (8, 0, 1), (8, 4095, 4097), (2, 60000, 60000)])
def test_every_event_is_as_on_the_host(cmsrun, place, events, fewest, most):
    options = f"maxEvents={events} minHits={fewest} maxHits={most} eventsInRun=45 threads=3".split()
    pattern = r"clusters: (\d+) events, (\d+) hits, (\d+) selected clusters, all as on the host\n"
    found = re.fullmatch(pattern, cmsrun(CONFIG, *options, env=PLACES[place]).stdout)
    checked, hits, clusters = map(int, found.groups())
    assert checked == events and events * fewest <= hits <= events * most and clusters >= hits // 20
