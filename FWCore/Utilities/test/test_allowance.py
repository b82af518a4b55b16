"""Python and C++ find the same limits, in made-up control groups."""

import os
import subprocess

import pytest

from septum import allowance
from septum.testing import devices
from septum.testing.fixtures import write_files

CORES, MEMORY = len(os.sched_getaffinity(0)), os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE")
MIB = 1 << 20
VERSION_2 = "30 1 0:26 / TOP/v2 rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
VERSION_1 = """22 1 8:1 / / rw - ext4 /dev/sda1 rw
31 22 0:27 BRANCH TOP/set rw - cgroup cgroup rw,cpuset
32 22 0:28 BRANCH TOP/cpu rw - cgroup cgroup rw,cpu,cpuacct
33 22 0:29 BRANCH TOP/memory rw - cgroup cgroup rw,memory
"""
MEMBERS_1 = "5:cpuset:/other\n4:cpu,cpuacct:/box/a:b\n3:memory:/box/a:b\n0::/\n"

pytestmark = pytest.mark.skipif(CORES < 2, reason="a limit shows only with two cores or more")


def limits(top, files, variables):
    write_files(top, {name: text.replace("TOP", str(top)) for name, text in files.items()})
    printed = subprocess.check_output(["printAllowance", top], env=variables | {"PATH": os.environ["PATH"]})
    found = allowance.cores(top, variables), allowance.memory(top)
    assert tuple(map(int, printed.split())) == found
    return found


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"v2/a/b/cpu.max": "max 100000\n", "v2/a/b/memory.max": "max\n"}, (CORES, MEMORY)),
        ({"v2/a/b/cpu.max": "20000 100000\n", "v2/a/b/memory.max": f"{MIB}\n"}, (1, MIB)),
        ({"v2/a/b/cpu.max": "150000 100000\n", "v2/a/b/memory.high": f"{MIB}\n"}, (2, MIB)),
        ({"v2/a/b/cpu.max": "900 100\n", "v2/a/cpu.max": "100 100\n", "v2/memory.max": f"{MIB}\n"}, (1, MIB)),
        ({"v2/a/c/cpu.max": "100 100\n", "v2/a/memory.max": f"{2 * MEMORY}\n"}, (CORES, MEMORY)),
    ],
)
def test_the_least_limit_of_a_group_and_those_above_it_holds(tmp_path, files, expected):
    assert limits(tmp_path, {"mountinfo": VERSION_2, "cgroup": "0::/a/b\n", **files}, {}) == expected


@pytest.mark.parametrize(("branch", "below"), [("/", "box/a:b"), ("/box", "a:b"), ("/box/a:b", ".")])
@pytest.mark.parametrize(("quota", "cores"), [(-1, CORES), (100, 1)])
def test_groups_of_version_1_are_found_wherever_they_are_mounted(tmp_path, branch, below, quota, cores):
    files = {
        "mountinfo": VERSION_1.replace("BRANCH", branch),
        "cgroup": MEMBERS_1,
        f"cpu/{below}/cpu.cfs_quota_us": f"{quota}\n",
        f"cpu/{below}/cpu.cfs_period_us": "100\n",
        f"memory/{below}/memory.limit_in_bytes": f"{MIB}\n",
    }
    assert limits(tmp_path, files, {}) == (cores, MIB)


@pytest.mark.parametrize(
    ("variables", "cores"),
    [
        ({}, CORES),
        ({"SLURM_CPUS_PER_TASK": "1", "SLURM_CPUS_ON_NODE": "8"}, 1),
        ({"SLURM_CPUS_PER_TASK": "2", "SLURM_STEP_NUM_TASKS": "4"}, 2),
        ({"SLURM_CPUS_ON_NODE": "4", "SLURM_STEP_NUM_TASKS": "4"}, 1),
        ({"SLURM_CPUS_ON_NODE": "1"}, 1),
        ({"SLURM_CPUS_PER_TASK": "many"}, CORES),
        ({"_CONDOR_MACHINE_AD": "slot"}, 1),
    ],
)
def test_a_batch_job_keeps_to_its_share(tmp_path, monkeypatch, variables, cores):
    monkeypatch.chdir(tmp_path)
    assert limits(tmp_path, {"slot": "TotalCpus = 8.0\nCpus = 1\n"}, variables) == (cores, MEMORY)


@pytest.mark.parametrize(("gibibytes", "tests"), [(1, 1), (5, 3), (100, 8)])
def test_no_more_tests_run_at_once_than_memory_holds(monkeypatch, gibibytes, tests):
    monkeypatch.setattr(allowance, "cores", lambda: 8)
    monkeypatch.setattr(allowance, "memory", lambda: gibibytes << 30)
    assert devices.default_parallelism() == tests
