"""Which part of a job a process runs."""

import os
import re
from collections.abc import Mapping
from typing import NamedTuple

from septum.errors import SeptumError

MOST_SHARDS = 1_000_000

_NAME = re.compile(r"\.shard-\d+-of-\d+(\.|$)")
# Open MPI, MVAPICH, then MPICH and Intel MPI. They come before Slurm's, since mpirun may start its daemons with srun.
_RANKS = (
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
    ("MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"),
    ("PMI_RANK", "PMI_SIZE"),
    ("SLURM_PROCID", "SLURM_STEP_NUM_TASKS"),
)


class Shard(NamedTuple):
    number: int
    total: int

    def __str__(self) -> str:
        return f"{self.number}/{self.total}"

    def rename(self, file_name: str) -> str:
        """The extension stays last, since it may choose the format; the padding makes names sort in order."""
        stem, extension = os.path.splitext(file_name)
        return f"{stem}.shard-{self.number:0{len(str(self.total))}}-of-{self.total}{extension}"


def is_named_as_shard(path: str) -> bool:
    return _NAME.search(os.path.basename(path)) is not None


def parse(text: str, environment: Mapping[str, str]) -> Shard:
    if text == "auto":
        return _from_launcher(environment)
    if not (match := re.fullmatch(r"([0-9]{1,18})/([0-9]{1,18})", text.strip())):
        raise SeptumError(f"--shard takes I/N, as in 0/4, or auto; not '{text}'")
    return _checked(int(match[1]), int(match[2]))


def _checked(number: int, total: int) -> Shard:
    if not 1 <= total <= MOST_SHARDS:
        raise SeptumError(f"a job can have from 1 to {MOST_SHARDS} shards, not {total}")
    if not 0 <= number < total:
        raise SeptumError(f"there is no shard {number} of {total}: they are numbered from 0 to {total - 1}")
    return Shard(number, total)


def _from_launcher(environment: Mapping[str, str]) -> Shard:
    task, rank = _array_task(environment), _rank(environment)
    # A batch script has a SLURM_PROCID too, but is one process however many tasks it has asked for.
    is_script = "SLURM_JOB_ID" in environment and "SLURM_STEP_ID" not in environment
    if not (task or rank or is_script):
        rank = _rank(environment, (("SLURM_PROCID", "SLURM_NTASKS"),))
    if task and rank:
        return _checked(task.number * rank.total + rank.number, task.total * rank.total)
    if found := task or rank:
        return found
    raise SeptumError("--shard auto needs to be started by mpirun or srun, or in a Slurm array; otherwise give I/N")


def _rank(environment: Mapping[str, str], known: tuple[tuple[str, str], ...] = _RANKS) -> Shard | None:
    for rank, size in known:
        if rank in environment and size in environment:
            return _checked(_number(environment, rank), _number(environment, size))
    return None


def _array_task(environment: Mapping[str, str]) -> Shard | None:
    if "SLURM_ARRAY_TASK_ID" not in environment:
        return None
    own, total = (_number(environment, f"SLURM_ARRAY_TASK_{name}") for name in ("ID", "COUNT"))
    first = _number(environment, "SLURM_ARRAY_TASK_MIN", 0)
    step = _number(environment, "SLURM_ARRAY_TASK_STEP", 1) or 1
    even_end = first + step * (total - 1)
    if _number(environment, "SLURM_ARRAY_TASK_MAX", even_end) != even_end or (own - first) % step:
        raise SeptumError(
            "--shard auto needs a Slurm array without gaps, as in --array=0-9. To run only some shards, "
            "give --shard $SLURM_ARRAY_TASK_ID/N"
        )
    return _checked((own - first) // step, total)


def _number(environment: Mapping[str, str], name: str, default: int | None = None) -> int:
    if name not in environment and default is not None:
        return default
    if not re.fullmatch(r"[0-9]{1,18}", text := environment.get(name, "")):
        raise SeptumError(f"--shard auto needs a number in {name}, not '{text}'")
    return int(text)
