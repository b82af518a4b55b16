import contextlib
import re
import signal
import subprocess
import threading

import pytest
from scripted_jobs import calls, event_ids, failure_report, job

SETUP = ["construction", "beginJob", "beginStream", "endStream", "endJob"]
JOB = ["construction", "beginJob", "event", "endJob"]
GLOBAL = [f"global {edge} {scope}" for edge in ("begin", "end") for scope in ("run", "lumi")]
STREAM = ["beginStream", "endStream", *(phase.replace("global", "stream") for phase in GLOBAL)]
PHASES = {
    "Source": [*JOB, *GLOBAL[:2]],
    "Global": [*JOB, *GLOBAL, *STREAM],
    "Limited": [*JOB, *GLOBAL, *STREAM],
    "Stream": ["construction", "event", *STREAM],
    "One": [*JOB, *GLOBAL],
    "Legacy": [*JOB, *GLOBAL],
    "External": ["acquire", "outside", "event"],
    "Output": [*JOB, *GLOBAL[2:]],
}


def partner(phase):
    return phase.replace("begin", "end")


@pytest.mark.parametrize("threads", [1, 8])
@pytest.mark.parametrize(("kind", "phase"), [(kind, phase) for kind in PHASES for phase in PHASES[kind]])
def test_an_exception_at_any_transition_stops_the_job(cmsrun, kind, phase, threads):
    label = "source" if kind == "Source" else "thrower"
    in_event = phase in ("event", "acquire", "outside")
    config = f"""
        process.source.numberEventsInRun = u.uint32(3)
        process.maxEvents.input = {4 if phase in ("endJob", "endStream") else -1}
        process.{label} = scripted({kind!r}, at={phase!r}, actions=["Boom"])
        process.witness = scripted("Global")
        process.path = cms.Path(process.witness)
        process.last = cms.EndPath({"" if kind == "Source" else "process.thrower"})
    """
    result = cmsrun(job(config), options=["-n", threads], expect=8001)
    report = failure_report(result.stderr)
    assert "'Boom'" in report and f"Scripted{kind}/'{label}'" in report
    if in_event:
        assert re.search(r"Event run: \d+ lumi: 1 event: \d", report)
        assert kind == "Source" or "path 'last'" in report
    else:
        assert ("Constructing" if phase == "construction" else phase) in report
    seen = [call.phase for call in calls(result.stdout, "witness")]
    for begin in (name for name in PHASES["Global"] if "begin" in name):
        assert seen.count(begin) == seen.count(partner(begin)), begin


@pytest.mark.parametrize("threads", [1, 8])
def test_the_first_of_several_exceptions_is_reported(cmsrun, threads):
    config = """
        process.first = scripted("Global", actions=["8010"], events=[2])
        process.second = scripted("Global", at="stream end lumi", actions=["Second"])
        process.third = scripted("One", at="endJob", actions=["std::exception"])
        process.path = cms.Path(process.first + process.second + process.third)
        process.maxEvents.input = 2
        process.options.numberOfStreams = 1
    """
    result = cmsrun(job(config), options=["-n", threads], expect=8010)
    report = failure_report(result.stderr)
    assert "'first'" in report and "event: 2" in report and "Second" not in report
    assert "Thrown by second" in result.stderr and "a standard one" in result.stderr


def test_exceptions_at_the_same_time_give_one_report(cmsrun):
    config = """
        process.thrower = scripted("Global", actions=["meet", "Boom"], parties=4)
        process.path = cms.Path(process.thrower)
    """
    result = cmsrun(job(config), options=["-n", 4], expect=8001)
    assert failure_report(result.stderr).count("Thrown by thrower") == 1


def test_the_report_names_the_consumers_of_a_module_that_runs_on_demand(cmsrun):
    config = """
        process.thrower = scripted("Global", actions=["Boom"])
        process.user = scripted("One", inputs=["thrower"])
        process.path = cms.Path(process.user, cms.Task(process.thrower))
    """
    result = cmsrun(job(config), expect=8001)
    assert all(name in failure_report(result.stderr) for name in ("'thrower'", "'user'", "'path'", "event: 1"))
    assert not event_ids(result.stdout, "user")


