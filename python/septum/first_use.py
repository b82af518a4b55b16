"""What is built only when a job first uses it: ONNXProducer, which installs ONNX Runtime, and the portable packages.

Every job imports this file.
"""

from __future__ import annotations

import os
import sys

from septum.errors import SeptumError, say

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec

PORTABLE = "portable"  # a goal of the build
_PORTABLE_PLUGIN = "AlpakaServiceSerialSync"
PACKAGE = "HeterogeneousCore/Inference"
PLUGIN = "ONNXProducer"
NO_BUILD = "SEPTUM_NO_BUILD"  # tells a job that the launcher was given --no-build


def provide_plugin() -> None:
    """Raises SeptumError if it cannot be had."""
    if _is_built(PLUGIN):
        return
    from septum.workspace import IS_BUNDLE, IS_WHEEL

    if IS_BUNDLE:
        raise SeptumError(f"this bundle has no {PLUGIN}: make it again with `septum bundle --inference`")
    if IS_WHEEL:
        raise SeptumError(
            f"this wheel has no {PLUGIN}, since ONNX Runtime could not be installed when it was made: "
            "install Septum again, with a network and with micromamba, mamba or conda on PATH"
        )
    if os.environ.get(NO_BUILD):
        raise SeptumError(f"{PLUGIN} is built on first use: run the job once without --no-build")
    say(f"this job is the first with an {PLUGIN}, so {PACKAGE} is built now")
    if not _build(PACKAGE) or not _is_built(PLUGIN):
        raise SeptumError(f"{PLUGIN} needs ONNX Runtime, and could not be built; the cause is above")


def provide_portable(name: str) -> bool:
    """For a job that needs the plugin or Python module of that name. Says whether it has built anything."""
    if "alpaka" not in name.lower() or os.environ.get(NO_BUILD) or _is_built(_PORTABLE_PLUGIN):
        return False
    from septum.workspace import IS_BUNDLE, IS_WHEEL

    if IS_BUNDLE or IS_WHEEL:
        return False
    say("this job is the first with a portable module, so Septum's portable packages are built now")
    if not _build(PORTABLE):
        raise SeptumError("the portable packages could not be built; the cause is above")
    return True


class PortableFiles:
    """The last of `sys.meta_path`, for the `_cfi` files that the build of a portable plugin writes."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, _target: object = None, /) -> ModuleSpec | None:
        if not name.startswith("HeterogeneousCore.") or not provide_portable(name):
            return None
        from importlib.machinery import PathFinder

        PathFinder.invalidate_caches()
        return PathFinder.find_spec(name, path)


def _build(goal: str) -> bool:
    import subprocess

    from septum.workspace import ROOT

    python = os.environ.get("SEPTUM_PYTHON", sys.executable)
    command = [python, "-I", str(ROOT / "python/septum/__main__.py"), "build", goal]
    return subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=2).returncode == 0


def _is_built(plugin: str) -> bool:
    from septum.backends import inherited_build_path
    from septum.workspace import BUILD, ROOT

    for folder in inherited_build_path() or [str(ROOT / BUILD)]:  # a notebook has none
        try:
            with open(f"{folder}/host/lib/plugins.index", "rb") as index:
                if f"\t{plugin}\n".encode() in index.read():
                    return True
        except OSError:  # the job reports that, if it matters
            continue
    return False
