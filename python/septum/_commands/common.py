"""Steps that several commands take."""

import argparse
import os
import signal
import sys
from typing import NoReturn

from septum import backends
from septum.build.request import Request, ensure_built
from septum.errors import say
from septum.known_backends import GPUS
from septum.workspace import Workspace

_RUNNING_HERE = ("run", "test", "bench", "graph", "compare")  # the other commands may build for another machine


def prepare(workspace: Workspace, options: argparse.Namespace, wanted: set[str]) -> None:
    """Builds the `wanted` goals, unless told not to."""
    if not options.no_build:
        cpu_suffices = options.command_name in _RUNNING_HERE and _has_only_cpu()
        ensure_built(workspace, Request(wanted, options.jobs, options.keep_going, cpu_suffices=cpu_suffices))


def _has_only_cpu() -> bool:
    if forced := os.environ.get("SEPTUM_ACCELERATOR"):
        return forced == "cpu"
    return not any(map(backends.has_driver, GPUS))


def choose_backend(workspace: Workspace) -> backends.Choice:
    choice = backends.choose(["*"], workspace.build_path)
    for warning in choice.warnings:
        say(f"warning: {warning}")
    return choice


def become(command: list[str], environment: dict[str, str]) -> NoReturn:
    """Replaces this process, so that signals and the exit status are the command's own."""
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvpe(command[0], command, environment)
    except (OSError, ValueError) as error:
        say(f"cannot run '{command[0]}': {getattr(error, 'strerror', error)}")
        sys.exit(126 if isinstance(error, PermissionError) else 127)


def positive(text: str) -> int:
    """An option's type."""
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive whole number")
    return int(text)
