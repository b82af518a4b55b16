"""Where a job is cut. A cmsRun of its own finds that out, running the source alone."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from septum._shards.job import Output, digest
from septum._shards.shard import Shard

# What cmsRun is told beside --shard, as JSON. See cmsrun.py.
TASK_VARIABLE = "SEPTUM_SHARD_TASK"
_SAMPLED_BYTES = 1024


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
    source_index: list[int]  # empty if it cannot seek
    configuration: str
    input: str
    source_files: list[str]
    named_paths: list[str]
    directory: str  # to which those are relative
    outputs: list[Output]
    threads: int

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
        task = {"survey": str(file), "cuts": cuts, "parent": os.getpid()}
        survey = subprocess.run(
            [program, "--shard", str(shard), *arguments],
            env={**environment, TASK_VARIABLE: json.dumps(task)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        # A configuration may also exit with 0, having printed its help.
        if survey.returncode != 0 or not file.exists():
            raise JobFailure(survey.returncode, survey.stdout.decode(errors="replace"))
        return Plan.load(file)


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
