"""Whole jobs: what Python encodes is what the C++ side takes."""

import re

OLD_STYLE = """
import FWCore.ParameterSet.Types as CfgTypes
import FWCore.ParameterSet.VarParsing as VarParsing

options = VarParsing.VarParsing("analysis")
options.parseArguments()
process = cms.Process("Demo")
process.load("FWCore/MessageService/MessageLogger_cfi")
process.MessageLogger.cerr.threshold = "INFO"
process.MessageLogger.categories.append("Demo")
process.MessageLogger.cerr.INFO = cms.untracked.PSet(limit=cms.untracked.int32(-1))
process.MessageLogger.cerr.FwkReport.reportEvery = 2
process.options = cms.untracked.PSet(SkipEvent=cms.untracked.vstring("ProductNotFound"))
process.maxEvents = cms.untracked.PSet(input=cms.untracked.int32(options.maxEvents))
process.source = cms.Source("EmptySource")
process.cuts = cms.PSet(lumis=CfgTypes.untracked(CfgTypes.VLuminosityBlockRange("1:1-1:max")))
process.p = cms.Path()
"""


def events(text):
    return [int(number) for number in re.findall(r"Begin processing .* Event (\d+)", text)]


def test_an_old_configuration_runs_and_so_does_its_dump(cmsrun, tmp_path):
    dumping = "open('dump.py', 'w').write(process.dumpPython())"
    assert events(cmsrun(OLD_STYLE + dumping, "maxEvents=5").stderr) == [1, 3, 5]
    assert events(cmsrun(tmp_path / "dump.py").stderr) == [1, 3, 5]


def test_old_destinations_become_files(cmsrun, tmp_path):
    logger = 'process.MessageLogger = cms.Service("MessageLogger", destinations=cms.untracked.vstring("details"))'
    assert events(cmsrun(OLD_STYLE + logger, "maxEvents=2").stderr) == []
    assert events((tmp_path / "details.log").read_text()) == [1, 2]


def test_each_kind_of_mistake_has_its_exit_code(cmsrun):
    assert "did you mean 'maxEvents'" in cmsrun(OLD_STYLE, "maxevents=1", expect=7002).stderr
    assert "not supported" in cmsrun(OLD_STYLE + "process.options.FailPath = ['A']", "maxEvents=1", expect=8009).stderr
    assert "inputFiles" in cmsrun(OLD_STYLE, "help").stdout
