"""The program behind `septum bench -f python`. PythonBenchmark.cc has the defaults."""

import argparse
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from FWCore.Benchmark.script import BenchmarkError, Command, Figure, generated_input, main, run_timed, some_of
from septum.workspace import ROOT

_JOBS = ROOT / "HeterogeneousTest/PythonBenchmark/test"
FURTHER_MODULES = 20

#: Takes the number of events.
Job = Callable[[int], Command]


class Cost(NamedTuple):
    """For each event, less start-up."""

    nanoseconds: float
    cpu_nanoseconds: float
    output: str


def require_same(word: str, *costs: Cost) -> None:
    lines = {"".join(line for line in cost.output.splitlines() if line.startswith(word)) for cost in costs}
    if len(lines) != 1 or "" in lines:
        raise BenchmarkError(f"the results differ: {sorted(lines)}")


class Measurement:
    def __init__(self, events: int, rounds: int, folder: Path) -> None:
        self.events, self.rounds, self.path = events, rounds, folder / f"TTree_{events}_0.root"
        if not self.path.exists():
            with generated_input(self.path) as draft:
                run_timed(["septumIoPeer", "TTree", draft, events, 0])

    def costs(self, *jobs: Job) -> list[Cost]:
        """The best of each, from rounds in which all take their turn. Start-up is the time of one event."""
        commands = [job(events) for job in jobs for events in (1, self.events)]
        rounds = [[run_timed(command) for command in commands] for _ in range(self.rounds)]
        best = [min(each) for each in zip(*rounds, strict=True)]
        scale = 1e9 / self.events
        return [
            Cost(
                scale * max(whole.seconds - start.seconds, 1e-9),
                scale * max(whole.cpu_seconds - start.cpu_seconds, 0),
                whole.output,
            )
            for start, whole in zip(best[::2], best[1::2], strict=True)
        ]

    def dimuon(self) -> Iterator[Figure]:
        ours, peer = self.costs(
            lambda events: ["cmsRun", ROOT / "config/python_cfg.py", f"inputFiles={self.path}", f"maxEvents={events}"],
            lambda events: [sys.executable, _JOBS / "uproot_dimuon.py", self.path, events],
        )
        require_same("dimuon:", ours, peer)
        for who, cost in (("Septum", ours), ("uproot.iterate", peer)):
            yield Figure(f"Dimuon from TTree: {who}", cost.nanoseconds, "ns/event")
            yield Figure(f"Dimuon from TTree: {who}, CPU time", cost.cpu_nanoseconds, "ns/event")
        yield Figure("Dimuon from TTree: against uproot.iterate", ours.nanoseconds / peer.nanoseconds, "x", 0.7)

    def nothing(self) -> Iterator[Figure]:
        def job(source: object, modules: int, reads: bool = False) -> Job:
            return lambda events: ["cmsRun", _JOBS / "nothing_cfg.py", source, events, modules, reads]

        alone, one, many, after_empty, filtered, after_filter = self.costs(
            job(self.path, 1),
            job(self.path, 1, reads=True),
            job(self.path, 1 + FURTHER_MODULES, reads=True),
            job("none", 1),
            job("filtered", 0),
            job("filtered", 1),
        )
        for case, nanoseconds in (
            ("the whole job on a file", alone.nanoseconds),
            ("with five columns as an Awkward array", (many.nanoseconds - one.nanoseconds) / FURTHER_MODULES),
            ("the whole job on EmptySource", after_empty.nanoseconds),
            ("behind a C++ filter", after_filter.nanoseconds - filtered.nanoseconds),
        ):
            yield Figure(f"An event in a module that does nothing, {case}", nanoseconds, "ns", 30)

    def nogil(self) -> Iterator[Figure]:
        def job(threads: int) -> Job:
            return lambda events: ["cmsRun", "-n", threads, _JOBS / "nogil_cfg.py", self.path, events]

        run_timed(job(1)(1))  # it may have to install Numba
        one, two = self.costs(job(1), job(2))
        require_same("checksum:", one, two)
        yield Figure("Numba, 1 thread", one.nanoseconds, "ns/event")
        yield Figure("Numba, 2 threads", two.nanoseconds, "ns/event")
        yield Figure("Numba, 2 threads against 1", one.nanoseconds / two.nanoseconds, "x", at_least=1.7)


def _figures(options: argparse.Namespace, folder: Path) -> Iterator[Figure]:
    parts = some_of(("dimuon", "nothing", "nogil"), options.only, "--only")
    measurement = Measurement(options.events, options.rounds, folder)
    for part in parts:
        yield from getattr(measurement, part)()


if __name__ == "__main__":
    main("python", _figures, numbers=("events", "rounds"), texts=("only",))
