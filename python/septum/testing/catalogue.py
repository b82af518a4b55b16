"""Which tests exist: programs and commands of test/BuildFile.xml, and pytest files."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from septum.build import alpaka, goals
from septum.errors import SeptumError
from septum.known_backends import BACKENDS
from septum.workspace import HOST, IS_BUNDLE, IS_WHEEL, Workspace

BUNDLED = "tests.json"  # a bundle cannot read BuildFiles, since it lacks the tools that they ask for


@dataclass(frozen=True)
class Test:
    name: str  # Sub/Package/test/NAME, or test/NAME
    kind: str  # program, command or pytest
    goals: Sequence[str]
    variants: Sequence[str] = (HOST,)
    command: str = ""
    skip: str = ""  # the reason, if it cannot run
    uses_device: bool = False  # it takes a slot, and runs once for each architecture
    catch2: int = 0  # the version, for a program that uses it
    alpaka_backend: str = ""  # its suffix
    cases: Sequence[str] = ()  # if only some are to run
    left_out: Sequence[str] = ()  # the other cases, if it is wanted as a whole but for these


def load(workspace: Workspace) -> list[Test]:
    if IS_WHEEL and not workspace.installation:
        raise SeptumError("Septum's own tests are run from a checkout, and yours inside their area or with --area")
    if IS_BUNDLE:
        tests = [Test(**entry) for entry in json.loads((workspace.build / BUNDLED).read_bytes())]
    else:
        tests = list(declared(workspace))
    if not tests:
        raise SeptumError(f"there are no tests in {workspace.source}")
    return tests


def declared(workspace: Workspace) -> Iterator[Test]:
    from septum.build import tools
    from septum.build.project import Project

    project = Project(workspace)
    for package in project.own:
        own_tests = goals.tests_of(package.name)
        all_needs = [project.needs(product) for product in package.products]
        for_jobs = [own_tests, goals.JOBS, goals.TEST_PLUGINS]
        if any(used.name == "FWCore/Benchmark" for needs in all_needs for used in needs.packages):
            for_jobs.append(goals.BENCHMARK_CLIENT)
        # A job can load any plugin. Only the host framework's own are known to stay away from devices.
        jobs_use_device = not package.name.startswith("FWCore/") or any(tools.ROCM in each.tools for each in all_needs)
        for product, needs in zip(package.products, all_needs, strict=True):
            if product.is_test and product.kind in ("program", "command") and not product.scope.switch("NO_TESTRUN"):
                # A program may load plugins, as those that test one module do.
                runs_jobs = product.kind == "command" or any(u.name == "FWCore/PluginManager" for u in needs.packages)
                yield Test(
                    f"{own_tests}/{product.name}",
                    product.kind,
                    for_jobs if runs_jobs else [own_tests],
                    needs.variants(BACKENDS),
                    product.command,
                    uses_device=tools.ROCM in needs.tools or (runs_jobs and jobs_use_device),
                    catch2=tools.catch2_version() or 0 if product.sources and tools.CATCH2 in needs.tools else 0,
                    alpaka_backend=alpaka.SUFFIXES.get(product.alpaka, ""),
                )
        files = _pytest_files(workspace, own_tests, for_jobs, jobs_use_device)
        if not package.root.is_disabled:
            yield from files
        elif absent := ", ".join(sorted(package.absent_tools)):
            yield from (replace(test, skip=f"its package needs {absent}, which is not installed") for test in files)
    yield from _pytest_files(workspace, "test", (goals.EVERYTHING,), True)


def _pytest_files(workspace: Workspace, folder: str, wanted: Sequence[str], uses_device: bool) -> Iterator[Test]:
    for file in sorted((workspace.source / folder).glob("test_*.py")):
        # CMSSW's users also give such names to configurations, which hold no test.
        if b"def test" in file.read_bytes():
            yield Test(f"{folder}/{file.name}", "pytest", wanted, uses_device=uses_device)
