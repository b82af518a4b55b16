import argparse
import re
from pathlib import Path

from septum._commands.common import become, choose_backend, prepare
from septum.build import goals, inference
from septum.build.request import is_built
from septum.build.stamp import files_under
from septum.errors import say
from septum.workspace import Workspace

_GOALS = {goals.JOBS, goals.TEST_PLUGINS, goals.BENCHMARKS, goals.BENCHMARK_PEER}
_REGISTRATION = re.compile(r'^\s*SEPTUM_BENCHMARK\(\s*"([^"]+)",((?:\s*"[^"]*")*)', re.MULTILINE)


def run(workspace: Workspace, options: argparse.Namespace) -> int:
    if set(options.rest) <= {"-h", "--help"} and not options.no_build:
        if not is_built(workspace, _GOALS):
            _list_from_sources(workspace)
            return 0
        if not is_built(workspace, inference.GOALS):
            say("there is also -f inference, which installs ONNX Runtime when it is first used")
    is_inference = any(re.fullmatch(r"(-f=?)?inference", word) for word in options.rest)
    prepare(workspace, options, _GOALS | inference.GOALS if is_inference else _GOALS)
    environment = workspace.environment(choose_backend(workspace).name)
    if is_inference and {"-h", "--help"}.isdisjoint(options.rest):
        environment["SEPTUM_ONNX_PYTHON"] = inference.python_with_onnx()
    become(["septumBench", *options.rest], environment)


def _list_from_sources(workspace: Workspace) -> None:
    """The client can list only what is built, and nobody should wait minutes for a list."""
    summaries = {}
    for layer in reversed(workspace.layers):
        for file in (file for package in layer.package_names() for file in files_under(layer.source / package)):
            if file.endswith((".cc", ".cpp", ".cxx")):
                for name, literals in _REGISTRATION.findall(Path(file).read_text("utf-8-sig", "replace")):
                    summaries[name] = "".join(literals.split('"')[1::2]).partition(":")[0]
    print("Usage: septum bench -f NAME [OPTIONS]")
    print("They are not all built yet. -f NAME -h builds them, and shows that one's options.")
    print("\nBenchmarks:", *(f"  {name:<16} {summaries[name]}" for name in sorted(summaries)), sep="\n")
