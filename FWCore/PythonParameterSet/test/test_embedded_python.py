import sys
import venv

import pytest

CONFIG_FILE_READ_ERROR = 7002
CONFIGURATION = 8009

PROCESS = """
process = cms.Process("Test")
process.source = cms.Source("EmptySource")
process.maxEvents.input = 1
"""


def test_the_python_that_is_named_is_embedded_with_its_virtual_environment(cmsrun, tmp_path):
    folder = tmp_path / "mon été"
    venv.create(folder, symlinks=True)
    (folder / "lib/python{}.{}/site-packages/only_here.py".format(*sys.version_info)).write_text("answer = 42\n")
    config = "import sys, only_here\nprint(only_here.answer, sys.prefix)" + PROCESS
    assert cmsrun(config, env={"SEPTUM_PYTHON": str(folder / "bin/python")}).stdout == f"42 {folder}\n"


@pytest.mark.parametrize(
    ("variable", "message"),
    [
        ("SEPTUM_PYTHON", "no such executable"),
        ("PYTHONHOME", "PYTHONHOME should be unset"),
        ("PYTHONPATH", "cannot import the configuration language"),
    ],
)
def test_a_python_that_cannot_serve_is_an_error_with_its_cause(cmsrun, tmp_path, variable, message):
    assert message in cmsrun(PROCESS, env={variable: str(tmp_path / "absent")}, expect=CONFIG_FILE_READ_ERROR).stderr


def test_a_file_with_bom_crlf_and_accents_works_in_the_c_locale(cmsrun, tmp_path):
    text = "import sys\nimport FWCore.ParameterSet.Config as cms\nprint('é', sys.argv[1], len(sys.argv[1]))" + PROCESS
    config = tmp_path / "tâche 1.py"
    config.write_text(text, "utf-8-sig", newline="\r\n")
    assert cmsrun(config, "μ", env={"LC_ALL": "C", "PYTHONUTF8": "0"}).stdout == "é μ 1\n"


@pytest.mark.parametrize(("argument", "status", "printed"), [("", 0, ""), ("3", 3, ""), ("'no input'", 1, "no input")])
def test_sys_exit_ends_the_job_as_it_ends_python(cmsrun, argument, status, printed):
    assert cmsrun(f"import sys\nsys.exit({argument})", expect=status).stderr.strip() == printed


def test_a_value_outside_int32_is_refused_even_if_it_gets_past_python(cmsrun):
    assert "int32" in cmsrun(PROCESS + "process.x = cms.PSet(n=cms.int32(2**31))", expect=CONFIG_FILE_READ_ERROR).stderr
    smuggled = "process.source.n = cms.vint32()\nlist.append(process.source.n, 2**31)"
    message = cmsrun(PROCESS + smuggled, expect=CONFIGURATION).stderr
    assert "does not fit a cms.vint32" in message and "parameter n of 'source'" in message


def test_endless_nesting_is_refused_even_if_it_gets_past_python(cmsrun):
    config = """
class Endless(cms.PSet):
    def _encodeValue(self, *ignored):
        encoded = {}
        encoded["inner"] = ("PSet", True, encoded)
        return encoded
process.endless = Endless()
"""
    assert "nested more than 100 deep" in cmsrun(PROCESS + config, expect=CONFIGURATION).stderr
