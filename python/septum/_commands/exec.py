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
    environment = workspace.environment(choose_backend(workspace).name)
    if "pytest" in command:  # an area has no conftest.py that names the fixtures
        environment["PYTEST_ADDOPTS"] = f"-p septum.testing.fixtures {environment.get('PYTEST_ADDOPTS', '')}"
    become(command, environment)
