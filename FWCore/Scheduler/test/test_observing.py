"""The progress line, the report, the trace, the graph and septum.run."""

import contextlib
import json
import os
import pty
import re
import shutil
import signal
import subprocess
import sys
import termios
from collections import Counter
from xml.etree import ElementTree

import pytest
from scripted_jobs import job

import FWCore.ParameterSet.Config as cms
import septum
from septum.testing.fixtures import run_checked
from septum.workspace import ROOT

PATHS = """
process.maxEvents.input = 12
process.first = scripted("External", prints=False)
process.third = scripted("Stream", modulo=3, prints=False)
process.user = scripted("One", inputs=["first"], prints=False)
process.unused = scripted("Global", prints=False)
process.p = cms.Path(process.third + process.user, cms.Task(process.first, process.unused))
process.q = cms.Path(~process.third)
"""
ODD = 'a"b\\N <i>&amp; é'


def failing(action):
    return job(f'process.bad = scripted("One", actions=[{action!r}], events=[3])\nprocess.p = cms.Path(process.bad)')


def load(file):
    return json.loads(file.read_bytes())


class Terminal:
    """A job with a terminal for its output, and a pipe for its input."""

    def __init__(self, text, folder, columns=100, kind="xterm"):
        self.written = ""
        self._screen, device = pty.openpty()
        termios.tcsetwinsize(device, (24, columns))
        command, variables = ["cmsRun", "-c", job(text)], os.environ | {"TERM": kind}
        self._job = subprocess.Popen(
            command, cwd=folder, env=variables, stdin=subprocess.PIPE, stdout=device, stderr=device
        )
        os.close(device)

    def read_until(self, pattern):
        while not (found := re.search(pattern, self.written)):
            self.written += os.read(self._screen, 4096).decode()
        return found

    def finish(self):
        """The lines that stay on the screen."""
        self._job.stdin.close()
        with contextlib.suppress(OSError):  # the terminal's way of saying that the job has closed it
            self.read_until("(?!)")
        os.close(self._screen)
        assert self._job.wait() == 0, self.written
        return [line.rpartition("\r\x1b[K")[2] for line in self.written.split("\r\n")[:-1]]


WAITS = """
process.maxEvents.input = 4000
process.wait = scripted("One", actions=["await input"], events=[1000], prints=False)
process.p = cms.Path(process.wait)
"""


def test_a_terminal_gets_one_line_and_a_log_file_all(tmp_path):
    logged = "process.MessageLogger.files.all = u.PSet(FwkReport=u.PSet(reportEvery=u.int32(2000)))"
    terminal = Terminal(WAITS + logged, tmp_path)
    terminal.read_until(r"\r\x1b\[K1,000 of 4,000 events \(25%\), [\d,.]+ events/s, \d+ (min \d+ )?s left\r")
    assert re.fullmatch(r"4,000 events in .+ s, [\d,.]+ events/s", terminal.finish()[-1])
    assert "Begin processing" not in terminal.written
    assert re.findall(r"Begin processing the (\d+)", (tmp_path / "all.log").read_text()) == ["1", "2001"]


def test_messages_take_the_place_of_the_line_on_a_narrow_terminal(tmp_path):
    timed = "process.add_(cms.Service('Timing', summaryOnly=u.bool(True), excessiveTimeThreshold=u.double(0.15)))"
    terminal = Terminal(WAITS + timed, tmp_path, columns=20)
    assert terminal.read_until(r"\[K(1,000 .*?)\r")[1] == "1,000 of 4,000 even"
    terminal.read_until(r"(?s)(\[K1,000 .*){2}")
    assert any(line.startswith("%MSG-e ExcessiveTime") for line in terminal.finish())


def test_there_is_no_line_where_it_is_unwanted(tmp_path, cmsrun):
    assert Terminal("process.MessageLogger.cerr.FwkReport.limit = 0", tmp_path).finish() == []
    for text in ("\n".join(Terminal("", tmp_path, kind="dumb").finish()), cmsrun(job("")).stderr):
        assert text.count("Begin processing") == 4 and not {"\r", "\x1b"} & set(text)


@pytest.mark.parametrize("threads", [1, 4])
def test_the_report_counts_paths_and_modules(cmsrun, tmp_path, threads):
    result = cmsrun(job(PATHS), options=["-n", threads, "--report", "r é.json"])
    assert "TrigReport" not in result.stderr
    report = load(tmp_path / "r é.json")
    assert (report["exit_code"], report["error"], report["process"], report["threads"]) == (0, None, "TEST", threads)
    assert report["backend"] == os.environ["SEPTUM_BACKEND"] and report["devices"]
    assert report["events"] == {"total": 12, "passed": 12}
    assert report["paths"]["p"] == {"run": 12, "passed": 4, "rejected": 8, "errors": 0, "end_path": False}
    assert report["paths"]["q"]["passed"] == 8
    assert {name: entry["run"] for name, entry in report["modules"].items()} == {"first": 4, "third": 12, "user": 4}
    assert report["modules"]["third"]["type"] == "ScriptedStream" and report["modules"]["third"]["seconds"] > 0
    assert 2**20 < report["memory"]["peak_resident_bytes"] < 2**34


