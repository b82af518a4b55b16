"""Names for sets of products. A package's own name stands for its libraries, plugins and programs."""

from collections.abc import Collection

EVERYTHING = "everything"
JOBS = "jobs"  # all but tests
CPU_JOBS = "cpu-jobs"  # the same, without the GPU back ends
TEST_PLUGINS = "test-plugins"
BENCHMARK_CLIENT = "FWCore/Benchmark/test"


def tests_of(package: str) -> str:
    return f"{package}/test"


def is_met(goal: str, built: Collection[str]) -> bool:
    is_for_jobs = goal.count("/") == 1 or goal == CPU_JOBS
    return goal in built or EVERYTHING in built or (is_for_jobs and JOBS in built)
