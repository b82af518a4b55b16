import argparse

from septum._commands.common import become, choose_backend, prepare
from septum.build import goals
from septum.workspace import Workspace


def run(workspace: Workspace, options: argparse.Namespace) -> int:
    prepare(workspace, options, {goals.JOBS, goals.TEST_PLUGINS, goals.BENCHMARKS, goals.BENCHMARK_PEER})
    become(["septumBench", *options.rest], workspace.environment(choose_backend(workspace).name))
