"""Measures the cost of an event in a job, and checks the job's results."""

import dataclasses
import shlex
import shutil
import statistics
import sys
from pathlib import Path
from typing import NamedTuple

import pyarrow.parquet

from FWCore.Benchmark.script import BenchmarkError
from HeterogeneousTest.RealData import processes
from HeterogeneousTest.RealData.inputs import ONE_LUMI, Inputs
from HeterogeneousTest.RealData.processes import Run
from HeterogeneousTest.RealData.reference import BIN_WIDTH, Reference

PEER = "peer"
_SELECTED_SHARE = 0.01
_SHORTEST_SECONDS = 0.05  # less is lost in the noise of the start-up
_START_UP_LIMIT_SECONDS = 120


@dataclasses.dataclass(frozen=True)
class Job:
    producer: str  # device, global, stream, or PEER
    threads: int
    lumis: str = ONE_LUMI
    analyzer: str = "streams"
    has_services: bool = False
    has_output: bool = False
    copies: int = 1  # that run at once
    cores: int | None = None


class Cost(NamedTuple):
    """Without that of a one-event job. A figure is None if the job was too short to tell."""

    events: int
    events_a_second: float | None
    cpu_seconds_an_event: float | None


class Meter:
    def __init__(
        self, folder: Path, inputs: Inputs, reference: Reference, threads: int, seconds: float, rounds: int
    ) -> None:
        self._inputs, self._reference = inputs, reference
        self._threads, self._seconds, self._rounds = threads, seconds, rounds
        self._configuration = shutil.copyfile(Path(__file__).with_name("job_cfg.py"), folder / "job_cfg.py")
        self._report, self._output = folder / "report.json", folder / "skim.parquet"
        self._first_selected_bin = reference.first_bin_of_tail(_SELECTED_SHARE)
        self._costs: dict[Job, Cost] = {}
        self._events: dict[Job, int] = {}
        self._start_ups: dict[Job, tuple[float, float]] = {}

    def cost(self, job: Job) -> Cost:
        """Measured once, and remembered."""
        if job not in self._costs:
            start_up, runs = self._start_up(job)[0], [self._next_run(job)]
            # Short runs are repeated, since the start-up's noise weighs most on them.
            while len(runs) < self._rounds and sum(run.seconds - start_up for run in runs) < self._seconds / 3:
                runs.append(self._next_run(job))
            self._costs[job] = self._sum_up(job, runs)
        return self._costs[job]

    def costs_in_turns(self, job: Job, other: Job) -> tuple[Cost, Cost]:
        """A virtual machine's speed can change by a third within a minute, and that must reach both alike."""
        runs: dict[Job, list[Run]] = {job: [], other: []}
        for turn in range(self._rounds):
            for each in (job, other) if turn % 2 == 0 else (other, job):
                runs[each].append(self._next_run(each))
        return self._sum_up(job, runs[job]), self._sum_up(other, runs[other])

    def _next_run(self, job: Job) -> Run:
        start_up = self._start_up(job)[0]
        if job in self._events:
            return self._run_to_end(job, self._events[job], start_up + 10 * self._seconds)
        self._events[job], run = self._first_run(job, start_up)
        return run

    def _sum_up(self, job: Job, runs: list[Run]) -> Cost:
        start_up, start_up_cpu = self._start_up(job)
        events = self._events[job]
        seconds, cpu_seconds = _medians(runs)
        seconds, cpu_seconds, total = seconds - start_up, cpu_seconds - start_up_cpu, events * job.copies
        copies = f"{job.copies} x " if job.copies > 1 else ""
        times = f"{start_up:.2f} + {' '.join(f'{run.seconds - start_up:.2f}' for run in runs)} s"
        print(f"{times}, {cpu_seconds:.1f} s of CPU: {copies}{shlex.join(self._command(job, events))}", file=sys.stderr)
        if min(seconds, cpu_seconds) < _SHORTEST_SECONDS:
            return Cost(total, None, None)
        return Cost(total, total / seconds, cpu_seconds / total)

    def _start_up(self, job: Job) -> tuple[float, float]:
        """The wall and CPU time of a one-event job. Jobs that differ only in their lumis share it."""
        alike = dataclasses.replace(job, lumis=ONE_LUMI, threads=0 if job.producer == PEER else job.threads)
        if alike not in self._start_ups:
            runs = [self._run_to_end(job, 1, _START_UP_LIMIT_SECONDS) for _ in range(self._rounds)]
            self._start_ups[alike] = _medians(runs)
        return self._start_ups[alike]

    def _first_run(self, job: Job, start_up: float) -> tuple[int, Run]:
        """Finds a number of events that the job ends in time. A run that had to be stopped only gives an estimate."""
        events = self._inputs.events(job.lumis)
        if job.cores is None:
            events = max(1, events * min(job.threads, self._threads) // self._threads)
        while (run := self._run(job, events, start_up + self._seconds)).was_stopped:
            if events == 1:
                raise BenchmarkError(f"this does not end: {shlex.join(self._command(job, events))}")
            events = max(1, min(map(sum, run.histograms), default=events // 2) // 2)
        return events, run

    def _run_to_end(self, job: Job, events: int, limit: float) -> Run:
        run = self._run(job, events, limit)
        if run.was_stopped:
            raise BenchmarkError(f"this took over {limit:.0f} s: {shlex.join(self._command(job, events))}")
        return run

    def _run(self, job: Job, events: int, limit: float) -> Run:
        command = self._command(job, events)
        self._output.unlink(missing_ok=True)
        run = processes.run(command, job.copies, job.cores, limit)
        for histogram in [] if run.was_stopped else run.histograms:
            if fault := self._fault_in(job, events, histogram):
                raise BenchmarkError(f"{fault}: {shlex.join(command)}")
        return run

    def _fault_in(self, job: Job, events: int, histogram: list[int]) -> str | None:
        if job.has_output:
            written = pyarrow.parquet.read_metadata(self._output).num_rows
            selected = sum(histogram[self._first_selected_bin :])
            if written != selected:
                return f"the output has {written} events, not {selected}"
        return self._reference.fault_in(histogram, events, "global" if job.producer == "stream" else job.producer)

    def _command(self, job: Job, events: int) -> list[str]:
        file = self._inputs.file(job.lumis)
        if job.producer == PEER:
            return [sys.executable, "-Pm", "HeterogeneousTest.RealData.peer", str(file), str(job.threads), str(events)]
        options = ["--report", str(self._report)] if job.has_services else []
        given = {"input": file, "producer": job.producer, "analyzer": job.analyzer}
        given |= {"threads": str(job.threads), "events": str(events)}
        if job.has_services:
            given["seed"] = "1"
        if job.has_output:
            given |= {"output": self._output, "minPt": str((self._first_selected_bin - 1) * BIN_WIDTH)}
        return ["cmsRun", *options, str(self._configuration), *(f"{name}={value}" for name, value in given.items())]


def _medians(runs: list[Run]) -> tuple[float, float]:
    return statistics.median(run.seconds for run in runs), statistics.median(run.cpu_seconds for run in runs)
