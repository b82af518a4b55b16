import argparse
import shlex

from septum._commands.common import choose_backend, prepare
from septum.build import goals
from septum.workspace import Workspace


def run(workspace: Workspace, options: argparse.Namespace) -> int:
    prepare(workspace, options, {goals.JOBS})
    for name, value in workspace.variables(choose_backend(workspace).name).items():
        print(f"export {name}={shlex.quote(value)}")
    return 0