@pytest.mark.parametrize("threads", [1, 8])
def test_work_queued_by_an_acquire_that_throws_drains_and_produce_is_skipped(cmsrun, threads):
    config = """
        process.maxEvents.input = 1
        process.thrower = scripted("External", at="acquire", actions=["Boom"], outsideActions=u.vstring("nap"))
        process.path = cms.Path(process.thrower)
    """
    seen = [call.phase for call in calls(cmsrun(job(config), options=["-n", threads], expect=8001).stdout)]
    assert "event" not in seen
    assert seen.index("did nap") < len(seen) - 1 - seen[::-1].index("stream end lumi")


def test_a_cycle_through_paths_and_their_filters_is_refused_at_the_start(cmsrun):
    config = """
        for name, wanted in ("a", "c"), ("b", "a"), ("c", "b"):
            gate, maker = scripted("Stream", inputs=[wanted + "Maker"]), scripted("Global")
            setattr(process, name + "Gate", gate)
            setattr(process, name + "Maker", maker)
            setattr(process, name + "Path", cms.Path(gate + maker))
    """
    result = cmsrun(job(config), expect=8017)
    report = failure_report(result.stderr)
    assert all(f"'{name}{part}'" in report for name in "abc" for part in ("Gate", "Maker", "Path"))
    assert {call.phase for call in calls(result.stdout)} == {"construction"}


@pytest.fixture
def started(tmp_path):
    """Starts a job that the test watches, through one pipe, and ends it at the latest after a minute."""
    with contextlib.ExitStack() as stack:

        def start(config):
            pipe = subprocess.PIPE
            command = ["cmsRun", "-c", job(config)]
            child = subprocess.Popen(
                command, cwd=tmp_path, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, text=True
            )
            stack.enter_context(child)
            stack.callback(child.kill)
            deadline = threading.Timer(60, child.kill)
            deadline.start()
            stack.callback(deadline.cancel)
            return child

        yield start


def read_until(child, words):
    text = ""
    while words not in text:
        line = child.stdout.readline()
        assert line, f"the job ended without printing {words!r}:\n{text}"
        text += line
    return text


def test_the_watchdog_names_the_module_and_event_that_never_end(started):
    cases = [
        ("Global", "event", "event: 3", "is still running"),
        ("External", "outside", "event: 3", "outside work"),
        ("Batched", "launch", "event: 3", "is still running"),
        ("Batched", "outside", "event: 3", "outside work"),
        ("Batched", "drain", "event: 3", "outside work"),
        ("Source", "event", "record 3", "is still running"),
        ("One", "global end lumi", "global end lumi", "is still running"),
        ("Source", "construction", "construction", "is still running"),
        *(("Global", phase, phase, "is still running") for phase in SETUP),
    ]
    config = """
        process.options.watchdogSeconds = 1
        stuck = scripted({0!r}, at={1!r}, actions=["hang"], events=[0, 3],
                         batchSize=1, leavesWork=True)
        if {0!r} == "Source":
            process.source = stuck
        else:
            process.stuck = stuck
            process.path = cms.Path(stuck)
    """
    children = [started(config.format(*case)) for case in cases]
    for child, (kind, _, occasion, state) in zip(children, cases, strict=True):
        line = read_until(child, f"Scripted{kind}/").splitlines()[-1]
        assert occasion in line and state in line


