import pytest


def test_the_defaults_hide_info_and_show_progress(job):
    logger = job("")["messageLogger"]
    assert logger["cerr"]["enable"] and not logger["cout"]["enable"] and logger["files"] == {}
    assert (logger["cerr"]["threshold"], logger["cerr"]["INFO"]) == ("INFO", {"limit": 0})
    assert logger["cerr"]["FwkReport"]["reportEvery"] == 1


@pytest.mark.parametrize("package", ["MessageLogger", "MessageService"])
def test_loading_the_logger_keeps_its_settings(job, write, package):
    write("quiet_cff.py", f"from FWCore.{package}.MessageLogger_cfi import *\nMessageLogger.suppressInfo = ['a']")
    logger = job(f"""
        process.MessageLogger.cerr.FwkReport.reportEvery = 100
        process.load("FWCore.{package}.MessageLogger_cfi")
        process.load("quiet_cff")
        process.MessageLogger.cerr.Mine = dict(limit=3)
        process.MessageLogger.files.details = dict(threshold="DEBUG", Mine=dict(reportEvery=2))
    """)["messageLogger"]
    assert (logger["cerr"]["FwkReport"]["reportEvery"], logger["cerr"]["Mine"]) == (100, {"limit": 3})
    assert logger["suppressInfo"] == ["a"] and logger["files"]["details"]["Mine"] == {"reportEvery": 2}
    assert job("")["messageLogger"]["suppressInfo"] == []


def test_old_lists_work_on_the_default_logger(job):
    logger = job("""
        process.MessageLogger.categories.append("Demo")
        process.MessageLogger.cerr.INFO = cms.untracked.PSet(limit=cms.untracked.int32(-1))
        process.MessageLogger.destinations += ["cout", "details"]
        process.MessageLogger.details = cms.untracked.PSet(threshold=cms.untracked.string("DEBUG"))
        process.MessageLogger.cerr_stats.threshold = "INFO"
    """)["messageLogger"]
    assert not {"categories", "destinations", "statistics", "details", "cerr_stats"} & set(logger)
    assert logger["Demo"] == {} and logger["cerr"]["enable"] and logger["cout"]["enable"]
    assert logger["files"] == {"details": {"threshold": "DEBUG", "enable": True}}
    assert logger["cerr"]["enableStatistics"] and logger["cerr"]["statisticsThreshold"] == "INFO"


def test_a_new_service_with_old_lists_replaces_the_logger(job):
    loaded = job("""
        untracked = cms.untracked
        process.MessageLogger = cms.Service(
            "MessageLogger",
            destinations=untracked.vstring("cout", "errors.txt", "unused"),
            statistics=untracked.vstring("summary"),
            fwkJobReports=untracked.vstring("FrameworkJobReport"),
            FrameworkJobReport=untracked.PSet(optionalPSet=untracked.bool(True)),
            cout=untracked.PSet(Demo=untracked.PSet(limit=untracked.int32(2), optionalPSet=untracked.bool(True))),
            unused=untracked.PSet(placeholder=untracked.bool(True)),
            unlisted=untracked.PSet(threshold=untracked.string("INFO")),
        )
    """)
    assert loaded["services"] == []
    assert loaded["messageLogger"] == {
        "cerr": {"enable": False},
        "cout": {"enable": True, "Demo": {"limit": 2}},
        "files": {
            "errors.txt": {"enable": True},
            "summary": {"enable": True, "threshold": "SYSTEM", "enableStatistics": True},
        },
    }


def test_a_list_of_the_wrong_type_is_refused(refusal):
    text = "process.MessageLogger = cms.Service('MessageLogger', destinations=cms.untracked.string('cout'))"
    assert "destinations must be a cms.untracked.vstring" in refusal(8009, text)
