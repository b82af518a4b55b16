import re

import pytest

import FWCore.ParameterSet.Config as cms
from FWCore.PluginTools.echoTight_cfi import echoTight
from FWCore.PluginTools.modules import plugintest_EchoAll, plugintest_MakeShape, plugintest_Undescribed
from FWCore.PluginTools.plugintestEchoAll_cfi import plugintestEchoAll

CONFIGURATION = 8009
FILE_IN_PATH_ERROR = 8019


def job(module, parameters=""):
    return f"""
import FWCore.PluginTools.modules as modules
process = cms.Process("Test")
process.source = cms.Source("EmptySource")
process.maxEvents.input = 1
process.echo = {module if "(" in module else f"cms.EDAnalyzer('plugintest::{module}', {parameters})"}
process.path = cms.Path(process.echo)
"""


def echoed(result):
    """What the module received; it prints that as Python."""
    return eval(result.stdout, {"cms": cms})


def test_the_generated_defaults_are_those_that_validation_fills_in(cmsrun):
    assert cmsrun(job("modules.plugintest_EchoAll()")).stdout == cmsrun(job("EchoAll")).stdout
    assert plugintestEchoAll.dumpPython() == plugintest_EchoAll().dumpPython()
    assert plugintestEchoAll.count == -(2**31)
    assert plugintestEchoAll.texts == ["it's", "a\\b\n", "é"]
    assert getattr(plugintestEchoAll, "lambda") == [1, 1e-300, float("inf")]
    assert plugintestEchoAll.slope == 2


def test_a_cloner_changes_and_omits_defaults():
    assert echoTight.cuts.ptMin == 5
    assert echoTight.verbose.value() is True and not echoTight.verbose.isTracked()
    assert not hasattr(echoTight, "count")


def test_type_functions_take_psets_and_plain_values():
    module = plugintest_EchoAll(cms.PSet(count=cms.int32(1)), cuts={"ptMin": 3}, steps=[{}, {"ptMin": 4}], extra=7)
    assert (module.count, module.cuts.ptMin, module.extra) == (1, 3, 7)
    assert [step.ptMin for step in module.steps] == [0.1, 4]
    assert plugintest_MakeShape(shape="TestSquare").shape == cms.string("TestSquare")
    assert plugintest_Undescribed(used=cms.int32(1)).type_() == "plugintest::Undescribed"


def test_large_numbers_and_accents_reach_the_module_in_any_locale(cmsrun):
    parameters = (
        "events=cms.VEventID('4294967295:1:18446744073709551615'), texts=cms.vstring('Zürich μ', '', 'a\\0b'), "
        "eventRange=cms.EventRange('1:2:5000000000-1:2:6000000000'), tags=cms.VInputTag('a:b:c')"
    )
    received = echoed(cmsrun(job("EchoAll", parameters), env={"LC_ALL": "C"}))
    assert received.events[0].event() == 2**64 - 1
    assert received.eventRange == "1:2:5000000000-1:2:6000000000"
    assert received.texts == ["Zürich μ", "", "a\0b"]
    assert received.tags == ["a:b:c"]
    assert getattr(received, "@module_label") == "echo"


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ("Count=cms.int32(1)", "unknown parameter 'Count'. Did you mean 'count'?"),
        ("cuts=cms.PSet(ptMinn=cms.double(1))", "unknown parameter 'cuts.ptMinn'. Did you mean 'ptMin'?"),
        ("count=cms.uint32(1)", "'count' is a cms.uint32, but must be a cms.int32"),
        ("count=cms.untracked.int32(1)", "'count' is a cms.untracked.int32, but must be a cms.int32 (tracked)"),
        ("verbose=cms.bool(True)", "'verbose' is a cms.bool, but must be a cms.untracked.bool"),
        ("order=cms.int32(2)", "'order' is 2, but must be one of 1, 0"),
    ],
)
def test_a_wrong_parameter_is_refused_before_the_module_is_made(cmsrun, parameters, message):
    result = cmsrun(job("EchoAll", parameters), expect=CONFIGURATION)
    assert message in result.stderr
    assert "'echo'" in result.stderr
    assert result.stdout == ""


def test_a_required_parameter_left_as_a_placeholder_is_missing(cmsrun):
    result = cmsrun(job("modules.plugintest_MakeShape()"), expect=CONFIGURATION)
    assert "the required parameter 'shape' (a cms.string) is missing" in result.stderr


def test_a_file_in_path_is_looked_for_at_the_start(cmsrun, tmp_path):
    config, env = job("EchoAll", "file=cms.FileInPath('données 1.txt')"), {"CMSSW_SEARCH_PATH": str(tmp_path)}
    assert "parameter file of 'echo'" in cmsrun(config, env=env, expect=FILE_IN_PATH_ERROR).stderr
    (tmp_path / "données 1.txt").touch()
    assert echoed(cmsrun(config, env=env)).file == "données 1.txt"


def test_without_a_description_a_misspelling_is_named_and_an_unread_parameter_is_warned_of(cmsrun):
    assert "Did you mean 'Used'?" in cmsrun(job("Undescribed", "Used=cms.int32(1)"), expect=CONFIGURATION).stderr
    warnings = cmsrun(job("Undescribed", "used=cms.int32(1), spare=cms.int32(2)")).stderr
    assert "spare" in warnings and "'used'" not in warnings


def test_ten_thousand_modules_are_validated(cmsrun):
    config = job("EchoAll") + (
        "many = [cms.EDAnalyzer('plugintest::EchoAll', count=cms.int32(i)) for i in range(10_000)]\n"
        "for i, module in enumerate(many):\n"
        "    setattr(process, f'echo{i}', module)\n"
        "    process.path += module\n"
    )
    counts = re.findall(r"count = cms.int32\((\d+)\)", cmsrun(config).stdout)
    assert sorted(map(int, counts)) == list(range(10_000))
