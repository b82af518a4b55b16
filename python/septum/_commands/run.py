import argparse

from septum._commands.common import become, prepare
from septum.build import alpaka, goals
from septum.workspace import Workspace, find_job


def run(workspace: Workspace, options: argparse.Namespace) -> int:
    if options.rest[:1] in (["-h"], ["--help"]):
        print("septum run takes --area, --accelerator and --no-build (see septum --help), and cmsRun's:\n", flush=True)
    is_portable = alpaka.is_named_in(find_job(word) for word in options.rest if word.endswith(".py"))
    prepare(workspace, options, {goals.RUNNING, goals.PORTABLE} if is_portable else {goals.RUNNING})
    become(["cmsRun", *options.rest], workspace.environment())