def test_a_failed_job_leaves_its_report_and_trace(cmsrun, tmp_path):
    cmsrun(failing(ODD), options=["--report", "r.json", "--trace", "t.json"], expect=8001)
    report = load(tmp_path / "r.json")
    assert (report["exit_code"], report["exit_status"], report["error"]["category"]) == (8001, 65, ODD)
    assert "Running path 'p'" in report["error"]["context"]
    assert report["paths"]["p"]["errors"] == report["modules"]["bad"]["errors"] == 1
    assert report["files"] == {"read": [], "written": ["t.json"]}
    assert sum(event.get("cat") == "module" for event in load(tmp_path / "t.json")["traceEvents"]) == 3


@pytest.mark.parametrize(
    ("text", "code", "cause"),
    [("1 / 0", 7002, "ZeroDivisionError"), (job("process.source.frstRun = u.uint32(1)"), 8009, "firstRun")],
    ids=["python", "parameter"],
)
def test_a_bad_configuration_is_reported(cmsrun, tmp_path, text, code, cause):
    cmsrun(text, options=["--report", "r.json"], expect=code)
    report = load(tmp_path / "r.json")
    assert report["exit_code"] == code and cause in report["error"]["message"]
    assert report["events"]["total"] == 0 and report["paths"] == {}


@pytest.mark.parametrize("option", ["--report", "--trace"])
def test_a_slip_loses_no_file(tmp_path, option):
    (tmp_path / "job_cfg.py").write_text(job(""))
    assert "is not JSON" in run_checked(["cmsRun", option, "job_cfg.py"], tmp_path, None, 8020).stderr
    assert (
        "Begin processing"
        not in run_checked(["cmsRun", option, "no/x.json", "job_cfg.py"], tmp_path, None, 8020).stderr
    )
    run_checked(["cmsRun", "--report", "x.json", "--trace", "./x.json", "job_cfg.py"], tmp_path, None, 7000)
    assert (tmp_path / "job_cfg.py").read_text() == job("") and os.listdir(tmp_path) == ["job_cfg.py"]


def test_a_killed_job_leaves_older_files_as_they_were(cmsrun, tmp_path):
    for name in ("r.json", "t.json"):
        (tmp_path / name).write_text("older")
    cmsrun(failing("abort"), options=["--report", "r.json", "--trace", "t.json"], expect=-signal.SIGABRT)
    assert (tmp_path / "r.json").read_text() == (tmp_path / "t.json").read_text() == "older"


def test_the_trace_shows_calls_on_their_threads(cmsrun, tmp_path):
    meeting = 'process.m = scripted("Global", actions=["meet"], events=[1, 2], prints=False)\n'
    cmsrun(job(PATHS + meeting + "process.r = cms.Path(process.m)"), options=["-n", 2, "--trace", "t.json"])
    events = load(tmp_path / "t.json")["traceEvents"]
    spans = sorted((event for event in events if event["ph"] == "X"), key=lambda span: (span["tid"], span["ts"]))
    counts = Counter((span["cat"], span["name"]) for span in spans)
    assert [counts[key] for key in (("source", "source"), ("module", "third"), ("acquire", "first"))] == [12, 12, 4]
    calls = [span for span in spans if span["cat"] == "module"]
    assert sorted(span["args"]["event"] for span in calls if span["name"] == "user") == [3, 6, 9, 12]
    assert len({span["tid"] for span in calls if span["name"] == "m" and span["args"]["event"] <= 2}) == 2
    for earlier, later in zip(spans, spans[1:], strict=False):
        assert earlier["tid"] != later["tid"] or earlier["ts"] + earlier["dur"] <= later["ts"] + 1e-6
    assert {span["tid"] for span in spans} == {event["tid"] for event in events if event["name"] == "thread_name"}


