"""What differs once a wheel is installed."""

import json
import os
import sys
from collections.abc import Mapping
from typing import Any

from septum.backends import has_driver
from septum.build.settings import Settings, has_compiler
from septum.errors import SeptumError, say
from septum.workspace import PREFIX, ROOT, WHEEL_MARKER


def septum() -> int:
    """The entry point of that command."""
    from septum.cli import main

    return main(sys.argv[1:])


def program() -> int:
    """The entry point of cmsRun and every other program: it starts the built one of the same name."""
    from septum.cli import main

    name = os.path.basename(sys.argv[0])
    return main(["run", *sys.argv[1:]] if name == "cmsRun" else ["exec", name, *sys.argv[1:]])


def check_environment() -> None:
    if missing := [os.path.basename(file) for file in _marker()["libraries"] if not os.path.exists(PREFIX / file)]:
        raise SeptumError(
            f"this wheel was built against {', '.join(missing)}, which {PREFIX} lacks: install it in an environment "
            f"made from {ROOT}/environment.yml, with the same versions, or build it again in this one"
        )


def run_paths_miss_environment() -> bool:
    """They lead to the environment that holds the wheel, and then to the one that it was built in."""
    return _marker()["prefix"] != str(PREFIX) and ROOT.parents[3] != PREFIX / "lib"


def refuse_changes(changes: Mapping[str, list[str]]) -> None:
    if changes:
        raise SeptumError(
            "the build settings of a wheel are fixed: install it again with others, as in "
            "pip install -C backends=cpu,cuda -C arch=sm_90 CHECKOUT (see docs/installing.md)"
        )


def area_settings(installed: Settings) -> Settings:
    """The wheel may come from a machine with more compilers."""
    usable = [backend for backend in installed.backends() if backend == "cpu" or has_compiler(backend)]
    for backend in installed.backends():
        if backend not in usable and has_driver(backend):
            say(f"warning: there is no compiler for {backend}, so the area's device code needs --accelerator cpu")
    return installed.changed({"backends": usable})


def _marker() -> Any:
    return json.loads((ROOT / WHEEL_MARKER).read_bytes())
