"""Where a job is cut. A cmsRun of its own finds that out, running the source alone."""

from __future__ import annotations

import hashlib
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from septum._shards.job import EVENTS, Output, digest
from septum._shards.shard import Shard
from septum.errors import SeptumError

# What cmsRun is told beside --shard, as JSON. See cmsrun.py.
TASK_VARIABLE = "SEPTUM_SHARD_TASK"
_WARNING = re.compile(r"^%MSG-[we] .*?^%MSG\n", re.DOTALL | re.MULTILINE)
_SAMPLED_BYTES = 1024
_MOST_DIGESTED_BYTES = 1 << 28


class JobFailure(Exception):
    """A cmsRun has ended without doing its work. Its own `output` says why."""

    def __init__(self, status: int, output: str) -> None:
        super().__init__(status, output)
        self.status = status if status >= 0 else 128 - status
        self.output = output


class Plan(NamedTuple):
    shards: int
    events: int
    # For each cut from `first_cut` on: the events before it, and the runs and lumis that have ended by then.
    cuts: list[list[int]]
    first_cut: int
    # Whether any of these cuts does.
    divides_run: bool
    divides_lumi: bool
    source_index: list[int]  # empty if it cannot seek
    configuration: str
    input: str
    source_files: list[str]
    named_paths: list[str]
    directory: str  # to which those are relative
    outputs: list[Output]
    threads: int
    warnings: str = ""  # as the survey has logged them

    @staticmethod
    def load(file: Path) -> Plan:
        plan = Plan(**json.loads(file.read_bytes()))
        return plan._replace(outputs=[Output(*output) for output in plan.outputs])

    def to_json(self) -> str:
        return json.dumps(self._asdict())

    def cut(self, number: int) -> list[int]:
        return self.cuts[number - self.first_cut]

    def span(self, number: int) -> range:
        """The shard's events, counted from 0 in the whole job."""
        return range(self.cut(number)[0], self.cut(number + 1)[0])


def make_plan(
    program: str, arguments: Sequence[str], shard: Shard, environment: Mapping[str, str], *, whole: bool
) -> Plan:
    """`arguments` are cmsRun's. Unless the `whole` plan is wanted, only that shard's cuts are found."""
    with tempfile.TemporaryDirectory(prefix="septum-plan-") as folder:
        file = Path(folder, "plan.json")
        cuts = [0, shard.total] if whole else [shard.number, shard.number + 1]
        task = {"survey": str(file), "cuts": cuts}
        survey = _run(program, arguments, shard, environment, task)
        # A configuration may also exit with 0, having printed its help.
        if survey.returncode != 0 or not file.exists():
            raise JobFailure(survey.returncode, survey.stdout.decode(errors="replace"))
        return Plan.load(file)._replace(warnings="".join(_WARNING.findall(survey.stdout.decode(errors="replace"))))


def refuse_divided_products(program: str, arguments: Sequence[str], file: Path, environment: Mapping[str, str]) -> None:
    """Raises what the shards of the plan in `file` would, once they had waited for their workers."""
    plan = Plan.load(file)
    if not plan.divides_run or all(output.kind != EVENTS for output in plan.outputs):
        return
    with tempfile.TemporaryDirectory(prefix="septum-trial-") as folder:
        refusal = Path(folder, "refusal")
        # If the modules cannot be constructed here, they may still be on the workers, which check as well.
        _run(program, arguments, Shard(0, plan.shards), environment, {"plan": str(file), "trial": str(refusal)})
        if refusal.exists() and (reason := refusal.read_text(errors="replace")):
            raise SeptumError(f"the job cannot be split: {reason}")


def _run(
    program: str, arguments: Sequence[str], shard: Shard, environment: Mapping[str, str], task: Mapping[str, object]
) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(
        [program, "--shard", str(shard), *arguments],
        env={**environment, TASK_VARIABLE: json.dumps({**task, "parent": os.getpid()})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )


def content_digest(paths: Sequence[str]) -> str:
    """For files of any format, in which a change need not show at the ends. Only a huge one is judged by those."""
    digests = []
    for path in filter(os.path.isfile, paths):
        try:
            with open(path, "rb") as file:
                is_huge = os.fstat(file.fileno()).st_size > _MOST_DIGESTED_BYTES
                digests.append(sample_digest([path]) if is_huge else hashlib.file_digest(file, "sha256").hexdigest())
        except OSError:
            digests.append("")
    return digest(digests)


def sample_digest(paths: Sequence[str]) -> str:
    """Of the files' sizes and ends, where formats keep their identifiers and summaries. Copies have the same."""
    samples = []
    for path in paths:
        try:
            with open(path, "rb", buffering=0) as file:
                head, size = file.read(_SAMPLED_BYTES), file.seek(0, os.SEEK_END)
                file.seek(max(0, size - _SAMPLED_BYTES))
                samples.append(digest([size, head.hex(), file.read(_SAMPLED_BYTES).hex()]))
        except OSError:  # the source has skipped it
            samples.append("")
    return digest(samples)
