"""What differs between Slurm and HTCondor: how a worker is asked for, and how to learn what has become of it."""

import argparse
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

# The jobs that the system knows. For each, why it will never run a worker; or None while it may.
Listing = dict[str, str | None]

_SLURM_ENDINGS = "BOOT_FAIL CANCELLED COMPLETED DEADLINE FAILED NODE_FAIL OUT_OF_MEMORY PREEMPTED TIMEOUT".split()
_SLURM_DEAD_ENDS = ("BadConstraints", "DependencyNeverSatisfied", "PartitionTimeLimit", "launch failed requeued held")
_HTCONDOR_ENDINGS = {"3": "was removed", "4": "has ended"}
_HTCONDOR_HELD = "5"


class BatchSystem(NamedTuple):
    cluster_class: str  # in dask-jobqueue
    submit_program: str
    wishes: Callable[[argparse.Namespace, int, Path], dict[str, Any]]
    question: Callable[[Sequence[str], str], list[str]]  # about these jobs, given what submitting one has printed
    listing: Callable[[int, str, str], Listing | None]  # from the question's status and output; None if unanswered
    logs: Sequence[str]


def chosen(options: argparse.Namespace) -> BatchSystem:
    return SLURM if options.slurm else HTCONDOR


def without_filters(variables: Mapping[str, str]) -> dict[str, str]:
    """A user's defaults for squeue could hide a living job."""
    return {name: value for name, value in variables.items() if not name.startswith("SQUEUE_")}


def _slurm_wishes(options: argparse.Namespace, threads: int, logs: Path) -> dict[str, Any]:
    own = [f'--output="{logs}/%j.log"', *(["--gres=gpu:1"] if options.gpu else [])]
    return {
        "job_cpu": threads,
        "queue": options.queue,
        "account": options.account,
        "walltime": options.walltime,
        # Dask's default of half an hour would end long shards; the partition's own applies instead.
        "job_directives_skip": [] if options.walltime else ["#SBATCH -t "],
        "job_extra_directives": [*own, *options.directive],
    }


def _slurm_question(jobs: Sequence[str], receipt: str) -> list[str]:
    elsewhere = [f"--clusters={name}" for name in receipt.partition(" on cluster ")[2].split()[:1]]
    return ["squeue", "--noheader", "--states=all", "--format=%i %T %r", f"--jobs={','.join(jobs)}", *elsewhere]


def _slurm_listing(status: int, output: str, errors: str) -> Listing | None:
    if status != 0:  # as it is when asked for a single job that it has forgotten
        return {} if "Invalid job id" in errors else None
    listing: Listing = {}
    for job, state, reason in _rows(output):
        if state in _SLURM_ENDINGS:
            listing[job] = f"has ended as {state}"
        else:
            listing[job] = f"cannot start ({reason})" if reason in _SLURM_DEAD_ENDS else None
    return listing


def _htcondor_wishes(options: argparse.Namespace, threads: int, logs: Path) -> dict[str, Any]:
    # The executable is /bin/sh, and ours may not run on the worker's host.
    own = {"RequestCpus": threads, "transfer_executable": False} | ({"request_gpus": 1} if options.gpu else {})
    given = {name.strip(): value.strip() for name, _, value in (text.partition("=") for text in options.directive)}
    return {"disk": "1GB", "log_directory": str(logs), "job_extra_directives": own | given}


def _htcondor_question(jobs: Sequence[str], receipt: str) -> list[str]:
    return ["condor_q", *jobs, "-af:j", "JobStatus", "HoldReason"]


def _htcondor_listing(status: int, output: str, errors: str) -> Listing | None:
    if status != 0:
        return None
    return {
        job: f"is held ({reason})" if state == _HTCONDOR_HELD else _HTCONDOR_ENDINGS.get(state)
        for job, state, reason in _rows(output)
    }


def _rows(output: str) -> list[list[str]]:
    """A job, its state and the reason for that."""
    return [[*line.strip().split(maxsplit=2), "", "", ""][:3] for line in output.splitlines()]


SLURM = BatchSystem("SLURMCluster", "sbatch", _slurm_wishes, _slurm_question, _slurm_listing, ["{}.log"])
HTCONDOR = BatchSystem(
    "HTCondorCluster",
    "condor_submit",
    _htcondor_wishes,
    _htcondor_question,
    _htcondor_listing,
    ["worker-{}.err", "worker-{}.out"],
)
