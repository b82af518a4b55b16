"""What a test's exit status and XML report say of its cases."""

import contextlib
import signal
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

PASSED, FAILED, SKIPPED = "passed", "failed", "skipped"
SKIP_STATUS = 77  # as in Automake and CTest
_CATCH2_ALL_SKIPPED = 4
_CATCH2_VERSION2_SKIP = "SKIPPED on Catch2 2: "  # begins a warning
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
    """Also of a command. Only Catch2 leaves a report."""
    cases, is_whole = _catch2_cases(report)
    if status == SKIP_STATUS and "Begin Fatal Exception" not in output:  # a job's code 8013 reads 77 too
        skip = Case("", SKIPPED, "".join(output.strip().splitlines()[-1:]) or "no reason given")
        return [*(case for case in cases if case.verdict == FAILED), skip]
    if status == 0 and report.exists() and not is_whole:
        return [*cases, Case("", FAILED, _ENDED_EARLY)]
    if status == 0 or (status == _CATCH2_ALL_SKIPPED and is_whole and {case.verdict for case in cases} == {SKIPPED}):
        return cases or [Case("", PASSED)]
    return _with_failure(cases, status)


def _catch2_cases(report: Path) -> tuple[list[Case], bool]:
    """Those that have ended, and whether the report has: a program that dies leaves half of one."""
    cases = []
    with contextlib.suppress(OSError, ElementTree.ParseError):
        for _, element in ElementTree.iterparse(report):
            if element.tag == "TestCase" and (result := element.find("OverallResult")) is not None:
                warnings = ((each.text or "").partition(_CATCH2_VERSION2_SKIP) for each in element.iter("Warning"))
                skips = [each.text or "" for each in element.iter("Skip")] + [
                    text for _, mark, text in warnings if mark
                ]
                reason = "; ".join(dict.fromkeys(text.strip() or "no reason given" for text in skips))
                verdict = FAILED if result.get("success") != "true" else SKIPPED if skips else PASSED
                cases.append(Case(element.get("name", ""), verdict, reason if verdict == SKIPPED else ""))
        return cases, True
    return cases, False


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
