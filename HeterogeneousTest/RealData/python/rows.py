"""What is compared with what, and the targets."""

import itertools
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from FWCore.Benchmark.script import Figure
from HeterogeneousTest.RealData.inputs import INTERLEAVED, LUMIS_OF_1, LUMIS_OF_3, LUMIS_OF_20, ONE_LUMI
from HeterogeneousTest.RealData.jobs import PEER, Cost, Job, Meter

PRODUCERS = ("device", "global", "stream")
_SMALL_LUMIS = {LUMIS_OF_20: "lumis of 20", LUMIS_OF_3: "lumis of 3", INTERLEAVED: "four lumis interleaved"}
_TOO_SHORT = "too few events to time"


class Rows:
    def __init__(self, meter: Meter, producers: Sequence[str], threads: int) -> None:
        self._meter, self._threads = meter, threads
        self._jobs = [Job(producer, threads) for producer in producers]
        self._host_jobs = [job for job in self._jobs if job.producer != "device"]

    def peer(self) -> Iterator[Figure]:
        for job in (job for job in self._jobs if job.producer == "device"):
            yield self._rate(f"device, {job.threads} threads, on {os.environ.get('SEPTUM_BACKEND')}", job)
            name = "device, against the hand-written loop"
            if obstacle := _obstacle_to_peer():
                yield Figure(name, None, "%", at_least=90, note=obstacle)
                return
            # More threads than cores hide the waits, and even out the last row groups.
            peers = [Job(PEER, factor * self._threads) for factor in (1, 2, 3)]
            best = max(peers, key=lambda peer: self._meter.cost(peer).events_a_second or 0)
            yield self._rate(f"The hand-written loop, at its best with {best.threads} threads", best)
            yield self._ratio(name, job, best, 90)

    def scaling(self) -> Iterator[Figure]:
        counts = [2**power for power in range((self._threads - 1).bit_length())] + [self._threads]
        for job in self._host_jobs:
            ladder = [replace(job, threads=count) for count in counts]
            for step in ladder:
                yield self._rate(f"{job.producer}, {step.threads} thread{'s' * (step.threads > 1)}", step)
            apart = replace(job, threads=1, copies=job.threads)
            yield self._ratio(f"{job.producer}, against {job.threads} one-thread jobs at once", job, apart, 85)
            name = f"{job.producer}, the worst thread count against a smaller one"
            costs = map(self._meter.cost, ladder)
            steps = [_ratio_of(name, more, fewer, 100) for fewer, more in itertools.combinations(costs, 2)]
            if steps:
                yield min(steps, key=lambda step: step.value or 0)

    def lumis(self) -> Iterator[Figure]:
        for job, (lumis, words) in itertools.product(self._jobs, _SMALL_LUMIS.items()):
            yield self._ratio(f"{job.producer}, {words}, against one lumi", replace(job, lumis=lumis), job, 80)

    def one(self) -> Iterator[Figure]:
        for job in self._jobs:
            name = f"{job.producer}, a `one` analyzer, against a histogram a stream"
            yield self._ratio(name, replace(job, analyzer="one"), job, None if job.producer == "stream" else 70)

    def services(self) -> Iterator[Figure]:
        for job in self._jobs:
            name = f"{job.producer}, random service and --report, against without"
            yield self._ratio(name, replace(job, has_services=True), job, 80)

    def output(self) -> Iterator[Figure]:
        for job in self._jobs:
            yield self._ratio(f"{job.producer}, writing 1%, against without", replace(job, has_output=True), job, 80)

    def crowded(self) -> Iterator[Figure]:
        for job in self._host_jobs:
            name = f"{job.producer}, lumis of 1 on 2 cores: CPU time, 32 threads against 2"
            jobs = (replace(job, threads=threads, lumis=LUMIS_OF_1, cores=2) for threads in (32, 2))
            many, few = (cost.cpu_seconds_an_event for cost in self._meter.costs_in_turns(*jobs))
            if many and few:
                yield Figure(name, many / few, "x", at_most=2, note=f"{many * 1e6:.3g} against {few * 1e6:.3g} us")
            else:
                yield Figure(name, None, "x", at_most=2, note=_TOO_SHORT)

    def instructions(self) -> Iterator[Figure]:
        command = ["septumBench", "-f", "framework", "--only", "instructions", "--json"]
        for figure in json.loads(subprocess.check_output(command))["figures"]:
            if figure["name"].startswith(("Instructions a module call", "Fixed instructions")):
                yield Figure(figure["name"], figure["value"], at_most=figure["atMost"], note=figure["note"])

    def _rate(self, name: str, job: Job) -> Figure:
        events, rate, _ = self._meter.cost(job)
        return Figure(name, rate and rate / 1e6, "M/s", note=f"over {events:,} events" if rate else _TOO_SHORT)

    def _ratio(self, name: str, job: Job, other: Job, target: float | None) -> Figure:
        return _ratio_of(name, *self._meter.costs_in_turns(job, other), target)


def _ratio_of(name: str, cost: Cost, other: Cost, target: float | None) -> Figure:
    rate, base = cost.events_a_second, other.events_a_second
    if not (rate and base):
        return Figure(name, None, "%", at_least=target, note=_TOO_SHORT)
    return Figure(name, 100 * rate / base, "%", None, target, f"{rate / 1e6:.3g} against {base / 1e6:.3g} M/s")


class Row(NamedTuple):
    measure: Callable[[Rows], Iterator[Figure]]
    files: Sequence[str] = (ONE_LUMI,)


ROWS = {
    "peer": Row(Rows.peer),
    "scaling": Row(Rows.scaling),
    "lumis": Row(Rows.lumis, (ONE_LUMI, *_SMALL_LUMIS)),
    "one": Row(Rows.one),
    "services": Row(Rows.services),
    "output": Row(Rows.output),
    "crowded": Row(Rows.crowded, (LUMIS_OF_1,)),
    "instructions": Row(Rows.instructions, ()),
}


def _obstacle_to_peer() -> str | None:
    if os.environ.get("SEPTUM_BACKEND") != "cuda":
        return "needs an NVIDIA GPU"
    # In a process of its own, so that this one holds no GPU while jobs are timed.
    probe = subprocess.run([sys.executable, "-Pc", "import cupy; cupy.zeros(1)"], capture_output=True, text=True)
    return None if probe.returncode == 0 else "needs CuPy: " + probe.stderr.strip().rpartition("\n")[2]
