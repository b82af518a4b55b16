import argparse

from septum._cluster.joining import Choices
from septum._cluster.merge import merge_files
from septum._commands.common import prepare
from septum.build import goals
from septum.workspace import Workspace


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("output", metavar="OUT", help="the file to write")
    parser.add_argument("inputs", metavar="IN", nargs="+", help="one output of every shard, in any order")
    parser.add_argument("--mixed-builds", action="store_true", default=False, help="take shards of different builds")
    add_choices(parser)


def add_choices(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("for an object that is equal in all the files to merge").add_argument
    add("--add", metavar="NAME", action="append", default=[], help="it is a sum: add the parts")
    add("--same", metavar="NAME", action="append", default=[], help="it is a constant: keep one")


def run(workspace: Workspace, options: argparse.Namespace) -> int:
    prepare(workspace, options, {goals.JOBS})
    inputs = [name.removeprefix("file:") for name in options.inputs]
    choices = Choices(options.add, options.same)
    output = options.output.removeprefix("file:")
    merge_files(output, inputs, workspace.environment(), choices, mixes_builds=options.mixed_builds)
    return 0
