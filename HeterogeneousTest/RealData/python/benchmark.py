"""The program behind `septum bench -f real-data`. RealDataBenchmark.cc has the defaults."""

import argparse
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from FWCore.Benchmark.script import Figure, main, some_of
from HeterogeneousTest.RealData.inputs import Inputs
from HeterogeneousTest.RealData.jobs import Meter
from HeterogeneousTest.RealData.rows import PRODUCERS, ROWS, Rows

_DEFAULT_THREADS = 16


def _figures(options: argparse.Namespace, folder: Path) -> Iterator[Figure]:
    rows = [ROWS[name] for name in some_of(ROWS, options.only, "--only")]
    producers = some_of(PRODUCERS, options.jobs, "--jobs")
    threads = options.threads or min(_DEFAULT_THREADS, len(os.sched_getaffinity(0)))

    start = time.monotonic()
    inputs = Inputs(folder, options.events, options.row_group)
    reference = inputs.provide({file for row in rows for file in row.files})
    print(f"{time.monotonic() - start:.0f} s for the inputs. Times are start-up + each run's rest.", file=sys.stderr)

    measured = Rows(Meter(folder, inputs, reference, threads, options.seconds, options.rounds), producers, threads)
    for row in rows:
        yield from row.measure(measured)


if __name__ == "__main__":
    main("real-data", _figures, numbers=("events", "row-group", "threads", "seconds", "rounds"), texts=("only", "jobs"))
