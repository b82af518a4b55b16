"""Runs tests side by side, each in a process group and a folder of its own, and sums up."""

import contextlib
import importlib.util
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

from septum.backends import Choice
from septum.testing.catalogue import Test
from septum.workspace import HOST, Workspace

_SKIP_STATUS = 77  # as in Automake and CTest
_CATCH2_ALL_SKIPPED = 4
_CATCH2_SKIP = re.compile(r"SKIPPED:\n(?:explicitly with messages?:\n)?\s*(.*)|SKIPPED on Catch2 2: (.*)")


@dataclass
class Outcome:
    passed: int = 0
    failed: list[str] = field(default_factory=list)  # a line for each
    skipped: list[str] = field(default_factory=list)  # the reason for each
    output: str = ""
    seconds: float = 0

    def counts(self) -> str:
        skips = f", {len(self.skipped)} skipped" if self.skipped else ""
        return f"{self.passed} passed, {len(self.failed)} failed{skips}"


def run(
    workspace: Workspace, tests: Sequence[Test], choice: Choice, jobs: int | None, timeout: int, verbose: bool
) -> int:
    print(f"Testing on the {choice.name} back end: {'; '.join(choice.devices)}", flush=True)
    runner = _Runner(workspace, choice.name, timeout)
    total = Outcome()
    with ThreadPoolExecutor(jobs or max(2, len(os.sched_getaffinity(0)))) as pool:
        # The tests across packages come last in the catalogue and take longest.
        pending = {pool.submit(runner.run, test): test for test in reversed(tests)}
        try:
            for future in as_completed(pending):
                test, outcome = pending[future], future.result()
                _report(test, outcome, verbose)
                total.passed += outcome.passed
                total.failed += [f"{test.name}: {line}" for line in outcome.failed]
                total.skipped += outcome.skipped
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            runner.stop()
    for line in sorted(total.failed):
        print(f"failed: {line}")
    print(total.counts())
    return 1 if total.failed else 0


def _report(test: Test, outcome: Outcome, verbose: bool) -> None:
    verdict = "FAIL" if outcome.failed else "pass" if outcome.passed else "skip"
    counts = f"{outcome.counts()}, " if test.kind == "pytest" else ""
    print(f"{verdict}  {test.name} ({counts}{outcome.seconds:.1f} s)")
    for reason in dict.fromkeys(outcome.skipped):
        print(f"      skipped: {reason}")
    if outcome.output and (outcome.failed or verbose):
        print(outcome.output.rstrip())
    sys.stdout.flush()


class _Runner:
    def __init__(self, workspace: Workspace, backend: str, timeout: int) -> None:
        self._workspace = workspace
        self._backend = backend
        self._timeout = timeout
        self._groups: set[int] = set()

    def stop(self) -> None:
        for group in list(self._groups):
            _kill(group)

    def run(self, test: Test) -> Outcome:
        if test.skip:
            return Outcome(skipped=[test.skip])
        if HOST not in test.variants and self._backend not in test.variants:
            return Outcome(skipped=[f"it is not for the {self._backend} back end"])
        if test.kind == "pytest" and importlib.util.find_spec("pytest") is None:
            return Outcome(skipped=["pytest is not installed"])
        start = time.monotonic()
        with tempfile.TemporaryDirectory(prefix="septum-test-", ignore_cleanup_errors=True) as name:
            scratch = Path(name)
            status, output = self._execute(test, scratch)
            outcome = _pytest_outcome(scratch / "report.xml") if test.kind == "pytest" else _outcome(status, output)
        expected = (0, 1, 5) if test.kind == "pytest" and (outcome.failed or outcome.skipped) else (0,)
        if status is None:
            outcome.failed.append(f"no result within {self._timeout} s")
        elif status not in expected and not outcome.failed and (outcome.passed or not outcome.skipped):
            outcome.failed.append(signal.strsignal(-status) or "signal" if status < 0 else f"exit status {status}")
        outcome.output, outcome.seconds = output, time.monotonic() - start
        return outcome

    def _command(self, test: Test, scratch: Path) -> list[str]:
        if test.kind == "command":
            return ["bash", "-c", test.command]
        if test.kind == "program":
            variant = HOST if HOST in test.variants else self._backend
            return [str(self._workspace.build / variant / "test" / os.path.basename(test.name))]
        options = ["-q", "-p", "septum.testing.fixtures", "-p", "no:cacheprovider", f"--junitxml={scratch}/report.xml"]
        return [sys.executable, "-P", "-m", "pytest", *options, f"--basetemp={scratch}/pytest", test.name]

    def _execute(self, test: Test, scratch: Path) -> tuple[int | None, str]:
        """The exit status, or None after a time-out, and the output."""
        # Commands write ${LOCALTOP}/src/... without quotes, so they get a path without spaces.
        (scratch / "src").symlink_to(self._workspace.source)
        (scratch / "work").mkdir()
        folder = f"{scratch}/src/{os.path.dirname(test.name)}"
        environment = self._workspace.environment(self._backend)
        environment["HYPOTHESIS_STORAGE_DIRECTORY"] = str(scratch / "hypothesis")
        if test.kind == "command":
            environment |= {"LOCALTOP": str(scratch), "CMSSW_BASE": str(scratch), "SCRAM_TEST_PATH": folder}
            environment["PATH"] += f":{folder}"
        cwd = self._workspace.source if test.kind == "pytest" else scratch / "work"
        status: int | None
        # A file, not a pipe: a process that the test leaves behind would keep a pipe open.
        with (scratch / "output").open("wb") as log:
            try:
                process = subprocess.Popen(
                    self._command(test, scratch),
                    cwd=cwd,
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                )
            except OSError as error:
                return 127, f"{error}\nIs it built, for the {self._backend} back end?"
            self._groups.add(process.pid)
            try:
                status = process.wait(self._timeout)
            except subprocess.TimeoutExpired:
                status = None
            _kill(process.pid)
            process.wait()
            self._groups.discard(process.pid)
        return status, (scratch / "output").read_text("utf-8", "replace")


def _kill(group: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(group, signal.SIGKILL)


def _outcome(status: int | None, output: str) -> Outcome:
    skips = [match[1] or match[2] or "no reason given" for match in _CATCH2_SKIP.finditer(output)]
    if status == _SKIP_STATUS and "Begin Fatal Exception" not in output:  # a job's code 8013 reads 77 too
        return Outcome(skipped=output.strip().splitlines()[-1:] or ["no reason given"])
    if status == _CATCH2_ALL_SKIPPED and " failed" not in output:
        return Outcome(skipped=skips)
    return Outcome(passed=1, skipped=skips) if status == 0 else Outcome()


def _pytest_outcome(report: Path) -> Outcome:
    outcome = Outcome()
    try:
        cases = ElementTree.parse(report).iter("testcase")
    except (OSError, ElementTree.ParseError):
        return outcome
    for case in cases:
        if case.find("failure") is not None or case.find("error") is not None:
            outcome.failed.append(case.get("name", ""))
        elif (skip := case.find("skipped")) is not None:
            outcome.skipped.append(skip.get("message", ""))
        else:
            outcome.passed += 1
    return outcome
