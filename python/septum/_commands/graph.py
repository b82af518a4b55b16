import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from septum._commands.common import prepare
from septum._graph import to_dot
from septum.build import goals
from septum.errors import SeptumError
from septum.files import check_writable, write_whole
from septum.workspace import Workspace

_FORMATS = ("svg", "png", "pdf", "dot")
_LAYOUT_SECONDS = 120


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("configuration", metavar="CONFIG", help="the job's configuration file")
    add("arguments", metavar="ARG", nargs="*", default=[], help="for the configuration; after -- if they have dashes")
    add("-o", "--output", metavar="FILE", help=f"ends in .{', .'.join(_FORMATS)} (default: print the .dot text)")


def run(workspace: Workspace, options: argparse.Namespace) -> int:
    environment = workspace.environment()
    kind = "dot" if options.output is None else Path(options.output).suffix[1:].lower()
    if kind not in _FORMATS:
        raise SeptumError(f"'{options.output}' must end in one of .{', .'.join(_FORMATS)}")
    if kind != "dot" and not shutil.which("dot", path=environment["PATH"]):
        raise SeptumError(f"drawing a .{kind} file needs Graphviz's dot: install it, or write a .dot file")
    if options.output:
        check_writable(options.output)
    prepare(workspace, options, {goals.JOBS})
    with tempfile.TemporaryDirectory(prefix="septum-graph-") as scratch:
        plan = Path(scratch, "plan.json")
        command = ["cmsRun", f"--internal-plan={plan}", "--", options.configuration, *options.arguments]
        # What the configuration prints must not get into the graph's text.
        if status := subprocess.run(command, env=environment, stdout=sys.stderr).returncode:
            return status if status > 0 else 128 - status
        if not plan.exists():
            raise SeptumError(f"{options.configuration} ended the job before it was planned")
        text = to_dot(json.loads(plan.read_bytes())).encode()
    if options.output is None:
        sys.stdout.buffer.write(text)
    else:
        write_whole(options.output, text if kind == "dot" else _render(text, kind, environment))
    return 0


def _render(text: bytes, kind: str, environment: dict[str, str]) -> bytes:
    try:
        result = subprocess.run(
            ["dot", f"-T{kind}"], input=text, env=environment, stdout=subprocess.PIPE, timeout=_LAYOUT_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise SeptumError(
            f"Graphviz found no layout within {_LAYOUT_SECONDS} s: write a .dot file, and draw it with sfdp"
        ) from None
    if result.returncode != 0:
        raise SeptumError("Graphviz's dot has failed; its messages are above")
    return result.stdout
