import argparse
import os

from septum._commands.common import become, prepare
from septum.backends import has_driver
from septum.build import goals
from septum.workspace import BACKENDS, Workspace


def run(workspace: Workspace, options: argparse.Namespace) -> int:
    # After an edit in an area, a job on the CPU need not wait for a GPU's compiler.
    prepare(workspace, options, {goals.CPU_JOBS if workspace.installation and _is_on_cpu() else goals.JOBS})
    become(["cmsRun", *options.rest], workspace.environment())


def _is_on_cpu() -> bool:
    if forced := os.environ.get("SEPTUM_ACCELERATOR"):
        return forced == "cpu"
    return not any(map(has_driver, BACKENDS[1:]))
