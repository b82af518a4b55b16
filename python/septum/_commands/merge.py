import argparse

from septum._cluster.merge import merge_files
from septum._commands.common import prepare
from septum.build import goals
from septum.workspace import Workspace


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("output", metavar="OUT", help="the file to write")
    parser.add_argument("inputs", metavar="IN", nargs="+", help="one output of every shard, in any order")


def run(workspace: Workspace, options: argparse.Namespace) -> int:
    prepare(workspace, options, {goals.JOBS})
    inputs = [name.removeprefix("file:") for name in options.inputs]
    merge_files(options.output.removeprefix("file:"), inputs, workspace.environment())
    return 0
