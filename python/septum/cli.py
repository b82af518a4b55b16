"""The table of commands. Each is the module of its name in _commands, imported only when used, to keep `run` quick."""

import argparse
import importlib
import os
import signal
import sys

from septum import backends, first_use
from septum._commands.common import positive
from septum.errors import SeptumError, did_you_mean, say
from septum.known_backends import LABEL_OF
from septum.workspace import IS_BUNDLE, IS_WHEEL, ROOT, Workspace, check_wheels_environment, find_job

_COMMANDS = {
    "run": "build what jobs need, then run cmsRun with the arguments that follow",
    "test": "build and run the tests",
    "new": "write a package with a module, a job and a test",
    "build": "build; --backends, --arch, --cxxflags, --sanitize and --tune are remembered",
    "submit": "run a job as shards, on this machine or a cluster, and merge their outputs",
    "merge": "join the outputs of a job's shards",
    "plot": "draw the histograms in a job's file",
    "bench": "run a benchmark; `bench -h` lists them",
    "graph": "draw a job's modules, products and paths",
    "compare": "run a job's device modules on the CPU and on the GPU, and compare their products",
    "exec": "run the command that follows with the built programs on PATH",
    "env": 'print the variables of that environment, for eval "$(septum env)"',
    "bundle": "pack the build for a host with no network and no compiler",
    "wheel": "pack the build for pip",
    "devices": "show compilers, back ends and devices, and why any is unusable",
}
# What follows these is another program's, whose options (-j, -h) may look like ours. It is left in `options.rest`.
_PASSING_ON = ("run", "exec", "bench")
# These take a configuration, which may be one of the ready jobs in config/.
_TAKING_JOBS = ("run", "graph", "compare", "submit")
# Of the options that may follow `run`.
_WITHOUT_VALUE = ("--no-build", "-h", "--help", "-e", "--enablejobreport", "--strict")
_EPILOG = "`septum COMMAND --help` shows a command's options. The manual is in {}; start with tutorial.md."

_UNAVAILABLE_ACCELERATOR = 8035 % 256  # as cmsRun reports it


def main(arguments: list[str]) -> int:
    options = _parse(arguments)
    if options.accelerator:
        os.environ["SEPTUM_ACCELERATOR"] = options.accelerator
    os.environ.pop(first_use.NO_BUILD, None)
    if options.no_build:
        os.environ[first_use.NO_BUILD] = "1"
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that builds and tests are stopped too
    try:
        if IS_BUNDLE:
            from septum.bundle import check_host

            check_host()
        if IS_WHEEL:
            check_wheels_environment()
        status: int = options.command.run(
            Workspace.open(options.area, may_be_new=options.command_name == "new"), options
        )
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


def wheel_command() -> int:
    """The entry point of all that a wheel puts on PATH. A program's starts the built one of the same name."""
    name = os.path.basename(sys.argv[0])
    return main([*{"septum": [], "cmsRun": ["run"]}.get(name, ["exec", name]), *sys.argv[1:]])


class _ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object) -> None:
        from septum.wheel.metadata import version

        print(f"septum {version()}")
        parser.exit()


def _accelerator(text: str) -> str:
    label = LABEL_OF.get(text, text)
    if label not in backends.LABELS:
        raise argparse.ArgumentTypeError(f"'{text}' is none of {', '.join(backends.LABELS)}")
    return label


def _add_common_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("options of every command").add_argument
    add("--area", metavar="DIR", help="work on the packages in DIR or DIR/src (default: the area that you are in)")
    add("--accelerator", metavar="LABEL", type=_accelerator, help=f"use this one of {', '.join(backends.LABELS)}")
    add("-j", "--jobs", metavar="N", type=positive, help="build steps or tests at a time (default: what fits)")
    add("-k", "--keep-going", action="store_true", help="after an error, build whatever does not depend on it")
    add("--no-build", action="store_true", help="use the products as they are")


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="septum",
        description="Builds and runs CMSSW-style jobs.",
        epilog=_EPILOG.format(str(ROOT / "docs").replace("%", "%%")),
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show Septum's version and exit")
    _add_common_options(parser)
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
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
    if name in _TAKING_JOBS:
        arguments = _with_ready_job(arguments)
    if name == "run":
        arguments = [*arguments[: position + 1], *_own_options_first(arguments[position + 1 :])]
    if name == "test":  # a filter that only excludes looks like an option
        arguments = [f"*{word}" if word.startswith("-*") else word for word in arguments]
    if name == "submit":  # the configuration's arguments stand among ours
        end = arguments.index("--") if "--" in arguments else len(arguments)
        options, unknown = parser.parse_known_args(arguments[:end])
        options.unknown, options.rest = unknown, unknown + arguments[end + 1 :]
    else:
        end = _end_of_own_arguments(arguments, position + 1) if name in _PASSING_ON else len(arguments)
        if name == "exec" and arguments[end : end + 1] in (["-h"], ["--help"]):  # there is no program yet to ask
            end += 1
        options = parser.parse_args(arguments[:end] or ["--help"])
        options.rest = arguments[end:]
    options.command_name = name
    return options


def _with_ready_job(arguments: list[str]) -> list[str]:
    for position, word in enumerate(arguments):
        if word.endswith(".py"):
            return [*arguments[:position], find_job(word), *arguments[position + 1 :]]
    return arguments


def _own_options_first(words: list[str]) -> list[str]:
    """Up to the configuration, ours may stand among cmsRun's."""
    ours: list[str] = []
    theirs: list[str] = []
    position = 0
    while position < len(words) and words[position].startswith("-") and words[position] != "--":
        word = words[position]
        is_whole = word in _WITHOUT_VALUE or "=" in word or (word[1:2] != "-" and len(word) > 2)  # as in -n4
        option = words[position : position + (1 if is_whole else 2)]
        (ours if _end_of_own_arguments([word], 0) else theirs).extend(option)
        position += len(option)
    return [*ours, *theirs, *words[position:]]


def _end_of_own_arguments(arguments: list[str], position: int) -> int:
    while position < len(arguments) and arguments[position].split("=")[0] in ("--area", "--accelerator", "--no-build"):
        position += 2 if arguments[position] in ("--area", "--accelerator") else 1
    return position
