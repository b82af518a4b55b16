"""Runs and times programs that print a histogram."""

import contextlib
import os
import re
import resource
import shlex
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from FWCore.Benchmark.script import BenchmarkError

_SECONDS_TO_STOP = 30


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    histograms: list[list[int]]  # one for each copy that printed its own
    was_stopped: bool


def run(command: Sequence[str], copies: int, cores: int | None, limit: float | None) -> Run:
    """Starts the copies at once, on so many cores. After `limit` seconds they are asked to stop."""
    with contextlib.ExitStack() as stack:
        logs = [stack.enter_context(tempfile.TemporaryFile("w+", errors="replace")) for _ in range(copies)]
        cpu_start, start = _cpu_seconds_of_children(), time.perf_counter()
        with _pinned(cores):
            children = [subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log) for log in logs]
        was_stopped = _wait(children, limit)
        seconds, cpu_seconds = time.perf_counter() - start, _cpu_seconds_of_children() - cpu_start
        histograms = []
        for child, log in zip(children, logs, strict=True):
            log.seek(0)
            output = log.read()
            if found := re.search(r"^histogram:([ \d]+)$", output, re.MULTILINE):
                histograms.append([int(count) for count in found[1].split()])
            if child.returncode == -signal.SIGKILL or not (was_stopped or (found and child.returncode == 0)):
                raise BenchmarkError(
                    f"this failed or hung (status {child.returncode}): {shlex.join(command)}\n{output}"
                )
    return Run(seconds, cpu_seconds, histograms, was_stopped)


def _wait(children: list[subprocess.Popen[bytes]], limit: float | None) -> bool:
    """With timers, since Popen.wait polls if it has a timeout, which would blur the time."""
    stopped = threading.Event()

    def send(number: int) -> None:
        stopped.set()
        for child in children:
            child.send_signal(number)

    schedule = [] if limit is None else [(limit, signal.SIGTERM), (limit + _SECONDS_TO_STOP, signal.SIGKILL)]
    timers = [threading.Timer(seconds, send, [number]) for seconds, number in schedule]
    try:
        for timer in timers:
            timer.start()
        for child in children:
            child.wait()
    finally:
        for timer in timers:
            timer.cancel()
        for child in children:
            child.kill()
    return stopped.is_set()


def _cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@contextlib.contextmanager
def _pinned(cores: int | None) -> Iterator[None]:
    """A child inherits the cores of the thread that starts it."""
    usable = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(usable)[:cores])
    try:
        yield
    finally:
        os.sched_setaffinity(0, usable)
