import pytest

WIDTH = """
process.intervals = cms.ESSource("EmptyESSource", recordName=cms.string("fwtest::WidthRcd"),
                                 firstValid=cms.vuint32(1), iovIsRunNotTime=cms.bool(True))
process.width = cms.ESProducer("fwtest::WidthProducer")
process.read = cms.EDAnalyzer("fwtest::WidthReader")
process.p = cms.Path(process.read)
"""
STOPPER = """
process.source.numberEventsInRun = cms.untracked.uint32(2)
process.stop = cms.EDAnalyzer("fwtest::Stopper", last=cms.uint32({}))
process.p = cms.Path(process.stop)
"""
WATCHER = "process.add_(cms.Service('StreamWatcher'))\n"


def test_owned_and_sorted_collections_are_products_that_can_be_referred_to(job):
    config = """
    process.make = cms.EDProducer("fwtest::CollectionMaker")
    process.read = cms.EDAnalyzer("fwtest::CollectionReader")
    process.p = cms.Path(process.make + process.read)
    """
    made = ["areas 4 9 0 16 adopted 1", "after the erased 4"]
    assert job(config).lines == [*made, *["areas 4 9 16 second 9 1 1"] * 3, "cells 2 5 7 found 50 1"]


def test_every_job_knows_its_paths_from_the_start(job):
    config = """
    process.a = cms.EDAnalyzer("fwtest::Stopper", last=cms.uint32(0))
    process.b = process.a.clone()
    process.list = cms.EDAnalyzer("fwtest::PathLister")
    process.end = cms.EndPath(process.list)
    process.first = cms.Path(process.a + process.b)
    process.second = cms.Path()
    """
    assert job(config).lines == ["TEST 2 1 2", "first b 0", "end list", "1", "1", "results of first second"]


def test_events_of_one_number_have_cache_identifiers_of_their_own(job):
    assert sorted(map(int, job(STOPPER.format(0), events=50, threads=4).lines)) == list(range(1, 51))


def test_a_plugin_can_stop_an_endless_job(job):
    result = job(STOPPER.format(3), events=-1, expect=9000)
    assert result.lines[:3] == ["1", "2", "3"] and "cut short by a plugin" in result.stderr


def test_data_is_found_in_its_default_record(job):
    assert job(WIDTH).lines == ["width 42 42"]


@pytest.mark.parametrize("streams", [1, 3])
def test_services_see_every_stream_pass_through_every_run_and_lumi(job, streams):
    sizes = """
process.source.numberEventsInRun = cms.untracked.uint32(4)
process.source.numberEventsInLuminosityBlock = cms.untracked.uint32(2)
"""
    lines = [line.split(" ", 1) for line in job(WATCHER + sizes, events=8, threads=streams).lines]

    def around(what, place, inside):
        begins, ends = ([f"{when}{edge}{what} {place}" for when in ("pre", "post")] for edge in ("Begin", "End"))
        return begins + inside + ends

    assert sum(text.startswith("event") for _, text in lines) == 8
    for stream in range(streams):
        seen = [text for number, text in lines if int(number) == stream]
        expected = []
        for run in (1, 2):
            places = [f"{run} {lumi}" for lumi in (1, 2)]
            lumis = (around("Lumi", place, [f"event {place}"] * seen.count(f"event {place}")) for place in places)
            expected += around("Run", f"{run} 0", [text for lumi in lumis for text in lumi])
        assert seen == expected


def test_services_see_a_streams_calls_of_modules(job):
    order = ("preBeginRun", "preModule", "postModule", "postBeginRun")
    assert job(WATCHER + WIDTH).lines[:4] == [f"0 {what} 1 0" for what in order]
