"""Which tests exist: programs and commands of test/BuildFile.xml, and pytest files."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from septum.build import goals
from septum.errors import SeptumError, did_you_mean
from septum.workspace import BACKENDS, HOST, IS_BUNDLE, Workspace

BUNDLED = "tests.json"  # a bundle cannot read BuildFiles, since it lacks the tools that they ask for


@dataclass(frozen=True)
class Test:
    name: str  # Sub/Package/test/NAME, or test/NAME
    kind: str  # program, command or pytest
    goals: Sequence[str]
    variants: Sequence[str] = (HOST,)
    command: str = ""
    skip: str = ""  # the reason, if it cannot run


def select(workspace: Workspace, filters: Sequence[str]) -> list[Test]:
    if IS_BUNDLE:
        tests = [Test(**entry) for entry in json.loads((workspace.build / BUNDLED).read_bytes())]
    else:
        tests = list(declared(workspace))
    if not tests:
        raise SeptumError(f"there are no tests in {workspace.source}")
    selected = set()
    for text in filters:
        if not (names := {test.name for test in tests if text.removeprefix("./").lower() in test.name.lower()}):
            parts = {part for test in tests for part in test.name.split("/")}
            raise SeptumError(f"no test matches '{text}'{did_you_mean(text, parts)}")
        selected |= names
    return [test for test in tests if test.name in selected or not filters]


def declared(workspace: Workspace) -> Iterator[Test]:
    from septum.build.project import Project

    project = Project(workspace)
    for package in project.own:
        own_tests = goals.tests_of(package.name)
        for_jobs = [own_tests, goals.JOBS, goals.TEST_PLUGINS]
        if any(used.name == "FWCore/Benchmark" for each in package.products for used in project.needs(each).packages):
            for_jobs.append(goals.BENCHMARK_CLIENT)
        for product in package.products:
            if product.is_test and product.kind in ("program", "command") and not product.scope.switch("NO_TESTRUN"):
                variants = project.needs(product).variants(BACKENDS)
                # A program may load plugins, as those that test one module do.
                loads_plugins = any(used.name == "FWCore/PluginManager" for used in project.needs(product).packages)
                wanted = for_jobs if product.kind == "command" or loads_plugins else [own_tests]
                yield Test(f"{own_tests}/{product.name}", product.kind, wanted, variants, product.command)
        if not package.root.is_disabled:
            yield from _pytest_files(workspace, own_tests, for_jobs)
    yield from _pytest_files(workspace, "test", (goals.EVERYTHING,))


def _pytest_files(workspace: Workspace, folder: str, wanted: Sequence[str]) -> Iterator[Test]:
    for file in sorted((workspace.source / folder).glob("test_*.py")):
        # CMSSW's users also give such names to configurations, which hold no test.
        if b"def test" in file.read_bytes():
            yield Test(f"{folder}/{file.name}", "pytest", wanted)
