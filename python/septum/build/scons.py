"""Runs inside SCons, which finds the headers, decides what is out of date and runs the steps in parallel."""

import functools
import json
import os
import shlex
import shutil
import subprocess
import sys
from typing import Any

import SCons.Scanner.C
import SCons.SConsign
import SCons.Script


def declare(file: str) -> None:
    with open(file, encoding="utf-8") as stream:
        work = json.load(stream)
    SCons.Script.DefaultEnvironment(tools=[])
    base = SCons.Script.Environment(tools=[])
    SCons.SConsign.File(os.path.abspath(os.path.join(os.path.dirname(file), ".sconsign")))
    top = base.Dir("#")
    scanner = SCons.Scanner.C.CScanner()
    # Nodes, not names: SCons would expand a $ in a name.
    for step in work["steps"]:
        action = SCons.Script.Action(_run, strfunction=None)
        sources = [top.File(name) for name in step["inputs"]]
        scanned = 1 if step["include_path"] else 0
        target = base.Command(
            top.File(step["target"]),
            sources[:scanned],
            action,
            source_scanner=scanner,
            CPPPATH=[top.Dir(folder) for folder in step["include_path"]],
            STEP=functools.partial(_execute, step),
        )
        base.Depends(target, [*sources[scanned:], base.Value(json.dumps(step["commands"]))])
    SCons.Script.Default([top.File(name) for name in work["targets"]])


def _run(target: Any, source: Any, env: Any) -> int:
    return int(env["STEP"]())


def _execute(step: dict[str, Any]) -> int:
    _show(f"septum: {step['title']}\n")
    if folder := step["empty_folder"]:
        shutil.rmtree(folder, ignore_errors=True)
        os.makedirs(folder)
    for command in step["commands"]:
        result = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        # In one piece, so that parallel steps do not mix their messages.
        output = result.stdout.decode(errors="replace")
        _show(f"{output}septum: failed: {shlex.join(command)}\n" if result.returncode else output)
        if result.returncode:
            return 1
    return 0


def _show(text: str) -> None:
    sys.stderr.write(text)
    sys.stderr.flush()
