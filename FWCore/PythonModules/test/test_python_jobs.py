"""How Python modules are configured, how they fail, and how they share the job's threads."""

import itertools
import json
import signal
import subprocess
import sys

import pytest
from python_jobs import CONFIGURATION, PYTHON_ERROR, job

import FWCore.ParameterSet.Config as cms
from FWCore.PythonModules.modules import Analyzer, Filter, Input, Producer, Value, module
from septum import histograms
from septum.testing.fixtures import run_checked, write_files

CAUGHT_SIGNAL = 9000


class Cut(Filter):
    hits = Input("hits", ["energy"])
    least = cms.double(1)

    def filter(self, hits):
        raise NotImplementedError


def test_parameters_are_those_of_any_module():
    cut = cms.EDFilter(Cut, least=2).clone(hits="other:one", batchSize=10)
    assert (cut.type_(), cut.least, cut.hits, cut.batchSize) == ("Cut", 2, cms.InputTag("other", "one"), 10)
    assert cut.dumpPython().startswith("cms.EDFilter(Cut,\n") and cms.EDFilter(Cut).least == 1
    assert cms.EDFilter(f"{__name__}.Cut").least == 1


class Misspelt(Producer):
    hits = Input("hits")

    def produce(self, hit):
        pass


@pytest.mark.parametrize(
    ("configure", "message"),
    [
        (lambda: cms.EDFilter(Cut, leest=2), "did you mean 'least'"),
        (lambda: cms.EDFilter(Cut, least="a"), "not a valid double"),
        (lambda: cms.EDProducer(Cut), "give it to cms.EDFilter"),
        (lambda: cms.EDAnalyzer(Analyzer), "needs a method 'analyze'"),
        (lambda: cms.EDProducer(Misspelt), "takes 'hit', which is neither.*did you mean 'hits'"),
        (lambda: cms.EDFilter(type("Old", (Cut,), {"endJob": print})), "Old.endJob would never be called.*end_job"),
        (lambda: cms.EDProducer(lambda hits: 1), "'hits' of <lambda> needs a default"),
        (lambda: cms.EDProducer(module(arrays="torch")(lambda: 1)), "arrays = 'torch', which must be one of"),
        (lambda: cms.EDProducer(module(outputs="float32")(lambda: 1)), "must be a Rows, Row, Values or Value"),
        (lambda: cms.EDAnalyzer(module(outputs=Value("f4"))(lambda: 1)), "cannot be an analyzer"),
        (lambda: cms.EDFilter(f"{__name__}.Cutt"), "did you mean 'Cut'"),
    ],
)
def test_a_wrong_definition_is_refused_where_it_is_configured(configure, message):
    with pytest.raises((TypeError, ValueError, ImportError), match=message):
        configure()


SHOW = """
class Show(Analyzer):
    needed, unset = cms.required.int32, cms.optional.string
    cuts = cms.VPSet(cms.PSet(names=cms.vstring("a")))
    file, plain = cms.FileInPath("config/python_cfg.py"), 1
    def analyze(self):
        pass
    def end_job(self):
        print(self.needed, self.unset, self.cuts[0].names, open(self.file).read(7), self.plain, file=LEFT_OPEN)
LEFT_OPEN = open("left.txt", "w")
"""


def test_parameters_arrive_as_plain_values_and_files_are_completed(cmsrun, tmp_path):
    cmsrun(job(SHOW + "path(show=cms.EDAnalyzer(Show, needed=3, plain=cms.uint32(4)))"))
    assert (tmp_path / "left.txt").read_text() == '''3 None ['a'] """The  4\n'''


def test_a_module_has_what_it_would_have_in_a_script(cmsrun, tmp_path):
    text = """
import dataclasses, multiprocessing, threading, helper
ARGUMENTS = sys.argv[:]
@dataclasses.dataclass
class Cuts(Analyzer):
    least: float = 1.0
    edges = [1, 2.5]
    def analyze(self):
        print(self.least, self.edges, sys.argv == ARGUMENTS, file=helper.LEFT_OPEN)
    def end_job(self):
        started = multiprocessing.get_context("fork").Event()
        child = multiprocessing.get_context("fork").Process(target=lambda: started.set() or threading.Event().wait(20))
        child.start(), started.wait(), child.terminate(), child.join()
        print(child.exitcode)
path(cuts=cms.EDAnalyzer(Cuts, least=5, edges=[3, 4]))
"""
    write_files(tmp_path, {"helper.py": "LEFT_OPEN = open('left.txt', 'w')"})
    assert cmsrun(job(text)).stdout == f"{-signal.SIGTERM}\n"
    assert (tmp_path / "left.txt").read_text() == "5.0 [3.0, 4.0] True\n"


@pytest.mark.parametrize(
    ("configured", "message"),
    [
        ("Show", "process.show: Show needs the parameter 'needed'"),
        ("Show, needed=1, plane=cms.int32(1)", "process.show: Show has no parameter 'plane'; did you mean 'plain'?"),
        ("'PythonAnalyzer'", "give the configuration your Python class or function"),
    ],
)
def test_wrong_parameters_are_refused(cmsrun, configured, message):
    assert message in cmsrun(job(SHOW + f"path(show=cms.EDAnalyzer({configured}))"), expect=CONFIGURATION).stderr


