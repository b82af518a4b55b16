import argparse
import os
import shlex

from septum.build import goals, inference
from septum.build.request import Request, ensure_built
from septum.errors import SeptumError, did_you_mean
from septum.known_backends import BACKENDS
from septum.workspace import Workspace


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("packages", metavar="Sub/Package", nargs="*", default=[], help="only these, and what they need")
    add("--tests", action="store_true", help="their tests too")
    add("--backends", metavar="LIST", type=_words, help=f"any of {','.join(BACKENDS)}")
    add("--arch", metavar="LIST", type=_words, dest="architectures", help="such as sm_90,gfx90a")
    add("--cxxflags", metavar="FLAGS", type=shlex.split, help="more compiler flags, as in --cxxflags=-g")
    add("--sanitize", metavar="KIND", type=_words, help="thread or address; '' for neither")
    add("--tune", metavar="native", type=_words, help="for this machine's processor; '' for any x86-64")


def run(workspace: Workspace, options: argparse.Namespace) -> int:
    names = [os.path.normpath(name).removeprefix("src/") for name in options.packages]
    known = list(workspace.package_names())
    for name in names:
        if name not in (*known, goals.PORTABLE):
            raise SeptumError(f"there is no package '{name}' in {workspace.source}{did_you_mean(name, known)}")
    wanted = set(names or [goals.JOBS])
    if options.tests:
        own_tests = map(goals.tests_of, known)
        wanted |= set(map(goals.tests_of, names)) or {goals.EVERYTHING, *inference.GOALS.intersection(own_tests)}
    changes = {name: getattr(options, name) for name in ("backends", "architectures", "cxxflags", "sanitize", "tune")}
    changes = {name: value for name, value in changes.items() if value is not None}
    ensure_built(workspace, Request(wanted, options.jobs, options.keep_going, changes))
    return 0


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()
