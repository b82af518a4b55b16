import json

import pytest


@pytest.fixture
def read(cmsrun, tmp_path):
    """Runs a job. Gives its events as `[id, column, ...]` or, if it is expected to fail, its stderr."""

    def run(
        files, columns=(), source="", threads=1, expect=0, before="", env=None, kind="ColumnPrinter", more="", after=""
    ):
        result = cmsrun(
            f"""{before}
process = cms.Process("Read")
process.source = cms.Source("PoolSource", fileNames=cms.untracked.vstring({[str(file) for file in files]!r}), {source})
process.printer = cms.EDAnalyzer("{kind}", columns=cms.vstring({list(columns)!r}), {more})
process.path = cms.Path(process.printer)
process.options.numberOfThreads = {threads}
process.MessageLogger.cerr.FwkReport.reportEvery = 1000000
{after}
""",
            expect=expect,
            env=env,
        )
        run.stdout, run.stderr = result.stdout, result.stderr
        if expect != 0:
            return result.stderr
        return [json.loads(line) for line in (tmp_path / "events.jsonl").read_text().splitlines()]

    return run
