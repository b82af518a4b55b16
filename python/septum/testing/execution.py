"""Runs one test, in a process group and a folder of its own."""

import ast
import contextlib
import importlib.util
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from septum.errors import SeptumError
from septum.testing import devices, outcome
from septum.testing.catalogue import Test
from septum.testing.devices import Device
from septum.testing.outcome import FAILED, SKIP_STATUS, SKIPPED, Case, Outcome
from septum.workspace import HOST, Workspace

_CANNOT_START = 127


class Executor:
    """A device of None stands for the host, with the cpu back end."""

    def __init__(self, workspace: Workspace, timeout: int | None) -> None:
        self._workspace = workspace
        self._timeout = timeout
        self._groups: set[int] = set()

    def stop(self) -> None:
        for group in list(self._groups):
            _kill(group)

    def run(self, test: Test, device: Device | None) -> Outcome:
        if reason := _why_skipped(test, device):
            return Outcome([Case("", SKIPPED, reason)])
        start = time.monotonic()
        with self._scratch() as scratch:
            status, output = self._execute(test, device, self._command(test, device, scratch), scratch)
            if status is None:
                cases = [Case("", FAILED, f"no result within {self._timeout} s")]
            elif test.kind == "pytest":
                cases = outcome.of_pytest(status, scratch / "report")
            else:
                cases = outcome.of_program(status, output, scratch / "report")
        return Outcome(cases, output, time.monotonic() - start)

    def list_cases(self, test: Test, device: Device | None) -> list[str]:
        """Empty for a test that can only run as a whole."""
        if test.kind == "pytest":
            return _functions_in(self._workspace.source / test.name)
        if not test.catch2 or _why_skipped(test, device):
            return []
        program = self._program(test, device)
        if not os.path.exists(program):
            raise SeptumError(f"cannot list the cases of {test.name}: {program} is not built")
        with self._scratch() as scratch:
            report = scratch / "report"
            options = (
                ["--list-tests", f"--reporter=xml::out={report}"] if test.catch2 >= 3 else ["--list-test-names-only"]
            )
            status, output = self._execute(test, device, [program, *options], scratch)
            listing = report.read_bytes() if report.exists() else b""
        # Passing over it could hide the very cases that a filter asks for. Catch2 2 exits with their count.
        if status is None or status < 0 or (test.catch2 >= 3 and status not in (0, SKIP_STATUS)):
            cause = "it timed out" if status is None else outcome.cause_of(status)
            raise SeptumError(f"cannot list the cases of {test.name}: {cause}\n{output}".rstrip())
        if test.catch2 < 3:  # it quotes a name that starts with #
            return [name[1:-1] if name.startswith('"#') else name for name in output.splitlines()]
        return sorted(name.text or "" for name in ElementTree.fromstring(listing).iter("Name")) if listing else []

    @contextlib.contextmanager
    def _scratch(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="septum-test-", ignore_cleanup_errors=True) as name:
            # Commands write ${LOCALTOP}/src/... without quotes, so they get a path without spaces.
            Path(name, "src").symlink_to(self._workspace.source)
            Path(name, "work").mkdir()
            yield Path(name)

    def _program(self, test: Test, device: Device | None) -> str:
        variant = HOST if HOST in test.variants else _backend(device)
        return str(self._workspace.build / variant / "test" / os.path.basename(test.name))

    def _command(self, test: Test, device: Device | None, scratch: Path) -> list[str]:
        if test.kind == "command":
            return ["bash", "-c", test.command]
        if test.kind == "program":
            reporters = ["--reporter", "console", "--reporter", f"septum-xml::out={scratch}/report"]
            names = ",".join('"{}"'.format(re.sub(r'([\\,"])', r"\\\1", case)) for case in test.cases)
            # A name that Catch2 does not recognise must not pass for having run.
            selection = [names, "--warn", "UnmatchedTestSpec" if test.catch2 >= 3 else "NoTests"] if names else []
            return [self._program(test, device), *(reporters if test.catch2 >= 3 else []), *selection]
        options = ["-q", "-p", "septum.testing.fixtures", "-p", "no:cacheprovider", f"--junitxml={scratch}/report"]
        chosen = [f"{test.name}::{case}" for case in test.cases] or [test.name]
        if test.left_out:  # pytest may find cases that the file's text does not show, such as inherited ones
            chosen = ["-p", "septum.testing._leave_out", *(f"--leave-out={case}" for case in test.left_out), test.name]
        return [sys.executable, "-P", "-m", "pytest", *options, f"--basetemp={scratch}/pytest", *chosen]

    def _execute(self, test: Test, device: Device | None, command: list[str], scratch: Path) -> tuple[int | None, str]:
        """The exit status, or None after a time-out, and the output."""
        folder = f"{scratch}/src/{os.path.dirname(test.name)}"
        environment = devices.confine(self._workspace.environment(_backend(device)), device)
        environment["HYPOTHESIS_STORAGE_DIRECTORY"] = str(scratch / "hypothesis")
        if test.catch2 == 2:
            environment["SEPTUM_CATCH2_REPORT"] = str(scratch / "report")
        if test.alpaka_backend:
            environment["SCRAM_ALPAKA_BACKEND"] = test.alpaka_backend
        if test.kind == "command":
            environment |= {"LOCALTOP": str(scratch), "CMSSW_BASE": str(scratch), "SCRAM_TEST_PATH": folder}
            environment["PATH"] += f":{folder}"
        status: int | None
        # A file, not a pipe: a process that the test leaves behind would keep a pipe open.
        with (scratch / "output").open("wb") as log:
            try:
                process = subprocess.Popen(
                    command,
                    cwd=self._workspace.source if test.kind == "pytest" else scratch / "work",
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                )
            except OSError as error:
                return _CANNOT_START, f"{error}\nIs it built, for the {_backend(device)} back end?"
            self._groups.add(process.pid)
            try:
                status = process.wait(self._timeout)
            except subprocess.TimeoutExpired:
                status = None
            finally:
                _kill(process.pid)
                process.wait()
                self._groups.discard(process.pid)
        return status, (scratch / "output").read_text("utf-8", "replace")


def _backend(device: Device | None) -> str:
    return device.backend if device else devices.CPU


def is_for(test: Test, device: Device | None) -> bool:
    return HOST in test.variants or _backend(device) in test.variants


def _why_skipped(test: Test, device: Device | None) -> str:
    if not test.skip and not is_for(test, device):
        return f"it is not for the {_backend(device)} back end"
    if not test.skip and test.kind == "pytest" and importlib.util.find_spec("pytest") is None:
        return "pytest is not installed"
    return test.skip


def _kill(group: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(group, signal.SIGKILL)


def _is_suite(node: ast.ClassDef) -> bool:
    return node.name.startswith("Test") or any(ast.unparse(base).endswith("TestCase") for base in node.bases)


def _functions_in(file: Path) -> list[str]:
    """Read from the text, since having pytest import every file would take longer than most tests."""
    try:
        module = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):  # pytest will say what is wrong
        return []
    scopes = [("", module.body)]
    scopes += [(f"{n.name}::", n.body) for n in module.body if isinstance(n, ast.ClassDef) and _is_suite(n)]
    functions = [(prefix, node.name) for prefix, body in scopes for node in body if isinstance(node, ast.FunctionDef)]
    return [prefix + name for prefix, name in functions if name.startswith("test")]
