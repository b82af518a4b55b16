import argparse

from septum._commands.common import choose_backend, positive, prepare
from septum.testing import catalogue, runner
from septum.workspace import Workspace


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("filters", metavar="FILTER", nargs="*", default=[], help="run the tests whose names hold one of these")
    add("--timeout", metavar="SECONDS", type=positive, default=600, help="for each program or file (default: 600)")
    add("-v", "--verbose", action="store_true", help="show the output of passing tests too")


def run(workspace: Workspace, options: argparse.Namespace) -> int:
    tests = catalogue.select(workspace, options.filters)
    prepare(workspace, options, {goal for test in tests for goal in test.goals})
    choice = choose_backend(workspace)
    return runner.run(workspace, tests, choice, options.jobs, options.timeout, options.verbose)