@pytest.mark.parametrize(("threads", "sharing"), [(1, "long"), (8, "long"), (8, "always"), (3, "never")])
def test_no_module_runs_inside_the_parallel_for_of_another(cmsrun, threads, sharing):
    config = """
        process.maxEvents.input = 16
        process.options.numberOfStreams = 6
        process.wide = scripted("Global", actions=["parallel_for"])
        process.serial = scripted("One", actions=["parallel_for"])
        process.early = scripted("One", at="beginJob", actions=["parallel_for"])
        process.other = scripted("External")
        process.path = cms.Path(process.wide + process.serial + process.early + process.other)
    """
    result = cmsrun(job(config), options=["-n", threads], env={"SEPTUM_SHARING": sharing})
    assert len(calls(result.stdout, phase="did parallel_for")) == 33


SIGNALLED = """
    process.maxEvents.input = -1
    process.options.numberOfThreads = 4
    process.held = scripted("Global", actions=["await input"], events=[3])
    process.out = scripted("Output")
    process.path = cms.Path(process.held)
    process.last = cms.EndPath(process.out)
"""


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGUSR2"])
def test_a_signal_lets_the_events_in_flight_finish_and_the_outputs_close(started, name):
    child = started(SIGNALLED)
    text = read_until(child, "held|event|1:1:3|")
    child.send_signal(signal.Signals[name])
    text += read_until(child, "Stopping")
    child.stdin.close()
    text += child.stdout.read()
    assert child.wait() == 9000 % 256
    assert "cut short" in text
    assert "1:1:3" in event_ids(text, "out")
    assert sorted(event_ids(text, "out")) == sorted(event_ids(text, "held"))
    assert [call.phase for call in calls(text, "out")][-3:] == ["global end lumi", "global end run", "endJob"]


@pytest.mark.parametrize("threads", [1, 4])
def test_a_signal_does_not_wait_for_many_events_that_were_taken_for_light_ones(started, threads):
    child = started(f"""
        process.maxEvents.input = -1
        process.options.numberOfThreads = {threads}
        process.MessageLogger.cerr.FwkReport.limit = 0
        process.slow = scripted("Global", actions=["nap"], firstEvent=u.uint32(100_000), prints=False)
        process.path = cms.Path(process.slow)
    """)
    read_until(child, "did nap")
    child.send_signal(signal.SIGTERM)
    text = child.stdout.read()
    assert child.wait() == 9000 % 256
    assert len(calls(text, "slow", "did nap")) < 100 * threads


def test_a_second_signal_ends_the_job_at_once(started):
    child = started(SIGNALLED)
    read_until(child, "held|event|1:1:3|")
    child.send_signal(signal.SIGINT)
    read_until(child, "Stopping")
    child.send_signal(signal.SIGINT)
    assert child.wait() == -signal.SIGINT


@pytest.mark.parametrize(
    ("action", "phase", "number"),
    [
        ("segfault", "event", signal.SIGSEGV),
        ("abort", "event", signal.SIGABRT),
        ("overflow", "event", signal.SIGSEGV),
        ("segfault", "beginJob", signal.SIGSEGV),
    ],
)
def test_a_crash_gives_a_stack_trace_with_the_module_and_event(cmsrun, action, phase, number):
    config = f"""
        import resource
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        process.crasher = scripted("Global", at={phase!r}, actions=[{action!r}], events=[0, 3])
        process.path = cms.Path(process.crasher)
    """
    report = cmsrun(job(config), options=["-n", 2], expect=-number).stderr.partition("has crashed")[2]
    assert f"ScriptedGlobal/'crasher', during {phase}" in report
    assert phase != "event" or "event: 3" in report
    assert "FWCoreSchedulerTestPlugins" in report.partition("Stack trace")[2]


def test_crashes_on_many_threads_at_once_give_one_whole_report(cmsrun):
    config = """
        import resource
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        process.crasher = scripted("Global", actions=["meet", "segfault"], parties=4)
        process.path = cms.Path(process.crasher)
    """
    stderr = cmsrun(job(config), options=["-n", 4], expect=-signal.SIGSEGV).stderr
    assert stderr.count("has crashed") == 1
    assert "FWCoreSchedulerTestPlugins" in stderr.partition("Stack trace")[2]
