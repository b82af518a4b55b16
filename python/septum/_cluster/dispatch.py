"""Hands shards to Dask's workers until each has finished once, or one has failed too often."""

import collections
import concurrent.futures
import queue
import signal
import subprocess
import sys
import time
import uuid
from collections.abc import Callable, Sequence
from typing import Any

import cloudpickle
from distributed import KilledWorker

from septum._cluster import task
from septum._cluster.engines import Engine
from septum._cluster.folder import JobFolder
from septum._shards.plan import JobFailure
from septum.errors import SeptumError, say

# Being pre-empted is not a shard's fault, unless it always happens.
_MOST_INTERRUPTIONS = 10
_INTERRUPTED = (9000 % 256, -signal.SIGTERM)
_SECONDS_BETWEEN_LOOKS = 0.5
_SECONDS_BEFORE_ADVICE = 10


def _lost_scheduler(cause: object) -> SeptumError:
    return SeptumError(f"the Dask scheduler is lost ({cause}). Finished shards are kept: submit again to resume")


class Dispatcher:
    def __init__(
        self, engine: Engine, folder: JobFolder, order: Callable[[int], dict[str, Any]], attempts: int
    ) -> None:
        self._engine, self._folder, self._order, self._attempts = engine, folder, order, attempts
        self._waiting: collections.deque[int] = collections.deque()
        self._running: dict[Any, int] = {}
        self._ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._failures: collections.Counter[int] = collections.Counter()
        self._interruptions: collections.Counter[int] = collections.Counter()
        self._events_left = self._events_to_do = self._threads = 0
        self._began = self._last_had_workers = time.monotonic()

    def run(self, shards: Sequence[int]) -> None:
        cloudpickle.register_pickle_by_value(task)
        self._waiting.extend(shards)
        self._events_left = self._events_to_do = sum(len(self._folder.plan.span(number)) for number in shards)
        while self._waiting or self._running:
            self._engine.keep_workers()
            self._fill_workers()
            try:
                future = self._ended.get(timeout=_SECONDS_BETWEEN_LOOKS)
            except queue.Empty:
                continue
            self._settle(self._running.pop(future), future)

    def _fill_workers(self) -> None:
        """No more than can run, so that a worker that comes late finds shards that no other has been promised."""
        client = self._engine.client
        try:
            self._threads = sum(client.nthreads().values())
        except (OSError, AttributeError, concurrent.futures.CancelledError) as error:  # or a closed client
            raise _lost_scheduler(error) from None
        if self._threads:
            self._last_had_workers = time.monotonic()
        elif time.monotonic() - self._last_had_workers > _SECONDS_BEFORE_ADVICE:
            say(f"waiting for workers to reach {client.scheduler.address}{self._engine.advice}")
            self._last_had_workers = float("inf")
        while self._waiting and len(self._running) < self._threads:
            number = self._waiting.popleft()
            future = client.submit(task.sendable(self._order(number)), key=f"septum-shard-{uuid.uuid4().hex}")
            self._running[future] = number
            future.add_done_callback(self._ended.put)

    def _settle(self, number: int, future: Any) -> None:
        if future.status == "cancelled":
            raise _lost_scheduler("it has cancelled a shard")
        error = future.exception() if future.status == "error" else None
        if isinstance(error, KilledWorker):
            self._interrupted(number, "has lost its worker")
        elif isinstance(error, subprocess.CalledProcessError):
            self._ended_badly(number, error.returncode, error.output)
        elif error:
            self._failed(number, 1, f"Its worker could not run it: {type(error).__name__}: {error}\n")
        elif task.appears(str(self._folder.shard(number))) and self._folder.keep_if_whole(number):
            if self._events_left == self._events_to_do:  # so that a job whose shards share a file is refused early
                self._folder.named_files.require_unchanged()
            self._events_left -= len(self._folder.plan.span(number))
            self._show_progress()
        else:
            self._failed(number, 1, "Its outputs are missing or damaged.\n")

    def _ended_badly(self, number: int, status: int, log: str) -> None:
        if status in _INTERRUPTED:
            self._interrupted(number, "was stopped by a signal")
        else:
            ending = f"It was ended by {signal.strsignal(-status)}.\n" if status < 0 else ""
            self._failed(number, status, log + ending)

    def _interrupted(self, number: int, how: str) -> None:
        self._interruptions[number] += 1
        if self._interruptions[number] == _MOST_INTERRUPTIONS:
            raise SeptumError(
                f"shard {number} {how}, for the {_MOST_INTERRUPTIONS}th time. It may need more time or memory than "
                "a worker has: raise --walltime, --memory or --shards"
            )
        self._again(number, how)

    def _failed(self, number: int, status: int, log: str) -> None:
        self._failures[number] += 1
        if self._failures[number] == self._attempts:
            times = "once" if self._attempts == 1 else f"{self._attempts} times"
            raise JobFailure(
                status,
                f"{log}septum: shard {number} of {self._folder.plan.shards} has failed {times}, as above. Finished "
                "shards are kept: submit again to resume\n",
            )
        self._again(number, f"has failed, with status {status}")

    def _again(self, number: int, why: str) -> None:
        say(f"shard {number} {why}; it runs again")
        self._waiting.appendleft(number)

    def _show_progress(self) -> None:
        plan, left = self._folder.plan, len(self._waiting) + len(self._running)
        events = plan.events - self._events_left
        line = f"{plan.shards - left} of {plan.shards} shards, {events:,} of {plan.events:,} events"
        if left and self._events_left < self._events_to_do:
            pace = (time.monotonic() - self._began) / (self._events_to_do - self._events_left)
            line += f"; {self._threads} at a time, about {pace * self._events_left:.0f} s to go"
        if left and sys.stderr.isatty():
            print(f"septum: {line}\x1b[K\r", end="", file=sys.stderr, flush=True)
        else:
            say(line + ("\x1b[K" if sys.stderr.isatty() else ""))
