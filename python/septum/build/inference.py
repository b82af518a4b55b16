"""Who needs the inference package, which is built only on demand, and who must build it for themselves."""

import sys
from collections.abc import Iterable
from pathlib import Path

from septum.build import goals
from septum.build.stamp import files_under
from septum.first_use import PACKAGE, PLUGIN
from septum.workspace import IS_WHEEL, Workspace

TOOL = "onnxruntime"
GOALS = {PACKAGE, goals.tests_of(PACKAGE)}


def is_linked_by(area: Workspace) -> bool:
    return _mention(area.build_files(), PACKAGE, "PhysicsTools/ONNXRuntime")


def is_used_by(area: Workspace) -> bool:
    """By its code or by the configurations that lie in it."""
    in_packages = (Path(file) for name in area.package_names() for file in files_under(area.source / name))
    files = (*area.top.glob("*.py"), *area.source.glob("*.py"), *(file for file in in_packages if file.suffix == ".py"))
    return is_linked_by(area) or is_built_by(area) or _mention(files, PLUGIN)


def is_built_by(area: Workspace) -> bool:
    """A process can hold only one ONNX Runtime, so an area that may get another than the installation's does."""
    return _mention(area.tool_descriptions(), TOOL) or (IS_WHEEL and _mention(area.build_files(), TOOL, PACKAGE))


def python_with_onnx() -> str:
    """For writing the models of the tests and the benchmark. Raises SeptumError if there can be none."""
    from importlib.util import find_spec

    from septum.build import extras  # slow to import, and every command imports this file

    if find_spec("onnx"):
        return sys.executable
    # With the environment's versions, little need be downloaded.
    return str(extras.provide(["onnx >=1.17,<2", *extras.as_in_environment("python", "numpy")]) / "bin/python3")


def _mention(files: Iterable[Path], *words: str) -> bool:
    texts = (file.read_bytes().lower() for file in files if file.is_file())
    return any(word.lower().encode() in text for text in texts for word in words)
