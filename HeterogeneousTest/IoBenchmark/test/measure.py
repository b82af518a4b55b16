"""The work of `septum bench -f io`: measure.py EVENTS ROUNDS THREADS PARTS FOLDER"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from septum.workspace import ROOT

FORMATS = ("RNTuple", "TTree")
# Beside nMuon and the five that the job reads.
OTHER_COLUMNS = 994
# A wide file has a tenth of the events, and the job reads it several times. It is slow to write, so hadd joins copies
# of one piece. An RNTuple's pieces are its clusters, and so are about as large as those of the other files.
WIDE_REPEATS = 5
WIDE_COPIES = {"RNTuple": 8, "TTree": 40}

Command = Sequence[object]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    mebibytes: float
    result: str


def run(command: Command) -> Cost:
    words = [str(word) for word in command]
    start = time.perf_counter()
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace") as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
    seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(f"{' '.join(words)} failed:\n{output}")
    result = "".join(line for line in output.splitlines() if line.startswith("dimuon:"))
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, result)


def best_of(rounds: int, *commands: Command) -> list[Cost]:
    """In turns, so that a change in the machine's speed reaches all."""
    return [min(costs) for costs in zip(*([run(command) for command in commands] for _ in range(rounds)), strict=True)]


def report(name: str, value: float, unit: str, at_most: object = "") -> None:
    print(name, value, unit, at_most, sep="\t")


def require_same(first: Cost, second: Cost) -> None:
    if not first.result or first.result != second.result:
        sys.exit(f"the results differ: '{first.result}' and '{second.result}'")


def on(threads: int) -> str:
    return "1 thread" if threads == 1 else f"{threads} threads"


class Measurement:
    def __init__(self, events: int, rounds: int, threads: list[int], folder: Path) -> None:
        self.events, self.rounds, self.threads, self.folder = events, rounds, threads, folder
        self.dimuon_costs: dict[tuple[Path, int], Cost] = {}

    def files(self, *kinds: tuple[str, int, int]) -> list[Path]:
        """For each format, number of events and number of other columns."""

        def make(kind: tuple[str, int, int]) -> Path:
            path = self.folder / "{}_{}_{}.root".format(*kind)
            if not path.exists():
                run(["septumIoPeer", kind[0], path.with_suffix(".part"), *kind[1:]])
                path.with_suffix(".part").rename(path)
            return path

        with ThreadPoolExecutor() as pool:
            return list(pool.map(make, kinds))

    def joined(self, piece: Path, copies: int) -> Path:
        path = piece.with_name(f"{copies}x{piece.name}")
        if not path.exists():
            run(["hadd", "-ff", path.with_suffix(".part.root"), *[piece] * copies])
            path.with_suffix(".part.root").rename(path)
        return path

    def job(self, inputs: list[Path], threads: int, *more: str) -> Command:
        options = [f"outputFile={self.folder / 'mass.root'}", f"threads={threads}", "accelerator=cpu", *more]
        config = ROOT / "config/dimuon_cfg.py" if len(inputs) == 1 else Path(__file__).with_name("repeating_cfg.py")
        return ["cmsRun", config, *(f"inputFiles={path}" for path in inputs), *options]

    def compare(self, case: str, ours: Cost, peer: Cost) -> None:
        for who, cost in (("Septum", ours), ("RDataFrame", peer)):
            report(f"{case}: {who}", 1e9 * cost.seconds / self.events, "ns/event")
            report(f"{case}: {who}, CPU time", 1e9 * cost.cpu_seconds / self.events, "ns/event")
        report(f"{case}: against RDataFrame", ours.seconds / peer.seconds, "x", 1)

    def dimuon(self) -> None:
        for form, path in zip(FORMATS, self.files(*((form, self.events, 0) for form in FORMATS)), strict=True):
            for threads in self.threads:
                theirs = ["septumIoPeer", "dimuon", path, self.folder / "peer_mass.root", threads]
                ours, peer = best_of(self.rounds, self.job([path], threads), theirs)
                require_same(ours, peer)
                self.dimuon_costs[path, threads] = ours
                self.compare(f"Dimuon from {form}, {on(threads)}", ours, peer)

    def skim(self) -> None:
        (path,) = self.files(("RNTuple", self.events, 0))
        outputs = self.folder / "skim.root", self.folder / "peer_skim.root"
        for threads in self.threads:
            job = ["cmsRun", "-n", threads, Path(__file__).with_name("skim_cfg.py"), path, outputs[0]]
            ours, peer = best_of(self.rounds, job, ["septumIoPeer", "skim", path, outputs[1], threads])
            self.compare(f"Skim to RNTuple, {on(threads)}", ours, peer)
        require_same(*(run(["septumIoPeer", "dimuon", skim, self.folder / "peer_mass.root", 1]) for skim in outputs))

    def wide(self) -> None:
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
                report(name, wide.seconds / narrow.seconds, "x", 1.2)

    def scaling(self) -> None:
        small, large = self.files(("RNTuple", self.events // 10, 0), ("RNTuple", self.events, 0))
        for threads in self.threads:
            # Their difference is small, so these two need more rounds.
            none, few = best_of(
                2 * self.rounds + 1, self.job([small], threads, "maxEvents=1"), self.job([small], threads)
            )
            many = self.dimuon_costs.get((large, threads)) or best_of(self.rounds, self.job([large], threads))[0]
            ratio = (many.seconds - none.seconds) / max(few.seconds - none.seconds, 1e-6)
            report(f"Ten times the events, {on(threads)}: time after start-up", ratio, "x", 11)
            report(f"Ten times the events, {on(threads)}: peak memory", many.mebibytes / few.mebibytes, "x", 1.05)


def main(events: str, rounds: str, threads: str, only: str, folder: str) -> None:
    parts = ("dimuon", "skim", "wide", "scaling")
    if not set(only.split(",")) <= set(parts):
        sys.exit(f"--only takes some of {','.join(parts)}, not '{only}'.")
    if not all(word.isdecimal() and int(word) > 0 for word in threads.split(",")):
        sys.exit(f"--threads takes numbers such as 1,2, not '{threads}'.")
    with tempfile.TemporaryDirectory(prefix="septum-io-") as temporary:
        place = Path(folder or temporary)
        place.mkdir(parents=True, exist_ok=True)
        measurement = Measurement(int(events), int(rounds), [int(word) for word in threads.split(",")], place)
        for part in only.split(","):
            getattr(measurement, part)()


if __name__ == "__main__":
    main(*sys.argv[1:])
