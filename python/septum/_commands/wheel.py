import argparse
from pathlib import Path

from septum._commands.common import prepare
from septum.errors import SeptumError, say
from septum.wheel.writer import goals_for, write_wheel
from septum.workspace import IS_BUNDLE, IS_WHEEL, Workspace


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", nargs="?", default="dist", help="where to write it (default: dist)")


def run(workspace: Workspace, options: argparse.Namespace) -> int:
    if IS_BUNDLE or IS_WHEEL:
        raise SeptumError("only a checkout can make a wheel")
    if options.area and workspace.installation:
        raise SeptumError("a wheel holds only Septum's own packages: leave out --area, or make a bundle")
    checkout = workspace.layers[-1]
    prepare(checkout, options, goals_for(checkout, options.no_build))
    wheel = write_wheel(checkout, Path(options.folder))
    say(f"wrote {wheel} ({wheel.stat().st_size / 2**20:.1f} MiB)")
    return 0
