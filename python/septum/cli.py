"""The commands of ./septum. A module that only some commands need is imported there, to keep `run` quick."""

import argparse
import os
import shlex
import signal
import sys
from collections.abc import Callable
from typing import NoReturn

from septum import backends
from septum.build import goals
from septum.build.request import Request, ensure_built
from septum.errors import SeptumError, did_you_mean, say
from septum.workspace import BACKENDS, IS_BUNDLE, Workspace

_UNAVAILABLE_ACCELERATOR = 8035 % 256  # as cmsRun reports it

Handler = Callable[[Workspace, argparse.Namespace], int]


def main(arguments: list[str]) -> int:
    options = _parse(arguments)
    if options.accelerator:
        os.environ["SEPTUM_ACCELERATOR"] = options.accelerator
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that builds and tests are stopped too
    try:
        if IS_BUNDLE:
            from septum.bundle import check_host

            check_host()
        handler: Handler = options.handler
        return handler(Workspace.open(options.area), options)
    except backends.UnavailableAccelerator as error:
        say(str(error))
        return _UNAVAILABLE_ACCELERATOR
    except (SeptumError, OSError) as error:
        say(str(error))
        return 1
    except KeyboardInterrupt:
        say("interrupted")
        return 128 + signal.SIGINT


def _run(workspace: Workspace, options: argparse.Namespace) -> int:
    _prepare(workspace, options, {goals.JOBS})
    _become(["cmsRun", *options.rest], workspace.environment())


def _exec(workspace: Workspace, options: argparse.Namespace) -> int:
    command = options.rest[1:] if options.rest[:1] == ["--"] else options.rest
    if not command:
        raise SeptumError("exec needs a command, as in: ./septum exec edmPluginDump")
    _prepare(workspace, options, {goals.JOBS})
    _become(command, workspace.environment(_choose_backend(workspace).name))


def _env(workspace: Workspace, options: argparse.Namespace) -> int:
    _prepare(workspace, options, {goals.JOBS})
    for name, value in workspace.variables(_choose_backend(workspace).name).items():
        print(f"export {name}={shlex.quote(value)}")
    return 0


def _build(workspace: Workspace, options: argparse.Namespace) -> int:
    names = [os.path.normpath(name).removeprefix("src/") for name in options.packages]
    known = list(workspace.package_names())
    for name in names:
        if name not in known:
            raise SeptumError(f"there is no package '{name}' in {workspace.source}{did_you_mean(name, known)}")
    wanted = set(names or [goals.JOBS])
    if options.tests:
        wanted |= set(map(goals.tests_of, names)) or {goals.EVERYTHING}
    changes = {name: getattr(options, name) for name in ("backends", "architectures", "cxxflags", "sanitize", "tune")}
    changes = {name: value for name, value in changes.items() if value is not None}
    ensure_built(workspace, Request(wanted, options.jobs, options.keep_going, changes))
    return 0


def _test(workspace: Workspace, options: argparse.Namespace) -> int:
    from septum.testing import catalogue, runner

    tests = catalogue.select(workspace, options.filters)
    _prepare(workspace, options, {goal for test in tests for goal in test.goals})
    choice = _choose_backend(workspace)
    return runner.run(workspace, tests, choice, options.jobs, options.timeout, options.verbose)


def _bench(workspace: Workspace, options: argparse.Namespace) -> int:
    _prepare(workspace, options, {goals.JOBS, goals.TEST_PLUGINS, goals.BENCHMARK_CLIENT})
    _become(["septumBench", *options.rest], workspace.environment(_choose_backend(workspace).name))


def _bundle(workspace: Workspace, options: argparse.Namespace) -> int:
    from septum.bundle_writer import check_request, write_bundle

    check_request(options.output)
    _prepare(workspace, options, {goals.EVERYTHING})
    write_bundle(workspace, options.output)
    return 0


def _prepare(workspace: Workspace, options: argparse.Namespace, wanted: set[str]) -> None:
    if not options.no_build:
        ensure_built(workspace, Request(wanted, options.jobs, options.keep_going))


def _choose_backend(workspace: Workspace) -> backends.Choice:
    choice = backends.choose(["*"], workspace.build_path)
    for warning in choice.warnings:
        say(f"warning: {warning}")
    return choice


