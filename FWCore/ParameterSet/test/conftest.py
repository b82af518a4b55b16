import textwrap

import pytest

from FWCore.ParameterSet import _job

PREAMBLE = """\
import FWCore.ParameterSet.Config as cms
process = cms.Process("Test")
process.source = cms.Source("EmptySource")
"""


def plain(pset):
    """An encoded PSet without its types."""
    return {
        name: plain(value) if kind == "PSet" else [plain(entry) for entry in value] if kind == "VPSet" else value
        for name, (kind, _, value) in pset.items()
    }


@pytest.fixture
def job(tmp_path, monkeypatch):
    """Loads a configuration as cmsRun does, and returns the values that C++ would get."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SEPTUM_ACCELERATOR", raising=False)
    monkeypatch.setenv("SEPTUM_BUILD_PATH", "")  # No GPU back end is found, whatever the machine has.

    def load(text, *args, preamble=PREAMBLE):
        (tmp_path / "job_cfg.py").write_text(preamble + textwrap.dedent(text), "utf-8")
        return plain(_job.load(["job_cfg.py", *args], None))

    return load


@pytest.fixture
def refusal(job):
    """Returns the message with which a configuration is refused."""

    def load(code, text, *args, **options):
        with pytest.raises(_job.JobError) as error:
            job(text, *args, **options)
        assert error.value.code == code, error.value.message
        return error.value.message

    return load


@pytest.fixture
def write(tmp_path):
    """Writes a file that the configuration can import."""

    def write(name, text):
        header = "import FWCore.ParameterSet.Config as cms\n"
        (tmp_path / name).write_text(header + textwrap.dedent(text), "utf-8")

    return write
