import textwrap

import pytest

_PREAMBLE = """
process = cms.Process("TEST")
process.source = cms.Source("EmptySource")
process.maxEvents.input = {events}
process.MessageLogger.cerr.FwkReport.limit = 0
"""


@pytest.fixture
def job(cmsrun):
    """Runs a process with EmptySource and the given additions. The result has `lines`, those of stdout."""

    def run(additions, events=1, threads=1, expect=0):
        text = _PREAMBLE.format(events=events) + textwrap.dedent(additions)
        result = cmsrun(text, options=["-n", threads], expect=expect)
        result.lines = result.stdout.splitlines()
        return result

    return run
