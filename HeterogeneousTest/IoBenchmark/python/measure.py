"""The program behind `septum bench -f io`. IoBenchmark.cc has the defaults."""

import argparse
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from FWCore.Benchmark.script import BenchmarkError, Command, Figure, Timed, counts_in, main, run_timed, some_of
from septum.workspace import ROOT

FORMATS = ("RNTuple", "TTree")
# Beside nMuon and the five that the job reads.
OTHER_COLUMNS = 994
# A wide file has a tenth of the events, and the job reads it several times. It is slow to write, so hadd joins copies
# of one piece. An RNTuple's pieces are its clusters, and so are about as large as those of the other files.
WIDE_REPEATS = 5
WIDE_COPIES = {"RNTuple": 8, "TTree": 40}

_JOBS = ROOT / "HeterogeneousTest/IoBenchmark/test"


def best_of(rounds: int, *commands: Command) -> list[Timed]:
    """In turns, so that a change in the machine's speed reaches all."""
    return [
        min(costs) for costs in zip(*([run_timed(command) for command in commands] for _ in range(rounds)), strict=True)
    ]


def require_same(first: Timed, second: Timed) -> None:
    one, other = (
        "".join(line for line in run.output.splitlines() if line.startswith("dimuon:")) for run in (first, second)
    )
    if not one or one != other:
        raise BenchmarkError(f"the results differ: '{one}' and '{other}'")


def on(threads: int) -> str:
    return "1 thread" if threads == 1 else f"{threads} threads"


class Measurement:
    def __init__(self, events: int, rounds: int, threads: list[int], folder: Path) -> None:
        self.events, self.rounds, self.threads, self.folder = events, rounds, threads, folder
        self.dimuon_costs: dict[tuple[Path, int], Timed] = {}

    def files(self, *kinds: tuple[str, int, int]) -> list[Path]:
        """For each format, number of events and number of other columns."""

        def make(kind: tuple[str, int, int]) -> Path:
            path = self.folder / "{}_{}_{}.root".format(*kind)
            if not path.exists():
                run_timed(["septumIoPeer", kind[0], path.with_suffix(".part"), *kind[1:]])
                path.with_suffix(".part").rename(path)
            return path

        with ThreadPoolExecutor() as pool:
            return list(pool.map(make, kinds))

    def joined(self, piece: Path, copies: int) -> Path:
        path = piece.with_name(f"{copies}x{piece.name}")
        if not path.exists():
            run_timed(["hadd", "-ff", path.with_suffix(".part.root"), *[piece] * copies])
            path.with_suffix(".part.root").rename(path)
        return path

    def job(self, inputs: list[Path], threads: int, *more: str) -> Command:
        options = [f"outputFile={self.folder / 'mass.root'}", f"threads={threads}", "accelerator=cpu", *more]
        config = ROOT / "config/dimuon_cfg.py" if len(inputs) == 1 else _JOBS / "repeating_cfg.py"
        return ["cmsRun", config, *(f"inputFiles={path}" for path in inputs), *options]

    def compare(self, case: str, ours: Timed, peer: Timed) -> Iterator[Figure]:
        for who, cost in (("Septum", ours), ("RDataFrame", peer)):
            yield Figure(f"{case}: {who}", 1e9 * cost.seconds / self.events, "ns/event")
            yield Figure(f"{case}: {who}, CPU time", 1e9 * cost.cpu_seconds / self.events, "ns/event")
        yield Figure(f"{case}: against RDataFrame", ours.seconds / peer.seconds, "x", 1)

    def dimuon(self) -> Iterator[Figure]:
        for form, path in zip(FORMATS, self.files(*((form, self.events, 0) for form in FORMATS)), strict=True):
            for threads in self.threads:
                theirs = ["septumIoPeer", "dimuon", path, self.folder / "peer_mass.root", threads]
                ours, peer = best_of(self.rounds, self.job([path], threads), theirs)
                require_same(ours, peer)
                self.dimuon_costs[path, threads] = ours
                yield from self.compare(f"Dimuon from {form}, {on(threads)}", ours, peer)

    def skim(self) -> Iterator[Figure]:
        (path,) = self.files(("RNTuple", self.events, 0))
        outputs = self.folder / "skim.root", self.folder / "peer_skim.root"
        for threads in self.threads:
            job = ["cmsRun", "-n", threads, _JOBS / "skim_cfg.py", path, outputs[0]]
            ours, peer = best_of(self.rounds, job, ["septumIoPeer", "skim", path, outputs[1], threads])
            yield from self.compare(f"Skim to RNTuple, {on(threads)}", ours, peer)
        require_same(
            *(run_timed(["septumIoPeer", "dimuon", skim, self.folder / "peer_mass.root", 1]) for skim in outputs)
        )

    def wide(self) -> Iterator[Figure]:
        kinds = [
            (form, self.events // 10 // WIDE_COPIES[form], others) for form in FORMATS for others in (OTHER_COLUMNS, 0)
        ]
        paths = [
            self.joined(piece, WIDE_COPIES[kind[0]]) for piece, kind in zip(self.files(*kinds), kinds, strict=True)
        ]
        for form, pair in zip(FORMATS, (paths[:2], paths[2:]), strict=True):
            for threads in self.threads:
                wide, narrow = best_of(self.rounds, *(self.job([path] * WIDE_REPEATS, threads) for path in pair))
                require_same(wide, narrow)
                name = f"5 of 1,000 columns against 5 alone, {form}, {on(threads)}"
                yield Figure(name, wide.seconds / narrow.seconds, "x", 1.2)

    def scaling(self) -> Iterator[Figure]:
        small, large = self.files(("RNTuple", self.events // 10, 0), ("RNTuple", self.events, 0))
        for threads in self.threads:
            # Their difference is small, so these two need more rounds.
            none, few = best_of(
                2 * self.rounds + 1, self.job([small], threads, "maxEvents=1"), self.job([small], threads)
            )
            many = self.dimuon_costs.get((large, threads)) or best_of(self.rounds, self.job([large], threads))[0]
            ratio = (many.seconds - none.seconds) / max(few.seconds - none.seconds, 1e-6)
            yield Figure(f"Ten times the events, {on(threads)}: time after start-up", ratio, "x", 11)
            yield Figure(f"Ten times the events, {on(threads)}: peak memory", many.mebibytes / few.mebibytes, "x", 1.05)


def _figures(options: argparse.Namespace, folder: Path) -> Iterator[Figure]:
    measurement = Measurement(options.events, options.rounds, counts_in(options.threads, "--threads"), folder)
    for part in some_of(("dimuon", "skim", "wide", "scaling"), options.only, "--only"):
        yield from getattr(measurement, part)()


if __name__ == "__main__":
    main("io", _figures, numbers=("events", "rounds"), texts=("threads", "only"))
