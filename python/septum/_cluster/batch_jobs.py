"""Keeps a cluster's batch jobs going. Dask replaces one whose worker is lost, but not one whose worker never came."""

import asyncio
import collections
import concurrent.futures
import contextlib
import itertools
import os
import shlex
import subprocess
import time
from pathlib import Path
from typing import Any

from distributed.deploy.spec import ProcessInterface

from septum._cluster.batch_systems import BatchSystem, Listing, without_filters
from septum.errors import SeptumError, say

_TRIES = 3
# A job that runs reports its own end, so a busy batch system need seldom be asked.
_LEAST_PAUSE, _MOST_PAUSE, _ANSWER_SECONDS = 1, 60, 60
_SHOWN_BYTES = 4000


class Jobs:
    """Each worker has a name, which passes from a job to its replacement."""

    def __init__(self, system: BatchSystem, logs: Path, endings: Path) -> None:
        self.cluster: Any = None
        self._system, self._logs, self._endings = system, logs, endings
        self._numbers = itertools.count()
        self._failures: collections.Counter[str] = collections.Counter()  # in a row
        self._last_failure = ""
        self._was_accepted = self._has_warned = False
        self._began = self._next_question = time.monotonic()
        self._look: concurrent.futures.Future[None] | None = None

    def keep(self, workers: int) -> None:
        """Call it often. The work is done on the cluster's own thread, which owns the jobs."""
        if self._look:
            if not self._look.done():
                return
            self._look.result()
        self.cluster.scale(jobs=workers)
        self._look = asyncio.run_coroutine_threadsafe(self._replace_failed(), self.cluster.loop.asyncio_loop)

    def stop_looking(self) -> None:
        if self._look:
            self._look.cancel()

    def adapted(self, base: Any) -> Any:
        jobs = self

        class Job(base):  # type: ignore[misc]
            def __init__(self, *arguments: Any, python: str, security: Any = None, **named: Any) -> None:
                """Without `security`, whose paths the base would write into the script unquoted."""
                self.ending = jobs._endings / str(next(jobs._numbers))
                self.receipt = self.refusal = ""
                self.is_awaited = True
                super().__init__(*arguments, python=f"{python} {shlex.quote(str(self.ending))}", **named)

            def _job_id_from_submit_output(self, out: str) -> Any:
                self.receipt = out
                return super()._job_id_from_submit_output(out)

            async def start(self) -> None:
                try:
                    await super().start()
                    jobs._was_accepted = True
                except (RuntimeError, ValueError, OSError) as error:  # which Dask would only log
                    self.refusal = str(error).rpartition("stderr:")[2].strip() or "it gave no reason"
                    await ProcessInterface.start(self)

            async def close(self) -> None:
                with contextlib.suppress(OSError):
                    await super().close()
                await ProcessInterface.close(self)

        return Job

    def _connected(self) -> set[str]:
        return {worker.name for worker in self.cluster.scheduler.workers.values()}

    def _awaited(self) -> dict[str, Any]:
        for name in self._connected() & self.cluster.workers.keys():
            self.cluster.workers[name].is_awaited = False
            self._failures.pop(name, None)
        return {name: job for name, job in self.cluster.workers.items() if job.is_awaited}

    async def _replace_failed(self) -> None:
        if not (awaited := self._awaited()):
            return
        if not self._was_accepted and len(awaited) == len(self.cluster.worker_spec):
            raise SeptumError(f"the batch system has refused the workers: {next(iter(awaited.values())).refusal}")
        ended = set(os.listdir(self._endings))
        causes = {
            job: f"the batch job {job.job_id} has ended with status {status}"
            for job in awaited.values()
            if job.ending.name in ended and (status := job.ending.read_text().strip())
        }
        if (now := time.monotonic()) >= self._next_question:
            self._next_question = now + min(max(_LEAST_PAUSE, (now - self._began) / 4), _MOST_PAUSE)
            causes = await self._given_up_by_system(list(awaited.values())) | causes
        for name, job in self._awaited().items():
            if job in causes:
                await self._replace(name, job, causes[job])
        self._judge()

    async def _given_up_by_system(self, jobs: list[Any]) -> dict[Any, str]:
        causes = {job: f"the batch system has refused a job ({job.refusal})" for job in jobs if job.refusal}
        accepted = [job for job in jobs if not job.refusal]
        if accepted and (listing := await asyncio.to_thread(self._ask, accepted)) is not None:
            for job in accepted:
                if fate := listing.get(job.job_id, "has left the queue"):
                    causes[job] = f"the batch job {job.job_id} {fate}"
        return causes

    def _ask(self, jobs: list[Any]) -> Listing | None:
        try:
            answer = subprocess.run(
                self._system.question([job.job_id for job in jobs], jobs[0].receipt),
                env=without_filters(os.environ),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                errors="replace",
                timeout=_ANSWER_SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired):
            return None
        return self._system.listing(answer.returncode, answer.stdout, answer.stderr)

    async def _replace(self, name: str, job: Any, cause: str) -> None:
        job.is_awaited = False
        await job.close()  # one that is held would stay in the queue
        self._failures[name] += 1
        self._last_failure = cause + ("" if job.refusal else self._log_of(job))
        if self._failures[name] < _TRIES:
            say(f"{cause}, and no worker came of it; another is submitted")
            self.cluster.workers.pop(name, None)  # which the cluster makes good

    def _judge(self) -> None:
        """One bad host or a limit on jobs must not stop the workers that run, or have yet to be tried."""
        if max(self._failures.values(), default=0) < _TRIES:
            return
        if self._failures.keys() >= self.cluster.worker_spec.keys():
            raise SeptumError(
                f"no worker has connected, in {self._failures.total()} tries. Finished shards are kept: submit again "
                f"to resume. The last time, {self._last_failure}"
            )
        if not self._has_warned:
            self._has_warned = True
            say(f"warning: going on with fewer workers after {_TRIES} tries. The last time, {self._last_failure}")

    def _log_of(self, job: Any) -> str:
        for file in (self._logs / name.format(job.job_id) for name in self._system.logs):
            with contextlib.suppress(OSError):
                if text := file.read_bytes()[-_SHOWN_BYTES:].decode(errors="replace").strip():
                    return f". Its log, {file}, ends with:\n{text}"
        return f". It has left no log in {self._logs}, which its host must be able to write"
