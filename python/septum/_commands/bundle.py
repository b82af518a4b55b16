import argparse

from septum._commands.common import prepare
from septum.build import goals, inference
from septum.bundle_writer import check_request, write_bundle
from septum.workspace import Workspace


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("output", metavar="OUT.tar.gz", help="the archive to write")
    parser.add_argument("--inference", action="store_true", help="add ONNX Runtime, even if no area uses it")


def run(workspace: Workspace, options: argparse.Namespace) -> int:
    check_request(options.output)
    with_inference = options.inference or (workspace.installation is not None and inference.is_used_by(workspace))
    prepare(
        workspace,
        options,
        {goals.EVERYTHING, goals.BENCHMARKS, goals.PORTABLE, *(inference.GOALS if with_inference else ())},
    )
    write_bundle(workspace, options.output, with_inference)
    return 0
