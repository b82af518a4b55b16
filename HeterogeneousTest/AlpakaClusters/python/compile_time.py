"""The part of `septum bench -f gpu` that times the compiler, on the kernel of `septum new producer --alpaka`."""

import argparse
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from FWCore.Benchmark.script import Figure, main, run_timed
from septum.workspace import IS_BUNDLE, Workspace

_NAME = "Compiling a small .dev.cc file for serial"


def _measure(_: argparse.Namespace, folder: Path) -> Iterator[Figure]:
    if IS_BUNDLE:
        yield Figure(_NAME, None, note="a bundle has no compiler")
        return
    from septum.build import generated
    from septum.build.plan import Plan
    from septum.build.project import Project
    from septum.build.settings import Settings

    run_timed([sys.executable, "-m", "septum", "--area", folder, "new", "producer", "Demo/Hits", "--alpaka"])
    settings = Settings({"backends": ["cpu"]}, [])
    plan = Plan(Project(Workspace.open(str(folder)), settings), settings)
    generated.write_headers(plan.project)
    (step,) = (step for target, step in plan.steps.items() if "SerialSync" in target and target.endswith(".dev.cc.o"))
    os.chdir(folder)
    Path(step.target).parent.mkdir(parents=True)
    os.environ["CCACHE_DISABLE"] = "1"
    yield Figure(_NAME, sum(run_timed(command).cpu_seconds for command in step.commands), "s", at_most=3)


if __name__ == "__main__":
    main("gpu", _measure, (), ())
