"""The table of commands. Each is the module of its name in _commands, imported only when used, to keep `run` quick."""

import argparse
import importlib
import os
import signal

from septum import backends
from septum._commands.common import positive
from septum.errors import SeptumError, did_you_mean, say
from septum.workspace import IS_BUNDLE, Workspace

_COMMANDS = {
    "run": "build what jobs need, then run cmsRun with the arguments that follow",
    "test": "build and run the tests",
    "build": "build; --backends, --arch, --cxxflags, --sanitize and --tune are remembered",
    "bench": "run a benchmark; `bench -h` lists them",
    "exec": "run the command that follows with the built programs on PATH",
    "env": 'print the variables of that environment, for eval "$(septum env)"',
    "bundle": "pack the build for a host with no network and no compiler",
}
# What follows these is another program's, whose options (-j, -h) may look like ours. It is left in `options.rest`.
_PASSING_ON = ("run", "exec", "bench")

_UNAVAILABLE_ACCELERATOR = 8035 % 256  # as cmsRun reports it


def main(arguments: list[str]) -> int:
    options = _parse(arguments)
    if options.accelerator:
        os.environ["SEPTUM_ACCELERATOR"] = options.accelerator
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that builds and tests are stopped too
    try:
        if IS_BUNDLE:
            from septum.bundle import check_host

            check_host()
        status: int = options.command.run(Workspace.open(options.area), options)
        return status
    except backends.UnavailableAccelerator as error:
        say(str(error))
        return _UNAVAILABLE_ACCELERATOR
    except (SeptumError, OSError) as error:
        say(str(error))
        return 1
    except KeyboardInterrupt:
        say("interrupted")
        return 128 + signal.SIGINT


def _accelerator(text: str) -> str:
    label = {name: label for label, name in backends.NAMES.items()}.get(text, text)
    if label not in backends.LABELS:
        raise argparse.ArgumentTypeError(f"'{text}' is none of {', '.join(backends.LABELS)}")
    return label


def _add_common_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("options of every command").add_argument
    add("--area", metavar="DIR", help="work on the packages in DIR or DIR/src")
    add("--accelerator", metavar="LABEL", type=_accelerator, help=f"use this one of {', '.join(backends.LABELS)}")
    add("-j", "--jobs", metavar="N", type=positive, help="build steps or tests at a time (default: the cores)")
    add("-k", "--keep-going", action="store_true", help="after an error, build whatever does not depend on it")
    add("--no-build", action="store_true", help="use the products as they are")


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="septum", description="Builds and runs CMSSW-style jobs.", allow_abbrev=False)
    _add_common_options(parser)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        # Without SUPPRESS, the defaults here would replace the options given before the command.
        own = commands.add_parser(
            name, help=summary, description=summary, argument_default=argparse.SUPPRESS, allow_abbrev=False
        )
        if name == chosen:
            _add_common_options(own)
            own.argument_default = None
            command = importlib.import_module(f"septum._commands.{name}")
            if hasattr(command, "add_options"):
                command.add_options(own)
            own.set_defaults(command=command)
    return parser


def _parse(arguments: list[str]) -> argparse.Namespace:
    position = 0
    while position < len(arguments) and arguments[position].startswith("-"):
        position += 2 if arguments[position] in ("--area", "--accelerator", "-j", "--jobs") else 1
    name = "".join(arguments[position : position + 1])
    parser = _parser(name)
    if name and name not in _COMMANDS and (advice := did_you_mean(name, _COMMANDS)):
        parser.error(f"there is no command '{name}'{advice}")
    end = _end_of_own_arguments(arguments, position + 1) if name in _PASSING_ON else len(arguments)
    options = parser.parse_args(arguments[:end] or ["--help"])
    options.rest = arguments[end:]
    return options


def _end_of_own_arguments(arguments: list[str], position: int) -> int:
    while position < len(arguments) and arguments[position].split("=")[0] in ("--area", "--accelerator", "--no-build"):
        position += 2 if arguments[position] in ("--area", "--accelerator") else 1
    return position
