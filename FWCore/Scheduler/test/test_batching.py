"""How batches are formed. Unless a test says otherwise, their deadline is too far off to help."""

import json
import re

import pytest
from scripted_jobs import calls, event_ids, failure_report, job


def sizes(stdout, label):
    return [call.value for call in calls(stdout, label, "launch")]


@pytest.mark.parametrize("threads", [1, 8])
def test_a_batch_starts_when_it_is_full_or_its_run_ends(cmsrun, threads):
    config = """
        process.maxEvents.input = 25
        process.source.numberEventsInRun = u.uint32(10)
        process.source.numberEventsInLuminosityBlock = u.uint32(3)
        process.batched = scripted("Batched", batchSize=4)
        process.path = cms.Path(process.batched)
    """
    stdout = cmsrun(job(config), options=["-n", threads]).stdout
    launches = sorted((call.id.split(":")[0], call.value) for call in calls(stdout, "batched", "launch"))
    assert launches == [("1", 2), ("1", 4), ("1", 4), ("2", 2), ("2", 4), ("2", 4), ("3", 1), ("3", 4)]
    assert len(set(event_ids(stdout, "batched"))) == 25


@pytest.mark.parametrize("threads", [1, 8])
@pytest.mark.parametrize("kind", ["One", "Legacy", "Stream", "Global", "Output"])
def test_batches_span_lumis_and_a_later_module_still_sees_each_lumi_in_order(cmsrun, kind, threads):
    config = f"""
        process.maxEvents.input = 24
        process.options.numberOfConcurrentLuminosityBlocks = 1
        process.source.numberEventsInLuminosityBlock = u.uint32(2)
        process.batched = scripted("Batched", batchSize=8)
        process.watcher = scripted({kind!r})
        process.path = cms.Path(process.batched)
        process.last = cms.EndPath(process.watcher)
    """
    stdout = cmsrun(job(config), options=["-n", threads]).stdout
    assert sizes(stdout, "batched") == [8, 8, 8]
    seen = [call for call in calls(stdout, "watcher") if "lumi" in call.phase or call.phase == "event"]
    lumis = [int(call.id.split(":")[1]) for call in seen]
    assert lumis == sorted(lumis) and len(event_ids(stdout, "watcher")) == 24


@pytest.mark.parametrize("threads", [1, 8])
def test_batches_span_lumis_after_an_analyzer_that_watches_them(cmsrun, threads):
    config = """
        process.maxEvents.input = 24
        process.source.numberEventsInLuminosityBlock = u.uint32(2)
        process.watcher = scripted("One")
        process.batched = scripted("Batched", batchSize=8)
        process.path = cms.Path(process.watcher + process.batched)
    """
    assert sizes(cmsrun(job(config), options=["-n", threads]).stdout, "batched") == [8, 8, 8]


@pytest.mark.parametrize("threads", [1, 8])
def test_a_batch_ends_where_the_conditions_change(cmsrun, threads):
    config = """
        process.maxEvents.input = 16
        process.source = cms.Source("EmptySource", numberEventsInLuminosityBlock=u.uint32(2),
                                    firstTime=u.uint64(1), timeBetweenEvents=u.uint64(1))
        process.intervals = cms.ESSource("EmptyESSource", recordName=cms.string("Any"),
                                         firstValid=cms.vuint32(1, 7), iovIsRunNotTime=cms.bool(False))
        process.batched = scripted("Batched", batchSize=100)
        process.path = cms.Path(process.batched)
    """
    assert sizes(cmsrun(job(config), options=["-n", threads]).stdout, "batched") == [6, 10]


def test_events_behind_a_filter_still_fill_their_batches(cmsrun):
    config = """
        process.maxEvents.input = 1000
        process.first = scripted("Batched", batchSize=8, prints=False)
        process.rare = scripted("Stream", modulo=50, inputs=["first"], prints=False)
        process.second = scripted("Batched", batchSize=8, inputs=["first"])
        process.path = cms.Path(process.first + process.rare + process.second)
    """
    assert sizes(cmsrun(job(config), options=["-n", 3]).stdout, "second") == [8, 8, 4]


def test_no_event_is_overtaken_without_end(cmsrun):
    config = """
        process.maxEvents.input = 1000
        process.options.numberOfStreams = 2
        process.batched = scripted("Batched", batchSize=4)
        process.path = cms.Path(process.batched)
    """
    # By the launches, since batches return in whatever order their outside work ends.
    launched = 0
    for launch in calls(cmsrun(job(config)).stdout, "batched", "launch"):
        assert launched - int(launch.id.split(":")[2]) < 100
        launched += launch.value
    assert launched == 1000