FAILING = """
def check(events):
    if set(events.tolist()) & {13, 700}:
        raise ValueError("unlucky")

class Fussy(Producer):
    outputs = Value("uint64")
    seen = Histogram((1000, 1, 1001))
    def produce(self, batch):
        self.seen.fill(batch.event)
        check(batch.event)
        return batch.event

class Sum(Analyzer):
    numbers, arrays, total = Input("fussy"), "numpy", 0
    def analyze(self, numbers):
        self.total += int(numbers.sum())
    def end_job(self):
        print(self.total)

path(fussy=cms.EDProducer(Fussy), sum=cms.EDAnalyzer(Sum))
process.TFileService = cms.Service("TFileService", fileName=cms.string("h.json"))
"""


@pytest.mark.parametrize("threads", [1, 3])
def test_an_exception_shows_the_users_traceback_with_the_module_and_the_events(cmsrun, threads):
    error = cmsrun(job(FAILING, events=20), options=["-n", threads], expect=PYTHON_ERROR).stderr
    for part in ("category 'ValueError'", "PythonProducer/'fussy'", "in produce\n    check(batch.event)", "unlucky"):
        assert part in error
    assert "The batch's events are from run: 1 lumi: 1 event: " in error and "_runner" not in error


@pytest.mark.parametrize("threads", [1, 3])
def test_only_the_events_that_fail_are_lost_and_none_is_counted_twice(cmsrun, tmp_path, threads):
    config = job(FAILING + "process.options.TryToContinue = ['ValueError']", events=1000)
    assert cmsrun(config, options=["-n", threads]).stdout == f"{500500 - 713}\n"
    seen = histograms.read(tmp_path / "h.json").histograms["fussy/seen"].values
    assert {event for event in range(1, 1001) if seen[event] != 1} <= {13, 700} and seen.max() == 1


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return np.ones(len(batch))", "Wrong must return Value(float32), but it holds float64, which does not fit"),
        ("self.count = 1", "cannot set self.count during the job"),
        ("sys.exit(0)", "SystemExit: 0"),
    ],
)
def test_a_fault_of_the_module_stops_the_job(cmsrun, body, message):
    text = f"""
class Wrong(Producer):
    outputs = Value("float32")
    def produce(self, batch):
        {body}
path(wrong=cms.EDProducer(Wrong))
"""
    assert message in cmsrun(job(text), options=["-n", 2], expect=PYTHON_ERROR).stderr


def test_code_without_the_lock_runs_on_all_threads_but_an_analyzer_on_one(cmsrun):
    text = """
import threading, time
together, alone = threading.Barrier(3), threading.Lock()
def meet():
    together.wait(100)
def count():
    assert alone.acquire(blocking=False)
    time.sleep(0.002)
    alone.release()
path(meet=cms.EDProducer(meet, batchSize=1), count=cms.EDAnalyzer(count, batchSize=1))
"""
    cmsrun(job(text, events=3), options=["-n", 3])


def test_workers_go_on_while_a_thread_holds_the_interpreter(cmsrun, tmp_path):
    # The first call keeps the lock until C++ has printed the last event, and all other calls wait for the lock.
    text = """
import ctypes
def hold():
    ctypes.PyDLL(None).system(b"for i in $(seq 1000); do grep -q 'event 8:' log.txt && exit; sleep .1; done; >late")
process.MessageLogger.files.log = cms.untracked.PSet(extension=cms.untracked.string(".txt"))
process.options.numberOfEventsInFlight = cms.untracked.uint32(8)
path(printer=cms.EDAnalyzer("ToyHitPrinter", src=cms.InputTag("hits")), hold=cms.EDProducer(hold, batchSize=1))
"""
    cmsrun(job(text), options=["-n", 2])
    assert not (tmp_path / "late").exists()


def test_threads_that_compute_without_the_lock_take_the_place_of_workers(cmsrun):
    # Three calls compute until the other events have left the fourth thread, and had their turns in a slow module.
    text = """
import hashlib, os, threading
print(len(os.listdir("/proc/self/task")), "thread with NumPy")
data, spells, done = bytes(20 << 20), threading.Semaphore(0), threading.Event()
def compute(batch):
    if batch.event[0] == 4:
        for _ in range(9):
            spells.acquire()
    while batch.event[0] < 4 and not done.is_set():
        hashlib.sha512(data)
        spells.release()
    return batch.event > 3
class Count(Analyzer):
    events = 0
    def analyze(self):
        self.events += 1
        if self.events == 4:
            done.set()
process.options.numberOfEventsInFlight = cms.untracked.uint32(7)
nap = cms.EDProducer("ScriptedGlobal", actions=cms.untracked.vstring("nap"))
path(compute=cms.EDFilter(compute, batchSize=1), nap=nap, count=cms.EDAnalyzer(Count, batchSize=1))
"""
    lines = cmsrun(job(text, events=7), options=["-n", 4]).stdout.splitlines()
    assert lines[0] == "1 thread with NumPy"
    steps = [line.startswith("nap|event") - line.startswith("nap|did nap") for line in lines]
    assert max(itertools.accumulate(steps)) in (1, 2)


