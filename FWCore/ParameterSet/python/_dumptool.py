"""The program edmConfigDump."""

from __future__ import annotations

import argparse
import contextlib
import os
import sys

from ._errors import JobError
from ._process import Process
from ._reads import reads
from ._run import withProcess


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="edmConfigDump", description="Prints a configuration as one Python file that needs no other."
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="write to this file instead")
    parser.add_argument("--prune", action="store_true", help="leave out what the job would not use")
    parser.add_argument("--pruneVerbose", action="store_true", help="the same, and list what is left out")
    parser.add_argument("file", help="the configuration")
    parser.add_argument("args", nargs=argparse.REMAINDER, help="arguments for the configuration")
    arguments = parser.parse_args()
    with contextlib.suppress(OSError):
        if arguments.output and os.path.samefile(arguments.output, arguments.file):
            parser.error(f"the output '{arguments.output}' is the configuration itself")
    return arguments


def _wasRead(path: str) -> bool:
    return os.path.exists(path) and any(os.path.exists(file) and os.path.samefile(file, path) for file in reads.files)


def main() -> int:
    arguments, stdout = _arguments(), sys.stdout

    def dump(process: Process) -> str:
        if arguments.prune or arguments.pruneVerbose:
            with contextlib.redirect_stdout(stdout):
                Process.prune(process, verbose=arguments.pruneVerbose)
        return Process.dumpPython(process)

    try:
        # What the configuration prints is no part of the dump.
        with contextlib.redirect_stdout(sys.stderr):
            text = withProcess([arguments.file, *arguments.args], None, dump)
        if arguments.output and _wasRead(arguments.output):
            raise OSError(f"the output '{arguments.output}' is a file that the configuration reads")
        with open(arguments.output or stdout.fileno(), "w", encoding="utf-8", closefd=bool(arguments.output)) as file:
            stdout.flush()
            file.write(text)
    except BrokenPipeError:
        return 1
    except (JobError, OSError) as error:
        print(f"edmConfigDump: {error}", file=sys.stderr)
        return 1
    return 0
