"""For a benchmark that is written in Python, and that `Benchmark::runPython` starts."""

import argparse
import contextlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from septum.errors import did_you_mean
from septum.files import staged

Command = Sequence[object]


class BenchmarkError(Exception):
    pass


class Figure(NamedTuple):
    """As septum::Benchmark::Figure."""

    name: str
    value: float | None
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None
    note: str = ""


class Timed(NamedTuple):
    seconds: float
    cpu_seconds: float
    mebibytes: float
    output: str  # with its stderr


def run_timed(command: Command) -> Timed:
    """Raises BenchmarkError if the program fails."""
    words = [str(word) for word in command]
    start = time.perf_counter()
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace") as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
    seconds = time.perf_counter() - start
    if status != 0:
        raise BenchmarkError(f"this failed: {shlex.join(words)}\n{output}")
    return Timed(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def some_of(known: Collection[str], given: str, option: str) -> list[str]:
    """The names in an option's comma-separated value, or all if it is empty."""
    chosen = list(dict.fromkeys(given.split(",") if given else known))
    for name in chosen:
        if name not in known:
            raise BenchmarkError(f"{option} takes some of {','.join(known)}, not '{name}'{did_you_mean(name, known)}")
    return chosen


def counts_in(given: str, option: str) -> list[int]:
    if not all(word.isdecimal() and int(word) > 0 for word in given.split(",")):
        raise BenchmarkError(f"{option} takes numbers such as 1,2, not '{given}'")
    return [int(word) for word in given.split(",")]


def main(
    name: str,
    measure: Callable[[argparse.Namespace, Path], Iterable[Figure]],
    numbers: Sequence[str],
    texts: Sequence[str],
) -> None:
    """Calls `measure` with these options, and with the folder that `--folder` names or else a temporary one."""
    parser = argparse.ArgumentParser()
    for option in (*numbers, *texts, "folder"):
        parser.add_argument(f"--{option}", type=int if option in numbers else str, required=True)
    options = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory(prefix=f"septum-{name}-") as scratch:
            folder = Path(options.folder or scratch).absolute()
            folder.mkdir(parents=True, exist_ok=True)
            for figure in measure(options, folder):
                print(json.dumps(figure._asdict()), flush=True)
    except (BenchmarkError, OSError) as error:
        sys.exit(f"{name}: {error}")


@contextlib.contextmanager
def generated_input(path: Path) -> Iterator[Path]:
    """Where to write an input file, which gets its name once it is complete and on disk."""
    with staged(path, path.name) as draft:
        yield draft
        with draft.open("rb") as file:
            os.fsync(file.fileno())  # or the system would write it while jobs are timed
