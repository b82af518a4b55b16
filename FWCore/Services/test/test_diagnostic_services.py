import re

import pytest


def job(service, events=3):
    return f"""
process = cms.Process("TEST")
process.source = cms.Source("EmptySource", firstRun=cms.untracked.uint32(7))
process.maxEvents.input = {events}
process.hog = cms.EDAnalyzer("ResourceHog")
process.p = cms.Path(process.hog)
u = cms.untracked
process.add_(cms.Service({service}))
"""


def test_the_tracer_shows_every_signal_in_order(cmsrun):
    lines = [line for line in cmsrun(job("'Tracer'", events=1)).stderr.splitlines() if line.startswith("++")]
    event, module = "stream=0 run=7 lumi=1 event=1", "module=ResourceHog:hog"

    def pair(depth, text, inside=(), end=""):
        return [f"{'++' * depth} starting: {text}", *inside, f"{'++' * depth} finished: {text}{end}"]

    path = pair(3, f"path {event} path=p", pair(4, f"module {event} {module}"), " status=pass")
    expected = [
        *pair(2, f"construction {module}"),
        "++ preallocate: threads=1 streams=1",
        "++ starting: begin job process=TEST",
        *pair(2, f"beginJob {module}"),
        "++ finished: begin job",
        *pair(1, "global begin run run=7"),
        *pair(1, "stream begin run stream=0 run=7"),
        *pair(1, "global begin lumi run=7 lumi=1"),
        *pair(2, "source event stream=0"),
        *pair(2, f"event {event}", path),
        *pair(1, "stream end lumi stream=0 run=7 lumi=1"),
        *pair(1, "global end lumi run=7 lumi=1"),
        *pair(1, "stream end run stream=0 run=7"),
        *pair(1, "global end run run=7"),
        *pair(1, "end job", pair(2, f"endJob {module}")),
        "++ job succeeded",
    ]
    assert [line for line in lines if line in expected] == expected


def test_an_unsupported_option_gets_a_warning(cmsrun):
    text = cmsrun(job("'Tracer', dumpPathsAndConsumes=u.bool(True), printTimestamps=u.bool(True)")).stderr
    assert "dumpPathsAndConsumes of Tracer is not supported" in text
    assert re.search(r"^\d+\.\d{6} \+\+ starting: begin job", text, re.MULTILINE)


def test_timing_reports_each_call_and_event(cmsrun):
    text = cmsrun(job("'Timing'")).stderr
    assert re.findall(r"^TimeModule> (\d) 7 hog ResourceHog [\d.]+$", text, re.MULTILINE) == ["1", "2", "3"]
    assert re.findall(r"^TimeEvent> (\d) 7 [\d.]+$", text, re.MULTILINE) == ["1", "2", "3"]
    assert "ExcessiveTime" not in text


@pytest.mark.parametrize("events", [0, 3])
def test_timing_can_print_only_a_summary_and_slow_calls(cmsrun, events):
    options = "summaryOnly=u.bool(True), useJobReport=u.bool(True), excessiveTimeThreshold=u.double(1e-9)"
    text = cmsrun(job(f"'Timing', {options}", events)).stderr
    assert "TimeModule>" not in text
    assert "TimeEvent>" not in text
    assert text.count("The module 'hog' took") == events
    assert f"Number of Events: {events}\n" in text
    assert ("Event Throughput" in text) == (events > 0)


def test_the_memory_check_names_the_module_that_grows(cmsrun):
    text = cmsrun(job("'SimpleMemoryCheck', ignoreTotal=u.int32(1), moduleMemorySummary=u.bool(True)")).stderr
    growth = re.findall(r"^MemoryCheck: module ResourceHog:hog VSIZE \S+ \S+ RSS \S+ (\S+)$", text, re.MULTILINE)
    assert [float(mebibytes) > 12 for mebibytes in growth] == [True, True]
    assert float(re.search(r"ModuleMemoryReport> module ResourceHog:hog .* RSS \+(\S+)", text)[1]) > 24
    assert float(re.search(r"MemoryReport> Peak rss size (\S+) Mbytes", text)[1]) > 48


def test_the_memory_check_can_measure_once_an_event(cmsrun):
    text = cmsrun(job("'SimpleMemoryCheck', ignoreTotal=u.int32(0), oncePerEventMode=u.bool(True)")).stderr
    assert re.findall(r"^MemoryCheck: (\w+)", text, re.MULTILINE) == ["event"] * 3