def test_batches_show_in_the_trace_the_report_and_the_services(cmsrun, tmp_path):
    batched = """
process.maxEvents.input = 10
process.slow = scripted("One", actions=["nap"], events=[1], prints=False)
process.b = scripted("Batched", batchSize=4, prints=False)
process.p = cms.Path(process.slow + process.b)
process.add_(cms.Service("Timing"))
process.add_(cms.Service("Tracer"))
"""
    log = cmsrun(job(batched), options=["--trace", "t.json", "--report", "r.json"]).stderr
    spans = [event for event in load(tmp_path / "t.json")["traceEvents"] if event.get("cat") == "batch"]
    assert [(span["name"], span["args"]["events"]) for span in spans] == [("b: batch", size) for size in (4, 4, 2)]
    report = load(tmp_path / "r.json")
    assert (report["modules"]["b"]["batches"], report["modules"]["b"]["run"], report["events"]["total"]) == (3, 10, 10)
    assert re.findall(r"^TimeBatch> (\d) b ScriptedBatched", log, re.MULTILINE) == ["4", "4", "2"]
    assert "starting: batch module=ScriptedBatched:b events=2" in log
    # Later events begin on the first one's stream while it waits, and must not shorten its time.
    times = dict(re.findall(r"^TimeEvent> (\d+) 1 (\S+)$", log, re.MULTILINE))
    assert len(times) == 10 and float(times["1"]) >= 0.1


def test_the_trace_stops_at_its_limit(cmsrun, tmp_path):
    result = cmsrun(job("process.maxEvents.input = 50"), options=["--trace", "t.json", "--trace-limit", 20])
    assert "holds the first 20 of 50 spans" in result.stderr
    assert sum(event["ph"] == "X" for event in load(tmp_path / "t.json")["traceEvents"]) == 20


def graph(folder, text, *options, expect=0):
    (folder / "job_cfg.py").write_text(job(text), "utf-8")
    return run_checked([ROOT / "septum", "--no-build", "graph", "job_cfg.py", *options], folder, None, expect)


def test_the_graph_shows_the_planned_job_and_runs_nothing(tmp_path):
    (tmp_path / "all.log").write_text("older")
    result = graph(tmp_path, PATHS + "process.MessageLogger.files.all = u.PSet()\nprint('noise')")
    assert result.stdout.startswith("digraph") and "Begin processing" not in result.stderr
    assert (tmp_path / "all.log").read_text() == "older"
    names = dict(re.findall(r'^  (\w+) \[.*label="([^\\"]*)', result.stdout, re.MULTILINE))
    edges = [
        (names[a], names[b], label)
        for a, b, label in re.findall(r'(\w+) -> (\w+) .*?(?:label=" (.*)")?\];', result.stdout)
    ]
    assert {("first", "int", ""), ("int", "user", ""), ("Path q", "third", ""), ("third", "user", "if passed")} <= set(
        edges
    )
    assert ("third", "q passes", "if rejected") in edges
    assert "unused" not in names.values()


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_labels_stay_text_in_a_drawing(tmp_path):
    graph(tmp_path, f"process.m = scripted('One', inputs=[{ODD!r}])\nprocess.p = cms.Path(process.m)", "-o", "j é.svg")
    texts = [element.text for element in ElementTree.parse(tmp_path / "j é.svg").findall(".//{*}text")]
    assert {f"{ODD}: int", "not in this job", "ScriptedOne", "Path p"} <= set(texts)


def test_a_graph_that_cannot_be_drawn_leaves_no_file(tmp_path):
    assert "must end in" in graph(tmp_path, "", "-o", "job.py", expect=1).stderr
    assert "ZeroDivisionError" in graph(tmp_path, "1 / 0", "-o", "job.dot", expect=7002).stderr
    assert os.listdir(tmp_path) == ["job_cfg.py"]


def test_python_runs_a_process_again_and_again(tmp_path):
    script = """
import septum
for events in (6, 9):
    process.maxEvents.input = events
    print(septum.run(process, threads=2)["paths"]["p"]["passed"])
"""
    assert run_checked([sys.executable, "-c", job(PATHS + script)], tmp_path, None, 0).stdout == "2\n3\n"


def test_python_gets_the_error_of_a_job(tmp_path):
    (tmp_path / "throws.py").write_text(failing("Trouble"))
    with pytest.raises(septum.JobError, match="(?s)Trouble: Thrown by bad.*event: 3") as caught:
        septum.run(tmp_path / "throws.py")
    assert caught.value.exit_code == 8001 and caught.value.report["modules"]["bad"]["passed"] == 2
    (tmp_path / "crashes.py").write_text(failing("abort"))
    with pytest.raises(septum.JobError, match="Aborted"):
        septum.run(tmp_path / "crashes.py")
    with pytest.raises(TypeError, match="not int"):
        septum.run(3)
    with pytest.raises(septum.JobError, match="is not a folder"):
        septum.run(tmp_path / "throws.py", area=tmp_path / "absent")


def test_python_passes_arguments_to_a_file_and_never_drops_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "job.py").write_text(job("import sys\nprocess.maxEvents.input = int(sys.argv[1])"))
    assert septum.run("job.py", 7)["events"]["total"] == 7
    assert septum.run("config/dimuon_cfg.py", "maxEvents=5")["events"]["total"] == 5
    with pytest.raises(TypeError, match="only a configuration file"):
        septum.run(cms.Process("P"), "maxEvents=5")
