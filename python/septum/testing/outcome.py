"""What a test's exit status, output and report say of its cases."""

import re
import signal
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

PASSED, FAILED, SKIPPED = "passed", "failed", "skipped"
SKIP_STATUS = 77  # as in Automake and CTest
_CATCH2_ALL_SKIPPED = 4
_CATCH2_SKIP = re.compile(r"SKIPPED:\n(?:explicitly with messages?:\n)?\s*(.*)|SKIPPED on Catch2 2: (.*)")
_CATCH2_RESULT = re.compile(r"^:test-result: (\w+) (.*)$", re.MULTILINE)
_CATCH2_VERDICTS = {"PASS": PASSED, "XFAIL": PASSED, "SKIP": SKIPPED}
_CATCH2_SUMMARY = re.compile(r"All tests passed \(|test cases: |No tests ran")
_PYTEST_NO_CASES = 5
_ENDED_EARLY = "it exited with 0 before its cases had all run"


@dataclass(frozen=True)
class Case:
    name: str  # empty for a test as a whole
    verdict: str
    reason: str = ""
    seconds: float | None = None


@dataclass
class Outcome:
    cases: list[Case] = field(default_factory=list)
    output: str = ""
    seconds: float = 0

    def having(self, verdict: str) -> list[Case]:
        return [case for case in self.cases if case.verdict == verdict]

    @property
    def verdict(self) -> str:
        return next((verdict for verdict in (FAILED, PASSED) if self.having(verdict)), SKIPPED)

    def counts(self) -> str:
        passed, failed, skipped = (len(self.having(verdict)) for verdict in (PASSED, FAILED, SKIPPED))
        return f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else "")


def of_program(status: int, output: str, report: Path) -> list[Case]:
    """Also of a command. Only Catch2 3 leaves a report."""
    reasons = [match[1] or match[2] or "no reason given" for match in _CATCH2_SKIP.finditer(output)]
    results = _CATCH2_RESULT.findall(report.read_text("utf-8", "replace")) if report.exists() else []
    if status == SKIP_STATUS and "Begin Fatal Exception" not in output:  # a job's code 8013 reads 77 too
        cases = [Case("", SKIPPED, "".join(output.strip().splitlines()[-1:]) or "no reason given")]
        return [Case(name, FAILED) for word, name in results if word == "FAIL"] + cases
    if results:
        verdicts = [(name, _CATCH2_VERDICTS.get(word, FAILED)) for word, name in results]
        skipped = [name for name, verdict in verdicts if verdict == SKIPPED]
        if len(skipped) != len(reasons):  # a case may skip in several sections
            reasons = ["; ".join(dict.fromkeys(reasons))] * len(skipped)
        reason_of = dict(zip(skipped, reasons, strict=True))
        cases = [Case(name, verdict, reason_of.get(name, "")) for name, verdict in verdicts]
    else:
        cases = ([Case("", PASSED)] if status == 0 else []) + [Case("", SKIPPED, reason) for reason in reasons]
    if status == 0 and report.exists() and not _CATCH2_SUMMARY.search(output):
        return [*(case for case in cases if case.name), Case("", FAILED, _ENDED_EARLY)]
    has_only_skipped = status == _CATCH2_ALL_SKIPPED and reasons and " failed" not in output
    return cases if status == 0 or has_only_skipped else _with_failure(cases, status)


def of_pytest(status: int, report: Path) -> list[Case]:
    try:
        cases = [_pytest_case(element) for element in ElementTree.parse(report).iter("testcase")]
    except (OSError, ElementTree.ParseError):
        return [Case("", FAILED, cause_of(status) if status else _ENDED_EARLY)]
    return cases if status == 0 or (status == _PYTEST_NO_CASES and cases) else _with_failure(cases, status)


def _pytest_case(element: ElementTree.Element) -> Case:
    name, seconds = element.get("name", ""), float(element.get("time", 0))
    for tag, verdict in (("failure", FAILED), ("error", FAILED), ("skipped", SKIPPED)):
        if (detail := element.find(tag)) is not None:
            return Case(name, verdict, detail.get("message", ""), seconds)
    return Case(name, PASSED, "", seconds)


def _with_failure(cases: list[Case], status: int) -> list[Case]:
    """A crash is named even if a case has failed, since later cases have not run."""
    if status > 0 and any(case.verdict == FAILED for case in cases):
        return cases
    return [*cases, Case("", FAILED, cause_of(status))]


def cause_of(status: int) -> str:
    return signal.strsignal(-status) or "signal" if status < 0 else f"exit status {status}"