def _become(command: list[str], environment: dict[str, str]) -> NoReturn:
    """Replaces this process, so that signals and the exit status are the command's own."""
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvpe(command[0], command, environment)
    except (OSError, ValueError) as error:
        say(f"cannot run '{command[0]}': {getattr(error, 'strerror', error)}")
        sys.exit(126 if isinstance(error, PermissionError) else 127)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive whole number")
    return int(text)


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _accelerator(text: str) -> str:
    label = {name: label for label, name in backends.NAMES.items()}.get(text, text)
    if label not in backends.LABELS:
        raise argparse.ArgumentTypeError(f"'{text}' is none of {', '.join(backends.LABELS)}")
    return label


def _add_common_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--area", metavar="DIR", help="work on the packages in DIR or DIR/src")
    add("--accelerator", metavar="LABEL", type=_accelerator, help=f"use this one of {', '.join(backends.LABELS)}")
    add("-j", "--jobs", metavar="N", type=_positive, help="build steps or tests at a time (default: the cores)")
    add("-k", "--keep-going", action="store_true", help="after an error, build whatever does not depend on it")
    add("--no-build", action="store_true", help="use the products as they are")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="septum", description="Builds and runs CMSSW-style jobs.", allow_abbrev=False)
    _add_common_options(parser)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, handler: Handler, summary: str) -> Callable[..., object]:
        sub = commands.add_parser(
            name, help=summary, description=summary, argument_default=argparse.SUPPRESS, allow_abbrev=False
        )
        _add_common_options(sub)
        sub.set_defaults(handler=handler)
        return sub.add_argument

    command("run", _run, "build what jobs need, then run cmsRun with the arguments that follow")
    add = command("test", _test, "build and run the tests")
    add("filters", metavar="FILTER", nargs="*", default=[], help="run the tests whose names hold one of these")
    add("--timeout", metavar="SECONDS", type=_positive, default=600, help="for each program or file (default: 600)")
    add("-v", "--verbose", action="store_true", default=False, help="show the output of passing tests too")
    add = command("build", _build, "build; --backends, --arch, --cxxflags, --sanitize and --tune are remembered")
    add("packages", metavar="Sub/Package", nargs="*", default=[], help="only these, and what they need")
    add("--tests", action="store_true", default=False, help="their tests too")
    add("--backends", metavar="LIST", type=_words, default=None, help=f"any of {','.join(BACKENDS)}")
    add("--arch", metavar="LIST", type=_words, default=None, dest="architectures", help="such as sm_90,gfx90a")
    add("--cxxflags", metavar="FLAGS", type=shlex.split, default=None, help="more compiler flags, as in --cxxflags=-g")
    add("--sanitize", metavar="KIND", type=_words, default=None, help="thread or address; '' for neither")
    add("--tune", metavar="native", type=_words, default=None, help="for this machine's processor; '' for any x86-64")
    command("bench", _bench, "run a benchmark; `bench -h` lists them")
    command("exec", _exec, "run the command that follows with the built programs on PATH")
    command("env", _env, 'print the variables of that environment, for eval "$(./septum env)"')
    add = command("bundle", _bundle, "pack the build for a host with no network and no compiler")
    add("output", metavar="OUT.tar.gz")
    return parser


def _parse(arguments: list[str]) -> argparse.Namespace:
    end = _end_of_own_arguments(arguments)
    options = _parser().parse_args(arguments[:end] or ["--help"])
    options.rest = arguments[end:]
    return options


def _end_of_own_arguments(arguments: list[str]) -> int:
    """What follows `run`, `exec` or `bench` is another program's, whose options (-j, -h) may look like ours."""
    position = 0
    while position < len(arguments) and arguments[position].startswith("-"):
        position += 2 if arguments[position] in ("--area", "--accelerator", "-j", "--jobs") else 1
    if arguments[position : position + 1] not in (["run"], ["exec"], ["bench"]):
        return len(arguments)
    position += 1
    while position < len(arguments) and arguments[position].split("=")[0] in ("--area", "--accelerator", "--no-build"):
        position += 2 if arguments[position] in ("--area", "--accelerator") else 1
    return position
