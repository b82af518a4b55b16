"""Reports what there is, and builds nothing: it must work on a tree that does not build."""

import argparse
import os
import re
import subprocess
from pathlib import Path

from septum import allowance, backends
from septum.build import device, tools
from septum.build.settings import Settings
from septum.errors import SeptumError
from septum.workspace import IS_BUNDLE, IS_WHEEL, PREFIX, Workspace

_VERSION = re.compile(r"(?:HIP version:|, V|\)) ?(\d+\.\d+(?:\.\d+)?)")  # as hipcc, nvcc and g++ print it
_VERSION_SECONDS = 30


def run(workspace: Workspace, options: argparse.Namespace) -> int:
    installation = workspace.layers[-1]
    usable = []
    for label, name in backends.NAMES.items():
        is_built = os.path.exists(installation.build / name / "bin/rocmIsEnabled")
        rows = [("compiler", _compiler(name)), ("built", "yes" if is_built else _how_to_build(installation, name))]
        try:
            rows += [("device", each) for each in backends.devices(label, workspace.build_path)]
            usable.append(label)
        except backends.UnavailableAccelerator as cause:
            rows.append(("because", str(cause)))
        if name == "cpu":
            rows.append(("cores", str(allowance.cores())))
        print(f"{label} ({name} back end): {'usable' if label in usable else 'not usable'}")
        for heading, text in rows:
            print(f"  {heading:<10}{text}")
    forced = os.environ.get("SEPTUM_ACCELERATOR")
    if forced and forced not in usable:
        raise backends.UnavailableAccelerator(f"{forced} was asked for, and is not usable")
    print(f"Jobs use {forced or usable[0]}, " + ("as asked." if forced else "unless they allow only others."))
    return 0


def _compiler(backend: str) -> str:
    try:
        return _with_version(Path(tools.host_toolchain().cxx) if backend == "cpu" else device.require_compiler(backend))
    except SeptumError as error:
        is_unneeded = IS_BUNDLE and backend == "cpu"
        return f"there is no g++ in {PREFIX}/bin; a bundle needs none" if is_unneeded else str(error)


def _with_version(compiler: Path) -> str:
    try:
        answer = subprocess.run(
            [compiler, "--version"], capture_output=True, text=True, errors="replace", timeout=_VERSION_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"{compiler} does not run: {error}"
    if version := _VERSION.search(answer.stdout):
        return f"{compiler} {version[1]}"
    complaint = answer.stderr.strip().partition("\n")[0] or f"exit status {answer.returncode}"
    return f"{compiler} does not run: {complaint}" if answer.returncode else str(compiler)


def _how_to_build(installation: Workspace, backend: str) -> str:
    present = Settings.load(installation).backends()
    if backend in present and not IS_BUNDLE and not IS_WHEEL:
        return "not yet: the next command that needs it will build it"
    return f"no; {backends.how_to_build(dict.fromkeys([*present, backend]))}"
