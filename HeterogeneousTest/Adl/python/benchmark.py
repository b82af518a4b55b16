"""The program behind `septum bench -f adl`. AdlBenchmark.cc has the defaults."""

import argparse
import os
import shutil
import statistics
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from FWCore.Benchmark.script import BenchmarkError, Command, Figure, Timed, counts_in, main, run_timed, some_of
from HeterogeneousTest.Adl.inputs import PARQUET, RNTUPLE, TTREE, Inputs
from HeterogeneousTest.Adl.reference import Histograms, fault_in
from septum import histograms
from septum.workspace import ROOT

_QUERIES = list("12345678")
_MOST_PARQUET_THREADS = 16


class Measurement:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self._rounds, self._folder = options.rounds, folder
        self._queries = some_of(_QUERIES, options.queries, "--queries")
        self._formats = some_of((TTREE, RNTUPLE), options.formats, "--formats")
        self._threads = counts_in(options.threads, "--threads")
        self._parquet_threads = options.parquet_threads or min(_MOST_PARQUET_THREADS, len(os.sched_getaffinity(0)))
        self._inputs = Inputs(folder, options.events)

    def queries(self) -> Iterator[Figure]:
        for case, form, threads in self._cases():
            ratios = []
            for query in self._queries:
                figure = self._against_rdataframe(f"Query {query}, {case}", 1, form, threads, [query])
                ratios.append(figure.value or 0)
                yield figure
            yield Figure(f"Geometric mean, {case}", statistics.geometric_mean(ratios), "x", at_most=0.7)

    def together(self) -> Iterator[Figure]:
        for case, form, threads in self._cases():
            yield self._against_rdataframe(f"In one pass, {case}", 0.7, form, threads, self._queries)

    def parquet(self) -> Iterator[Figure]:
        file, threads, output = self._inputs.file(PARQUET), self._parquet_threads, self._folder / "adl.json"
        job = _job(file, output, threads, _QUERIES)
        start_ups, wholes, readings = [], [], []
        for _ in range(self._rounds):
            start_ups.append(run_timed([*job, "maxEvents=1"]).seconds)
            wholes.append(self._run_checked(job, output, _QUERIES).seconds)
            readings.append(
                float(run_timed([sys.executable, "-Pm", f"{__package__}.pyarrow_alone", file, threads]).output)
            )
        start_up, whole, reading = map(statistics.median, (start_ups, wholes, readings))
        name = f"All from Parquet on {os.environ.get('SEPTUM_BACKEND')}, {_threads(threads)}, against pyarrow's reading"
        target = None if os.environ.get("SEPTUM_BACKEND") == "cpu" else 65
        if whole <= start_up:
            yield Figure(name, None, "%", at_least=target, note="too few events to time")
            return
        rates = [self._inputs.events / seconds / 1e6 for seconds in (whole - start_up, reading)]
        note = f"{rates[0]:.3g} against {rates[1]:.3g} M/s, after a start-up of {start_up:.2f} s"
        yield Figure(name, 100 * rates[0] / rates[1], "%", at_least=target, note=note)

    def _cases(self) -> list[tuple[str, str, int]]:
        return [(f"{form}, {_threads(count)}", form, count) for form in self._formats for count in self._threads]

    def _against_rdataframe(self, name: str, target: float, form: str, threads: int, queries: list[str]) -> Figure:
        file, output = self._inputs.file(form), self._folder / "adl.root"
        commands = (
            [*_job(file, output, threads, queries), "accelerator=cpu"],
            ["septumAdlPeer", "".join(queries), file, output, threads],
        )
        # In turns, so that a change in the machine's speed reaches both.
        rounds = [[self._run_checked(command, output, queries) for command in commands] for _ in range(self._rounds)]
        ours, theirs = (min(runs) for runs in zip(*rounds, strict=True))
        note = f"{ours.seconds:.2f} against {theirs.seconds:.2f} s; "
        note += f"CPU {ours.cpu_seconds:.2f} against {theirs.cpu_seconds:.2f} s"
        return Figure(name, ours.seconds / theirs.seconds, "x", at_most=target, note=note)

    def _run_checked(self, command: Command, output: Path, queries: Sequence[str]) -> Timed:
        expected = {name: counts for name, counts in self._inputs.reference().items() if name[1] in queries}
        output.unlink(missing_ok=True)
        run = run_timed(command)
        if fault := fault_in(read_histograms(output), expected):
            raise BenchmarkError(f"{fault}: {' '.join(map(str, command))}")
        return run


def read_histograms(path: Path) -> Histograms:
    return {name.removeprefix("adl/"): each.values for name, each in histograms.read(path).histograms.items()}


def _job(file: Path, output: Path, threads: int, queries: Sequence[str]) -> Command:
    given = {"inputFiles": file, "outputFile": output, "threads": threads, "queries": ",".join(queries)}
    return ["cmsRun", ROOT / "config/adl_cfg.py", *(f"{name}={value}" for name, value in given.items())]


def _threads(count: int) -> str:
    return f"{count} thread{'s' * (count > 1)}"


def _figures(options: argparse.Namespace, folder: Path) -> Iterator[Figure]:
    parts = some_of(("queries", "together", "parquet"), options.only, "--only")
    measurement = Measurement(options, folder)
    for part in parts:
        if part == "parquet" or (shutil.which("septumAdlPeer") and shutil.which("root")):
            yield from getattr(measurement, part)()
        else:
            yield Figure(f"Against RDataFrame: {part}", None, note="needs ROOT")


if __name__ == "__main__":
    main(
        "adl",
        _figures,
        numbers=("events", "rounds", "parquet-threads"),
        texts=("only", "queries", "formats", "threads"),
    )