def test_a_signal_ends_the_job_in_good_order(tmp_path):
    text = """
class Count(Analyzer):
    def analyze(self):
        if not vars(self).setdefault("said", 0):
            self.said = print("running") or 1
    def end_job(self):
        print("ended")
path(count=cms.EDAnalyzer(Count))
"""
    command = ["cmsRun", "-n", "2", "-c", "import FWCore.ParameterSet.Config as cms, signal" + job(text, events=-1)]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as running:
        assert running.stdout.readline() == "running\n"
        running.send_signal(signal.SIGINT)
        assert running.communicate(timeout=100)[0] == "ended\n"
    assert running.returncode == CAUGHT_SIGNAL % 256


TWO_KINDS = """
from helpers import Doubled
OFFSET = 100
def shifted(amount):
    @module(arrays="numpy")
    def show(values=Input("doubled")):
        print(int(values.sum()) + OFFSET + amount)
    return show
path(doubled=cms.EDProducer(Doubled), one=cms.EDAnalyzer(shifted(1)), two=cms.EDAnalyzer(shifted(2)))
"""
HELPERS = """
from FWCore.PythonModules.modules import Producer, Value
class Doubled(Producer):
    outputs = Value("uint64")
    def produce(self, batch):
        import late
        return late.FACTOR * batch.event
"""


@pytest.fixture
def two_kinds(tmp_path):
    config = "import FWCore.ParameterSet.Config as cms\n" + job(TWO_KINDS)
    return write_files(tmp_path / "own", {"job_cfg.py": config, "helpers.py": HELPERS, "late.py": "FACTOR = 2"})


def test_a_dump_runs_again(cmsrun, tmp_path, two_kinds):
    pytest.importorskip("cloudpickle")
    run_checked(["edmConfigDump", "-o", "dump_cfg.py", two_kinds / "job_cfg.py"], tmp_path, None, 0)
    (two_kinds / "job_cfg.py").unlink()
    assert "from helpers import Doubled\n" in (tmp_path / "dump_cfg.py").read_text()
    assert cmsrun(tmp_path / "dump_cfg.py").stdout == "173\n174\n"


def test_the_graph_the_trace_and_the_report_show_the_modules(cmsrun, launcher, tmp_path, two_kinds):
    assert "doubled" in launcher("--no-build", "graph", two_kinds / "job_cfg.py").stdout
    options = ["-n", 2, "--trace", "trace.json", "--trace-limit", 20, "--report", "report.json"]
    assert cmsrun(two_kinds / "job_cfg.py", options=options).stdout == "173\n174\n"
    spans = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert [span["args"] for span in spans if span["name"] == "doubled: batch"] == [{"events": 8}]
    assert {"two: batch", "end of job"} <= {span["name"] for span in spans} and spans[-1]["args"]["spans left out"] > 0
    assert json.loads((tmp_path / "report.json").read_text())["modules"]["doubled"]["batches"] == 1


NOTEBOOK = """
import linecache, sys
import septum
import FWCore.ParameterSet.Config as cms
for number, cell in enumerate(sys.argv[1:]):  # as IPython runs them
    name = f"/cells/{number}.py"
    linecache.cache[name] = (len(cell), None, cell.splitlines(True), name)
    exec(compile(cell, name, "exec"))
"""


def test_a_class_from_a_notebook_runs_and_its_traceback_has_the_cell(tmp_path):
    pytest.importorskip("cloudpickle")
    cells = [
        "sys.path.insert(0, 'site-packages')\nimport installed",
        job(
            "LIMIT = 100\nclass Check(Analyzer):\n  def analyze(self, batch):\n    assert installed.size(batch) < LIMIT"
        ),
        "path(check=cms.EDAnalyzer(Check))\nprint(septum.run(process)['exit_code'])",
        "LIMIT = 0\nseptum.run(process)",
    ]
    write_files(tmp_path, {"site-packages/installed.py": "size = len"})
    result = run_checked([sys.executable, "-c", NOTEBOOK, *cells], tmp_path, None, 1)
    assert result.stdout == "0\n"
    assert "installed.size(batch) < LIMIT" in result.stderr.partition("septum.JobError: AssertionError")[2]


def test_a_job_without_python_modules_loads_nothing_of_them(cmsrun):
    text = """
        process = cms.Process("PLAIN")
        process.source = cms.Source("EmptySource")
        process.maxEvents.input = 1
        process.hits = cms.EDProducer("ToyHitProducer")
        process.path = cms.Path(process.hits)
    """
    loaded = cmsrun(text, env={"PYTHONVERBOSE": "1", "LD_DEBUG": "files"}).stderr
    assert "FWCoreScheduler" in loaded and "PythonModules" not in loaded and "import 'numpy" not in loaded
