"""The cores and memory that this process may use: the machine's, or less in a container or a batch job.

FWCore/Utilities/interface/Allowance.h finds the same for jobs. This is needed before that is built.
"""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

_PROCESS = Path("/proc/self")


def cores(process: Path = _PROCESS, variables: Mapping[str, str] = os.environ) -> int:
    limits = [len(os.sched_getaffinity(0)), *_batch_cores(variables)]
    for group in _groups("cpu", process):
        quota = _numbers(group, "cpu.max") or _numbers(group, "cpu.cfs_quota_us", "cpu.cfs_period_us")
        if len(quota) == 2:
            limits.append(-(-quota[0] // quota[1]))
    return min(limits)


def memory(process: Path = _PROCESS) -> int:
    """In bytes."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE")]
    for group in _groups("memory", process):
        limits += _numbers(group, "memory.max") + _numbers(group, "memory.high")
        limits += _numbers(group, "memory.limit_in_bytes")
    return min(limits)


def tasks_at_once(bytes_each: int, wanted: int) -> int:
    return max(1, min(wanted, memory() // bytes_each))


def _batch_cores(variables: Mapping[str, str]) -> list[int]:
    """Many sites leave it to a job to keep to its share."""
    is_one_of_many = variables.get("SLURM_STEP_NUM_TASKS", "1") != "1"
    shares = [variables.get("SLURM_CPUS_PER_TASK", "1" if is_one_of_many else variables.get("SLURM_CPUS_ON_NODE", ""))]
    if slot := variables.get("_CONDOR_MACHINE_AD"):
        shares += re.findall(r"^Cpus = (.*)", _text(Path(slot)), re.MULTILINE)
    return [int(share) for share in shares if _is_positive(share)]


def _groups(controller: str, process: Path) -> Iterator[Path]:
    """The folders of the process's control groups, of either version, and of those above, whose limits bind it too."""
    memberships = [line.split(":", 2) for line in _text(process / "cgroup").splitlines()]
    for mount in _text(process / "mountinfo").splitlines():
        words = mount.split(" ")
        kind, options = words[-3], words[-1].split(",")
        if kind == "cgroup2" or (kind == "cgroup" and controller in options):
            wanted = "" if kind == "cgroup2" else controller
            for own in (Path(path) for _, controllers, path in memberships if wanted in controllers.split(",")):
                # A container's mount shows only a branch of the whole tree.
                below = own.relative_to(words[3]) if own.is_relative_to(words[3]) else Path()
                yield from (words[4] / level for level in (below, *below.parents))


def _numbers(group: Path, *files: str) -> list[int]:
    """Without the "max" or -1 that stands for no limit."""
    return [int(word) for file in files for word in _text(group / file).split() if _is_positive(word)]


def _is_positive(word: str) -> bool:
    return word.isascii() and word.isdecimal() and int(word) > 0


def _text(file: Path) -> str:
    try:
        return os.fsdecode(file.read_bytes())
    except OSError:
        return ""
