import argparse

from septum._commands.common import become, prepare
from septum.build import goals
from septum.workspace import Workspace


def run(workspace: Workspace, options: argparse.Namespace) -> int:
    prepare(workspace, options, {goals.JOBS})
    become(["cmsRun", *options.rest], workspace.environment())
