import argparse

from septum._commands.common import prepare
from septum.build import goals
from septum.bundle_writer import check_request, write_bundle
from septum.workspace import Workspace


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("output", metavar="OUT.tar.gz", help="the archive to write")


def run(workspace: Workspace, options: argparse.Namespace) -> int:
    check_request(options.output)
    prepare(workspace, options, {goals.EVERYTHING, goals.BENCHMARKS})
    write_bundle(workspace, options.output)
    return 0
