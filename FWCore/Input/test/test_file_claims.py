"""A job writes to nothing that it reads."""

import pytest
from input_files import CONFIGURATION, quiet_awkward, write

from septum.testing.fixtures import write_files

pytestmark = quiet_awkward

JOB = """
import own_cff
from FWCore.PythonUtilities.LumiList import LumiList
from FWCore.Utilities.FileUtils import loadListFromFile
u = cms.untracked
process = cms.Process("Claims")
process.source = cms.Source("PoolSource", fileNames=u.vstring(loadListFromFile("files.txt")))
process.source.lumisToProcess = LumiList(filename="mask.json").getVLuminosityBlockRange()
process.weights = cms.PSet(file=cms.FileInPath("weights.json"))
"""
LOG = "process.MessageLogger.files.log = u.PSet(filename=u.string({!r}))\n"
OUTPUT = """process.out = cms.OutputModule("PoolOutputModule", fileName=u.string({!r}))
process.end = cms.EndPath(process.out)
"""


@pytest.fixture
def run(cmsrun, tmp_path):
    write(tmp_path / "in.parquet", "parquet", {"luminosityBlock": [1]})
    texts = {"files.txt": "i*.parquet", "mask.json": '{"1": [[1, 1]]}', "weights.json": "{}", "own_cff.py": "x = 1"}
    write_files(tmp_path, texts)
    (tmp_path / "link.json").symlink_to("mask.json")

    def run(more, options=(), env=None, expect=CONFIGURATION):
        before = {name: (tmp_path / name).read_bytes() for name in [*texts, "in.parquet"]}
        result = cmsrun(JOB + more, options=options, env={"CMSSW_SEARCH_PATH": ".", **(env or {})}, expect=expect)
        assert before == {name: (tmp_path / name).read_bytes() for name in before}
        assert (tmp_path / "job_cfg.py").read_text().endswith(JOB + more)
        return result.stderr

    return run


@pytest.mark.parametrize("name", ["in.parquet", "link.json", "files.txt", "job_cfg.py", "own_cff.py", "weights.json"])
def test_a_log_replaces_no_input(run, name):
    assert f"'{name}' is both an input and an output" in run(LOG.format(name))


def test_no_other_file_that_a_job_writes_does(run):
    assert "'files.txt' is both" in run(OUTPUT.format("files.txt"))
    assert "'in.parquet' is both" in run("", env={"SEPTUM_LOG_TRACE_PATH": "in.parquet"})
    assert "mask.json' is both" in run("", ["--report", "mask.json", "--trace", "weights.json"])


def test_the_report_of_a_configuration_that_fails_does_not_replace_what_it_has_read(run):
    assert "mask.json' is both" in run("1 / 0", ["--report", "mask.json"])


def test_a_log_replaces_no_other_output(run, tmp_path):
    assert "two outputs of this name" in run(LOG.format("new.json"), ["--report", "new.json"])
    older = write(tmp_path / "out.parquet", "parquet", {"x": [2]}).read_bytes()
    assert "out.parquet" in run(LOG.format("out.parquet") + OUTPUT.format("out.parquet"))
    assert (tmp_path / "out.parquet").read_bytes() == older


def test_a_replaced_output_keeps_its_mode(run, tmp_path):
    modes = {"out.parquet": 0o600, "report.json": 0o664, "job.log": 0o640}
    for name, mode in modes.items():
        (tmp_path / name).touch()
        (tmp_path / name).chmod(mode)
    run(LOG.format("job.log") + OUTPUT.format("out.parquet"), ["--report", "report.json"], expect=0)
    assert {name: (tmp_path / name).stat().st_mode & 0o777 for name in modes} == modes
    assert (tmp_path / "out.parquet").stat().st_size > 0
