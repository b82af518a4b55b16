"""Names for sets of products. A package's own name stands for its libraries, plugins and programs."""

from collections.abc import Collection

from septum import first_use

EVERYTHING = "everything"
JOBS = "jobs"  # all but tests
RUNNING = "running"  # likewise, and without what a BuildFile marks as SEPTUM_NOT_FOR_RUN
FOR_AREAS = "for-areas"  # what an area needs of the installation
PORTABLE = first_use.PORTABLE  # what uses alpaka. The two goals above leave it out until it has once been built
INFERENCE = first_use.PACKAGE  # no other goal includes it, or its tests, until they have once been built
TEST_PLUGINS = "test-plugins"
BENCHMARK_CLIENT = "FWCore/Benchmark/test"
BENCHMARK_PEER = "HeterogeneousTest/IoBenchmark/test"  # RDataFrame, for `bench -f io`
BENCHMARKS = "benchmarks"  # the client, and the test plugins of each package that has a benchmark
_ON_CPU = "cpu:"  # before a goal, leaves out the GPU back ends


def on_cpu(wanted: Collection[str]) -> set[str]:
    return {_ON_CPU + goal for goal in wanted}


def on_any_backend(wanted: Collection[str]) -> set[str]:
    return {goal.removeprefix(_ON_CPU) for goal in wanted}


def tests_of(package: str) -> str:
    return f"{package}/test"


def is_met(goal: str, built: Collection[str]) -> bool:
    if goal.startswith(_ON_CPU):
        return is_met(goal.removeprefix(_ON_CPU), on_any_backend(built))
    return goal in built if goal in (INFERENCE, tests_of(INFERENCE)) else is_among(goal, built)


def is_among(goal: str, built: Collection[str]) -> bool:
    is_package = goal.count("/") == 1
    return (
        goal in built
        or EVERYTHING in built
        or ((is_package or goal in (RUNNING, FOR_AREAS, PORTABLE)) and JOBS in built)
    )
