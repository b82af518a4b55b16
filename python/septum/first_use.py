"""ONNXProducer is built when a job first has one, since that installs ONNX Runtime. Every job imports this file."""

from __future__ import annotations

import os
import sys

from septum.errors import SeptumError, say

PACKAGE = "HeterogeneousCore/Inference"
PLUGIN = "ONNXProducer"
NO_BUILD = "SEPTUM_NO_BUILD"  # tells a job that the launcher was given --no-build


def provide_plugin() -> None:
    """Raises SeptumError if it cannot be had."""
    from septum.backends import inherited_build_path
    from septum.workspace import BUILD, IS_BUNDLE, IS_WHEEL, ROOT

    builds = inherited_build_path() or [str(ROOT / BUILD)]  # a notebook has none
    if _is_built(builds):
        return
    import subprocess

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
    python = os.environ.get("SEPTUM_PYTHON", sys.executable)
    command = [python, "-I", str(ROOT / "python/septum/__main__.py"), "build", PACKAGE]
    if subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=2).returncode != 0 or not _is_built(builds):
        raise SeptumError(f"{PLUGIN} needs ONNX Runtime, and could not be built; the cause is above")


def _is_built(builds: list[str]) -> bool:
    for folder in builds:
        try:
            with open(f"{folder}/host/lib/plugins.index", "rb") as index:
                if f"\t{PLUGIN}\n".encode() in index.read():
                    return True
        except OSError:  # the job reports that, if it matters
            continue
    return False
