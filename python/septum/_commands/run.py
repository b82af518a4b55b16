import argparse

from septum._commands.common import become, prepare
from septum.build import goals
from septum.workspace import Workspace


def run(workspace: Workspace, options: argparse.Namespace) -> int:
    if options.rest[:1] in (["-h"], ["--help"]):
        print("septum run takes --area, --accelerator and --no-build (see septum --help), and cmsRun's:\n", flush=True)
    prepare(workspace, options, {goals.RUNNING})
    become(["cmsRun", *options.rest], workspace.environment())
