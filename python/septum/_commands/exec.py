import argparse

from septum._commands.common import become, choose_backend, prepare
from septum.build import goals
from septum.errors import SeptumError
from septum.workspace import Workspace


def run(workspace: Workspace, options: argparse.Namespace) -> int:
    command = options.rest[1:] if options.rest[:1] == ["--"] else options.rest
    if not command:
        raise SeptumError("exec needs a command, as in: septum exec edmPluginDump")
    prepare(workspace, options, {goals.JOBS})
    become(command, workspace.environment(choose_backend(workspace).name))
