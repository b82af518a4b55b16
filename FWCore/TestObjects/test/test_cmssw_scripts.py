"""What the test scripts of CMSSW's packages call."""

from septum.testing.fixtures import run_checked

JOB = """
process = cms.Process("TEST")
process.source = cms.Source("EmptySource")
process.maxEvents.input = 2
process.number = cms.EDProducer("IntProducer", ivalue=cms.{}(7))
process.out = cms.OutputModule("PoolOutputModule", fileName=cms.untracked.string("out.root"))
process.path = cms.EndPath(process.out, cms.Task(process.number))
"""


def test_an_int_product_is_stored_and_the_report_has_the_whole_exit_code(cmsrun, tmp_path):
    for kind, code in [("int32", 0), ("uint32", 8009)]:
        cmsrun(JOB.format(kind), options=["-j", "report.xml"], expect=code)
        assert run_checked(["edmFjrDump", "--exitCode", "report.xml"], tmp_path, None, 0).stdout == f"{code}\n"
    assert "edmtest::IntProduct" in run_checked(["edmDumpEventContent", "out.root"], tmp_path, None, 0).stdout
    assert "not a report" in run_checked(["edmFjrDump", "--exitCode", "job_cfg.py"], tmp_path, None, 1).stderr
