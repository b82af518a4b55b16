"""The project's parts depend on each other one way, and as they say."""

import ast
import graphlib
import importlib.util

import pytest

from septum.workspace import ROOT


def python_modules():
    files = {file.relative_to(ROOT / "python").with_suffix("").parts: file for file in ROOT.glob("python/**/*.py")}
    for file in ROOT.glob("[A-Z]*/*/python/**/*.py"):
        parts = file.relative_to(ROOT).with_suffix("").parts
        files[parts[:2] + parts[3:]] = file
    return {".".join(parts).removesuffix(".__init__"): file for parts, file in files.items()}


def imports_of(name, modules):
    """Wherever they stand: in functions and under TYPE_CHECKING too."""
    package = name if modules[name].stem == "__init__" else name.rpartition(".")[0]
    for node in ast.walk(ast.parse(modules[name].read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (inner if (inner := f"{base}.{alias.name}") in modules else base for alias in node.names)


@pytest.mark.parametrize("depth", [None, 2], ids=["files", "folders"])
def test_no_python_imports_form_a_circle(depth):
    def part(name):
        return ".".join(name.split(".")[:depth])

    modules, graph = python_modules(), graphlib.TopologicalSorter()
    assert {"septum.cli", "FWCore.ParameterSet.Config"} <= modules.keys()
    for name in modules:
        graph.add(part(name), *{part(used) for used in imports_of(name, modules) if used in modules} - {part(name)})
    graph.prepare()  # its error names the circle
