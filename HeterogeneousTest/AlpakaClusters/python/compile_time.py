"""The part of `septum bench -f gpu` that times the compiler, on this package's three kernels."""

import argparse
import json
import os
from collections.abc import Iterator
from pathlib import Path

from FWCore.Benchmark.script import Figure, main, run_timed
from septum.workspace import ROOT, Workspace

_NAME = "Compiling the chain's .dev.cc file for serial"
_OBJECT = "AlpakaClustersPortablePluginsSerialSync/alpaka/Algorithms.dev.cc.o"


def _measure(_: argparse.Namespace, folder: Path) -> Iterator[Figure]:
    record = Workspace(ROOT).build / "steps.json"
    if not record.exists():
        yield Figure(_NAME, None, note="this needs a checkout")
        return
    (step,) = (each for each in json.loads(record.read_bytes())["steps"] if each["target"].endswith(_OBJECT))
    (command,) = step["commands"]
    command[command.index(step["target"])] = folder / "unit.o"
    os.chdir(ROOT)
    os.environ["CCACHE_DISABLE"] = "1"
    yield Figure(_NAME, run_timed(command).cpu_seconds, "s", at_most=3)


if __name__ == "__main__":
    main("gpu", _measure, (), ())
