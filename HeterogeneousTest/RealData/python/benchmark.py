"""The program behind `septum bench -f real-data`. RealDataBenchmark.cc has the defaults, and reads what it prints."""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Collection
from pathlib import Path

from HeterogeneousTest.RealData.inputs import Inputs
from HeterogeneousTest.RealData.jobs import Meter
from HeterogeneousTest.RealData.processes import BenchmarkError
from HeterogeneousTest.RealData.rows import PRODUCERS, ROWS, Rows
from septum.errors import did_you_mean

_DEFAULT_THREADS = 16


def _some_of(known: Collection[str], given: str, option: str) -> list[str]:
    chosen = given.split(",") if given else list(known)
    for name in chosen:
        if name not in known:
            raise BenchmarkError(f"{option} takes some of {','.join(known)}, not '{name}'{did_you_mean(name, known)}")
    return chosen


def _run(options: argparse.Namespace, folder: Path) -> None:
    rows = [ROWS[name] for name in _some_of(ROWS, options.only, "--only")]
    producers = _some_of(PRODUCERS, options.jobs, "--jobs")
    threads = options.threads or min(_DEFAULT_THREADS, len(os.sched_getaffinity(0)))

    start = time.monotonic()
    inputs = Inputs(folder, options.events, options.row_group)
    reference = inputs.provide({file for row in rows for file in row.files})
    print(f"{time.monotonic() - start:.0f} s for the inputs. Times are start-up + each run's rest.", file=sys.stderr)

    measured = Rows(Meter(folder, inputs, reference, threads, options.seconds, options.rounds), producers, threads)
    for row in rows:
        for figure in row.measure(measured):
            print(*("" if cell is None else cell for cell in figure), sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser()
    for name in ("events", "row-group", "threads", "seconds", "rounds"):
        parser.add_argument(f"--{name}", type=int, required=True)
    for name in ("only", "jobs", "folder"):
        parser.add_argument(f"--{name}", required=True)
    options = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory(prefix="septum-real-data-") as scratch:
            _run(options, Path(options.folder or scratch).absolute())
    except (BenchmarkError, OSError) as error:
        sys.exit(f"real-data: {error}")


if __name__ == "__main__":
    main()
