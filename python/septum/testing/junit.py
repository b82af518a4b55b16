"""Results as JUnit XML: a suite for each test, with its cases."""

import re
from collections.abc import Sequence
from xml.etree import ElementTree

from septum.testing.outcome import FAILED, PASSED, SKIPPED, Outcome

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MOST_CHARACTERS = 1 << 16  # of a test's output; the end is kept


def to_xml(results: Sequence[tuple[str, Outcome]], seconds: float) -> bytes:
    total = Outcome([case for _, outcome in results for case in outcome.cases], seconds=seconds)
    root = ElementTree.Element("testsuites", _totals("septum", total))
    for name, outcome in sorted(results, key=lambda result: result[0]):
        suite = ElementTree.SubElement(root, "testsuite", _totals(name, outcome))
        for case in outcome.cases:
            element = ElementTree.SubElement(suite, "testcase", classname=name, name=case.name or name)
            if case.seconds is not None or not case.name:
                element.set("time", f"{outcome.seconds if case.seconds is None else case.seconds:.3f}")
            if case.verdict != PASSED:
                tag = "failure" if case.verdict == FAILED else "skipped"
                ElementTree.SubElement(element, tag, message=case.reason or case.verdict)
        ElementTree.SubElement(suite, "system-out").text = outcome.output[-_MOST_CHARACTERS:]
    ElementTree.indent(root)
    text = _NOT_IN_XML.sub("\ufffd", ElementTree.tostring(root, "unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode()


def _totals(name: str, outcome: Outcome) -> dict[str, str]:
    return {
        "name": name,
        "tests": str(len(outcome.cases)),
        "failures": str(len(outcome.having(FAILED))),
        "errors": "0",
        "skipped": str(len(outcome.having(SKIPPED))),
        "time": f"{outcome.seconds:.3f}",
    }