@pytest.mark.parametrize("size", [4, 7])
def test_one_stream_launches_its_events_in_the_order_of_the_input(cmsrun, size):
    config = f"""
        process.maxEvents.input = 100
        process.batched = scripted("Batched", batchSize={size})
        process.path = cms.Path(process.batched)
    """
    firsts = [call.id for call in calls(cmsrun(job(config)).stdout, "batched", "launch")]
    assert firsts == [f"1:1:{number}" for number in range(1, 101, size)]


def test_a_batch_starts_at_its_deadline_while_the_source_is_busy(cmsrun):
    config = """
        process.maxEvents.input = 2
        process.source = scripted("Source", actions=["meet"], events=[2])
        process.batched = scripted("Batched", batchSize=100, batchSeconds=0.05,
                                   at="launch", actions=["meet"], events=[1])
        process.path = cms.Path(process.batched)
    """
    assert sizes(cmsrun(job(config), options=["-n", 2]).stdout, "batched") == [1, 1]


def test_a_batch_starts_when_no_further_event_may_be_in_flight(cmsrun):
    config = """
        process.maxEvents.input = 7
        process.options.numberOfEventsInFlight = 3
        process.batched = scripted("Batched", batchSize=100)
        process.path = cms.Path(process.batched)
    """
    assert sizes(cmsrun(job(config)).stdout, "batched") == [3, 3, 1]


def test_the_events_of_one_batch_are_shared_among_the_streams(cmsrun):
    config = """
        process.batched = scripted("Batched", batchSize=4)
        process.heavy = scripted("Stream", inputs=["batched"], actions=["meet"], parties=4)
        process.path = cms.Path(process.batched + process.heavy)
    """
    stdout = cmsrun(job(config), options=["-n", 4]).stdout
    assert sizes(stdout, "batched") == [4]
    assert len(calls(stdout, "heavy", "did meet")) == 4


@pytest.mark.parametrize("threads", [1, 8])
@pytest.mark.parametrize("phase", ["launch", "outside", "event", "drain"])
def test_an_exception_in_a_batch_stops_the_job_and_is_reported_once(cmsrun, phase, threads):
    config = f"""
        process.maxEvents.input = -1
        process.thrower = scripted("Batched", batchSize=50, leavesWork=True,
                                   at={phase!r}, actions=["Boom"], prints=False)
        process.path = cms.Path(process.thrower)
    """
    stderr = cmsrun(job(config), options=["-n", threads], expect=8001).stderr
    report = failure_report(stderr)
    assert "ScriptedBatched/'thrower'" in report and "path 'path'" in report and "Event run: 1" in report
    assert ("a batch of 50 events" in report) == (phase in ("launch", "outside"))
    assert stderr.count("Thrown by thrower") <= threads


def test_the_summary_counts_every_event_of_a_batch(cmsrun):
    config = """
        process.maxEvents.input = 30
        process.options.wantSummary = True
        process.third = scripted("Stream", modulo=3)
        process.batched = scripted("Batched", batchSize=4)
        process.path = cms.Path(process.third + process.batched)
    """
    stderr = cmsrun(job(config), options=["-n", 2]).stderr
    assert "Events total = 30 passed = 10 failed = 20" in stderr
    assert re.search(r"TrigReport +10 +10 +10 +0 +0 +batched", stderr)


def test_batches_do_not_grow_before_a_slow_host_module(cmsrun):
    config = """
        process.maxEvents.input = 20_000
        process.MessageLogger.cerr.FwkReport.limit = 0
        process.batched = scripted("Batched", batchSize=65536)  # which stands for the default
        process.slow = scripted("Global", actions=["nap"], inputs=["batched"], prints=False)
        process.stop = scripted("Global", actions=["Enough"], events=[5], inputs=["slow"], prints=False)
        process.path = cms.Path(process.batched + process.slow + process.stop)
    """
    result = cmsrun(job(config), options=["-n", 2], expect=8001)
    assert "Enough" in failure_report(result.stderr)
    assert max(sizes(result.stdout, "batched")) == 256


@pytest.mark.parametrize("threads", [1, 4])
def test_the_report_counts_only_the_event_that_has_failed_as_an_error(cmsrun, tmp_path, threads):
    config = """
        process.maxEvents.input = 1000
        process.batched = scripted("Batched", batchSize=100, prints=False)
        process.failing = scripted("Global", actions=["Broken"], events=[150], inputs=["batched"], prints=False)
        process.path = cms.Path(process.batched + process.failing)
    """
    cmsrun(job(config), options=["-n", threads, "--report", tmp_path / "report.json"], expect=8001)
    assert json.loads((tmp_path / "report.json").read_text())["paths"]["path"]["errors"] == 1
