"""Names for sets of products. A package's own name stands for its libraries, plugins and programs."""

from collections.abc import Collection

EVERYTHING = "everything"
JOBS = "jobs"  # all but tests
TEST_PLUGINS = "test-plugins"
BENCHMARK_CLIENT = "FWCore/Benchmark/test"


def tests_of(package: str) -> str:
    return f"{package}/test"


def is_met(goal: str, built: Collection[str]) -> bool:
    is_package = goal.count("/") == 1
    return goal in built or EVERYTHING in built or (is_package and JOBS in built)
