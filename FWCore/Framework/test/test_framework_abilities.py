import pytest


@pytest.mark.parametrize("threads", [1, 4])
@pytest.mark.parametrize("family", ["Global", "Stream", "One"])
def test_caches_summaries_and_run_and_lumi_products_count_every_event(job, family, threads):
    # The reader comes first, so only the products put the two in order. An accumulator needs no Path.
    config = f"""
    process.source.numberEventsInRun = cms.untracked.uint32(50)
    process.source.numberEventsInLuminosityBlock = cms.untracked.uint32(20)
    process.aReader = cms.EDFilter("fwtest::CountReader", concurrencyLimit=cms.untracked.uint32(2))
    process.counter = cms.EDProducer("fwtest::{family}Counter")
    process.p = cms.Path(process.aReader)
    process.q = cms.Path({"cms.Task(process.counter)" if family == "One" else "process.counter"})
    """
    assert job(config, events=75, threads=threads).lines == [
        *["lumi 1 1 20", "lumi 1 2 20", "lumi 1 3 10", "run 1 50"],
        *["lumi 2 1 20", "lumi 2 2 5", "run 2 25", "job 75"],
    ]


OLD = """
process.numbers = cms.EDProducer("OldProducer")
process.notSecond = cms.EDFilter("OldFilter")
process.demo = cms.EDAnalyzer("OldAnalyzer", label=cms.string("numbers"))
"""


@pytest.mark.parametrize("threads", [1, 4])
def test_legacy_modules_read_what_precedes_them_without_consumes(job, threads):
    config = OLD + "process.p = cms.Path(process.numbers * process.notSecond * process.demo)"
    assert sorted(job(config, events=3, threads=threads).lines) == [
        *["beginJob", "events in run 3", "filter begins run 1", "lumi 1", "numbers 1 2", "numbers 3 2"]
    ]


def test_a_legacy_module_on_an_end_path_reads_what_the_paths_made(job):
    config = OLD + "process.e = cms.EndPath(process.demo)\nprocess.p = cms.Path(process.numbers)"
    assert "numbers 1 2" in job(config, threads=2).lines


def test_a_legacy_module_does_not_see_what_follows_it(job):
    error = job(OLD + "process.p = cms.Path(process.demo + process.numbers)", expect=8006).stderr
    assert "with the tag 'numbers'" in error and "sees only what precedes it on its Path" in error
