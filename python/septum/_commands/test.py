import argparse
import time
from collections.abc import Sequence
from functools import cached_property

from septum import backends
from septum._commands.common import positive, prepare
from septum.build import ctest_file
from septum.errors import SeptumError
from septum.files import check_writable, write_whole
from septum.known_backends import GPUS
from septum.testing import catalogue, ctest, devices, filters, junit, resource_spec, runner
from septum.testing.catalogue import Test
from septum.testing.devices import Device
from septum.testing.execution import Executor, is_for
from septum.testing.outcome import FAILED, PASSED, SKIP_STATUS, SKIPPED
from septum.workspace import Workspace

_DEVICE_LISTER = "HeterogeneousCore/ROCmUtilities"


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("filters", metavar="FILTER", nargs="*", default=[], help="a part of a name, or as in '*coo*:*csr*-*double*'")
    add("--list", action="store_true", help="print the names of the chosen tests and cases, and run nothing")
    add("--parallel", metavar="N", type=positive, help="tests at a time (default: as -j)")
    add("--resource-spec-file", metavar="FILE", help="devices and slots, from generate_resource_spec (default: all)")
    add("--targets", metavar="LIST", help=f"only these, such as gfx90a,cpu (default: ${devices.TARGETS_VARIABLE})")
    add("--timeout", metavar="SECONDS", type=positive, default=600, help="for each program or file (default: 600)")
    add("--output-junit", "--junit", metavar="FILE", help="write the results as JUnit XML too")
    add("-v", "--verbose", action="store_true", help="show the output of passing tests too")
    add("--for-ctest", action="store_true", help=argparse.SUPPRESS)


def run(workspace: Workspace, options: argparse.Namespace) -> int:
    if options.for_ctest and not options.filters:
        options.resource_spec_file = ctest.resource_spec_file()
    if options.output_junit:
        check_writable(options.output_junit)
    session = _Session(workspace, options)
    tests = catalogue.load(workspace)
    if options.for_ctest:
        return session.run_for_ctest(tests) if options.filters else session.list_for_ctest(tests)
    tests = filters.select(tests, options.filters, session.find_cases)
    return session.list_cases(tests) if options.list else session.run(tests)


class _Session:
    def __init__(self, workspace: Workspace, options: argparse.Namespace) -> None:
        self._workspace = workspace
        self._options = options
        self._parallel = options.parallel or options.jobs or devices.default_parallelism()
        self._listed = None if options.resource_spec_file is None else resource_spec.read(options.resource_spec_file)
        self._executor = Executor(workspace, None if options.for_ctest else options.timeout)

    @cached_property
    def _devices(self) -> list[Device]:
        if not self._workspace.installation and any(map(backends.has_driver, GPUS)):
            prepare(self._workspace, self._options, {_DEVICE_LISTER})
        targets, build_path = devices.parse_targets(self._options.targets), self._workspace.build_path
        if self._listed is None:
            return devices.find(build_path, targets, self._parallel)
        return devices.check(self._listed, build_path, targets, self._options.resource_spec_file)

    def _build(self, tests: Sequence[Test]) -> None:
        if tests:
            prepare(self._workspace, self._options, {goal for test in tests for goal in test.goals})

    def _plan(self, tests: Sequence[Test]) -> list[runner.Run]:
        """In the order of their likely length, so that no long test starts last and leaves the other cores idle."""

        def length(test: Test) -> tuple[bool, int]:
            size = (self._workspace.source / test.name).stat().st_size if test.kind == "pytest" else 0
            return test.name.startswith("test/"), size or 5000 * bool(test.catch2)

        return runner.plan(sorted(tests, key=length, reverse=True), list(devices.by_target(self._devices)))

    def find_cases(self, tests: list[Test]) -> dict[str, list[str]]:
        self._build([test for test in tests if test.catch2])
        return {test.name: self._executor.list_cases(test, self._any_device_for(test)) for test in tests}

    def _any_device_for(self, test: Test) -> Device | None:
        if not (test.catch2 and test.uses_device):
            return None
        return next((device for device in self._devices if is_for(test, device)), self._devices[0])

    def list_cases(self, tests: Sequence[Test]) -> int:
        cases = self.find_cases([test for test in tests if not test.cases])
        for test in tests:
            print("\n".join(f"{test.name}/{case}" for case in test.cases or cases[test.name]) or test.name)
        return 0

    def run(self, tests: Sequence[Test]) -> int:
        self._build(tests)
        start = time.monotonic()
        results = runner.run_all(
            self._plan(tests), self._devices, self._executor, self._parallel, self._options.verbose
        )
        runner.print_summary(results)
        if self._options.output_junit:
            write_whole(self._options.output_junit, junit.to_xml(results, time.monotonic() - start))
        return int(any(outcome.verdict == FAILED for _, outcome in results))

    def list_for_ctest(self, tests: Sequence[Test]) -> int:
        for each in self._plan(tests):
            name = ctest_file.quoted(each.test.name)
            print(f"add_device_test({name} {each.target})" if each.target else f"add_host_test({name})")
        return 0

    def run_for_ctest(self, tests: Sequence[Test]) -> int:
        """ctest has chosen the test and its device, and keeps the time."""
        test = next((test for test in tests if [test.name] == self._options.filters), None)
        if test is None:
            raise SeptumError(f"there is no test {self._options.filters[0]}")
        self._build([test])
        device = None
        if target := self._options.targets:
            allotted = ctest.allotted_id(target)
            device = Device(target, allotted) if allotted else self._devices[0]
            # A file that a preset or script names has not been checked, and on an absent GPU tests would merely skip.
            devices.check([device], self._workspace.build_path, [], "ctest's resource specification")
            print(f"Testing on {device}", flush=True)
        outcome = self._executor.run(test, device)
        print(outcome.output, end="")
        for case in outcome.having(SKIPPED):
            print(f"skipped: {case.reason}")
        runner.print_summary([(test.name, outcome)])
        return {PASSED: 0, FAILED: 1, SKIPPED: SKIP_STATUS}[outcome.verdict]
