"""Jobs of the modules in alpaka/Modules.dev.cc: on the serial back end, and on the GPU or else on an emulated one."""

import os
import re
import sys

import pytest

from septum.testing.fixtures import CHECKING_ON_CPU, run_checked

GPU = "cuda_async" if os.environ.get("SEPTUM_BACKEND") == "cuda" else "rocm_async"
SERIAL = "serial_sync"
SUFFIXES = {SERIAL: "SerialSync", "cuda_async": "CudaAsync", "rocm_async": "ROCmAsync"}
# The checking mode runs work as late as it may.
EMULATED = {"SEPTUM_EMULATE_GPU": "1", "SEPTUM_CPU_DEVICES": "2"} | CHECKING_ON_CPU
EVENTS = range(1, 13)
UNAVAILABLE_ACCELERATOR, CONFIGURATION, OTHER_ERROR = 8035, 8009, 8001

each_backend = pytest.mark.parametrize("backend", [SERIAL, GPU])

HEAD = """
process = cms.Process("TEST")
process.load("Configuration.StandardSequences.Accelerators_cff")
process.source = cms.Source("EmptySource")
process.maxEvents.input = 12
process.options.numberOfThreads = 3
process.intervals = cms.ESSource(
    "EmptyESSource", recordName=cms.string("PortableTestRcd"), iovIsRunNotTime=cms.bool(True),
    firstValid=cms.vuint32(1, 3))
process.task = cms.Task()
process.path = cms.Path(process.task)

def add(label, kind, on=None, **given):
    module = cms.EDProducer(f"PortableTest{kind}@alpaka", **{
        name: cms.InputTag(value) if isinstance(value, str) else value for name, value in given.items()})
    if on:
        module.alpaka = cms.untracked.PSet(backend=cms.untracked.string(on))
    setattr(process, label, module)
    process.task.add(module)

def show(label, src):
    setattr(process, label, cms.EDAnalyzer("PortableTestPrint@alpaka", src=cms.InputTag(src)))
    process.path += getattr(process, label)
"""

OUTPUT = """
process.out = cms.OutputModule("PoolOutputModule", fileName=cms.untracked.string("out.parquet"),
    outputCommands=cms.untracked.vstring("drop *", "keep *_fill_backend_*"))
process.end = cms.EndPath(process.out)
"""


@pytest.fixture
def job(cmsrun):
    def run(text, backend=None, **how):
        choice = f"process.ProcessAcceleratorAlpaka.setBackend({backend!r})\n" if backend else ""
        return cmsrun(HEAD + choice + text, env=EMULATED, **how)

    return run


def printed(result, label):
    lines = [line.split(" ", 2) for line in result.stdout.splitlines() if line.startswith(f"{label} ")]
    return {int(event): rest for _, event, rest in lines}


def expected(backend, numbers_of, is_copied=True, events=EVENTS):
    def line(numbers):
        arrival = ["=", sum(numbers)] if backend != SERIAL and is_copied and numbers else []
        return " ".join(map(str, [SUFFIXES[backend], *numbers, *arrival]))

    return {event: line(numbers_of(event)) for event in events}


def filled(event):
    return [event + 2 * i for i in range(8)]


def summed(event):
    return [2 * event + 3 * i for i in range(8)]


CHAIN = """
add("fill", "Fill")
add("host", "HostFill")
add("one", "Add", a="fill", b="host")
add("two", "Add", a="host", b="fill")
add("even", "KeepEven", src="one:sum")
add("fixed", "FixedQueue", src="two:sum")
add("both", "Add", a="even", b="fixed")
"""


@each_backend
@pytest.mark.parametrize("change", ["", "process.ProcessAcceleratorAlpaka.setSynchronize(True)\n"])
def test_products_pass_between_all_bases_and_reach_the_host(job, backend, change):
    result = job(CHAIN + change + 'show("a", "host"); show("b", "even"); show("c", "both:sum")', backend)
    assert printed(result, "a") == expected(backend, lambda event: [event + i for i in range(8)], is_copied=False)
    assert printed(result, "b") == expected(backend, lambda event: summed(event)[::2])
    assert printed(result, "c") == expected(backend, lambda event: [2 * value for value in summed(event)[::2]])


def test_only_what_is_read_on_the_other_side_is_copied(job):
    def copies(text):
        statistics = 'process.ROCmService = cms.Service("ROCmService", statistics=cms.untracked.bool(True))\n'
        found = re.findall(r"(\d+) uploads, \d+ gathers, (\d+) downloads", job(CHAIN + statistics + text, GPU).stderr)
        return [sum(map(int, counts)) for counts in zip(*found, strict=True)]

    assert copies("process.path += process.both") == [12, 0]
    assert copies('show("a", "host"); show("b", "fill")') == [0, 12]


def test_a_reader_on_the_device_does_not_wait_for_the_copy_to_the_host(job):
    text = """
process.options.numberOfThreads = 1
process.maxEvents.input = 100
process.Tracer = cms.Service("Tracer")
add("fill", "Fill"); add("one", "Add", a="fill", b="fill"); show("a", "fill"); show("b", "one:sum")
"""
    result = job(text, GPU)
    calls = "".join(label[0] for label in re.findall(r"starting: (?:acquire|module) .*:(fill|one)\b", result.stderr))
    # Each is seen twice: when it produces, and when its copy has arrived.
    assert len(calls) == 400 and "fofo" in re.findall("....", calls)


@each_backend
def test_many_threads_and_streams_give_the_same_products(job, backend):
    text = """
process.options.numberOfThreads, process.options.numberOfStreams, process.maxEvents.input = 8, 20, 400
process.source.numberEventsInLuminosityBlock = cms.untracked.uint32(7)
show("a", "one:sum"); show("b", "even"); show("c", "both:sum")
"""
    result, events = job(CHAIN + text, backend), range(1, 401)

    def even(event):
        return summed(event)[::2]

    assert printed(result, "a") == expected(backend, summed, events=events)
    assert printed(result, "b") == expected(backend, even, events=events)
    assert printed(result, "c") == expected(backend, lambda event: [2 * x for x in even(event)], events=events)


def test_the_shards_of_a_job_may_choose_different_back_ends(cmsrun, tmp_path):
    (tmp_path / "job.py").write_text("import FWCore.ParameterSet.Config as cms\n" + HEAD + SIMPLE + OUTPUT)
    for shard, (backend, env) in enumerate([(GPU, EMULATED), (SERIAL, {"SEPTUM_ACCELERATOR": "cpu"})]):
        result = cmsrun(tmp_path / "job.py", options=["--shard", f"{shard}/2"], env=env)
        assert printed(result, "a") == expected(backend, filled, events=range(6 * shard + 1, 6 * shard + 7))
    files = sorted(file.name for file in tmp_path.glob("out*.parquet"))
    run_checked([sys.executable, "-m", "septum", "--no-build", "merge", "all.parquet", *files], tmp_path, None, 0)


def test_the_serial_back_end_and_a_gpu_feed_each_other_in_one_job(job):
    text = f"""
add("fill", "Fill", on="{GPU}")
add("host", "HostFill", on="{SERIAL}")
add("one", "Add", on="{SERIAL}", a="fill", b="host")
show("a", "fill"); show("b", "one:sum")
"""
    result = job(text)
    assert printed(result, "a") == expected(GPU, filled)
    assert printed(result, "b") == expected(SERIAL, summed)


@each_backend
def test_a_missing_product_gives_an_invalid_handle_or_an_error_that_names_it(job, backend):
    text = 'add("fill", "Fill"); add("one", "Add", a="{}", b="{}"); show("a", "one:sum")'
    assert printed(job(text.format("absent", "fill"), backend), "a") == expected(backend, lambda event: [])
    assert "absent" in job(text.format("fill", "absent"), backend, expect=8006).stderr


@each_backend
def test_a_job_can_go_on_after_a_module_has_failed_with_work_queued(job, backend):
    text = """
process.options.TryToContinue = ["TestFailure"]
add("fill", "Fill"); add("host", "HostFill")
add("one", "Add", a="fill", b="host", failsAt=cms.untracked.uint32(4))
show("a", "one:sum")
"""
    assert printed(job(text, backend), "a") == {
        key: line for key, line in expected(backend, summed).items() if key != 4
    }


CONDITIONS = """
process.es = cms.ESProducer("PortableTestConditions@alpaka", appendToDataLabel=cms.string("X"))
def read(label, data):
    add(label, "Fill", conditions=cms.ESInputTag("es", data))
    show(label + "Shown", label)
"""


@each_backend
def test_conditions_are_made_once_for_each_interval_and_reach_every_device(job, backend):
    runs = "process.source.numberEventsInRun = cms.untracked.uint32(4)\n"
    result = job(CONDITIONS + runs + 'read("a", "X"); read("b", "twiceX"); read("c", "absent")', backend)
    for label, factor in [("aShown", 1), ("bShown", 2)]:
        lines = []
        for first in (1000, 1000, 3000):
            each = expected(backend, lambda event, f=factor, x=first: [event + i + f * (x + i) for i in range(8)])
            lines += [f"{label} {event} {each[event]}" for event in range(1, 5)]
        assert sorted(line for line in result.stdout.splitlines() if line.startswith(label)) == sorted(lines)
    assert set(printed(result, "cShown").values()) == {SUFFIXES[backend]}
    assert re.findall(r"conditions (\d)", result.stdout) == ["1", "3"]


@each_backend
@pytest.mark.parametrize("label", ["nullX", "nullOnDeviceX"])
def test_asking_for_a_handle_to_null_conditions_throws(job, backend, label):
    assert "returned nothing" in job(CONDITIONS + f'read("a", "{label}")', backend, expect=OTHER_ERROR).stderr


SIMPLE = 'add("fill", "Fill"); show("a", "fill")\n'


@pytest.mark.parametrize(
    ("change", "backend"),
    [
        ("", GPU),
        ("process.fill = makeSerialClone(process.fill)", SERIAL),
        ("process.fill = portableTestFill.clone(alpaka=dict(backend='serial_sync', synchronize=True))", SERIAL),
        ("process.fill = PortableTestFill_alpaka()", GPU),
        ("process.fill = namedFill.clone()", GPU),
        (f"process.fill = alpaka_serial_syncPortableTestFill.clone(alpaka=dict(backend='{GPU}'))", SERIAL),
    ],
)
def test_the_choice_of_back_end_with_the_generated_files(job, change, backend):
    imports = """
from HeterogeneousCore.AlpakaCore.alpaka_serial_syncPortableTestFill_cfi import alpaka_serial_syncPortableTestFill
from HeterogeneousCore.AlpakaCore.functions import makeSerialClone
from HeterogeneousCore.AlpakaCore.modules import PortableTestFill_alpaka
from HeterogeneousCore.AlpakaCore.namedFill_cfi import namedFill
from HeterogeneousCore.AlpakaCore.portableTestFill_cfi import portableTestFill
"""
    assert printed(job(imports + SIMPLE + change), "a") == expected(backend, filled)


@pytest.mark.parametrize(
    ("change", "code", "words"),
    [
        ('add("fill", "Fill", on="cuda")', UNAVAILABLE_ACCELERATOR, "the back ends are cuda_async"),
        ('process.ProcessAcceleratorAlpaka.setBackend("tbb_async")', UNAVAILABLE_ACCELERATOR, "setBackend"),
        (
            'process.options.accelerators = ["cpu"]; add("fill", "Fill", on="cuda_async")',
            UNAVAILABLE_ACCELERATOR,
            "gpu",
        ),
        ("del process.ProcessAcceleratorAlpaka", CONFIGURATION, "Accelerators_cff"),
        (
            'process.load("HeterogeneousCore.AlpakaServices.AlpakaServiceSerialSync_cfi")\n'
            'process.AlpakaServiceSerialSync.enabled = False; add("fill", "Fill", on="serial_sync")',
            OTHER_ERROR,
            "AlpakaError",
        ),
    ],
)
def test_a_back_end_that_cannot_be_used_is_refused(job, change, code, words):
    assert words in job(SIMPLE + change, expect=code).stderr


def test_only_a_portable_module_has_a_serial_clone():
    import FWCore.ParameterSet.Config as cms
    from HeterogeneousCore.AlpakaCore.functions import makeSerialClone

    assert makeSerialClone(cms.EDProducer("alpaka_cuda_async::a::X")).type_() == "alpaka_serial_sync::a::X"
    with pytest.raises(TypeError, match="portable"):
        makeSerialClone(cms.EDProducer("a::X"))


@pytest.mark.parametrize(("accepted", "events"), [("SerialSync", 12), ("CudaAsync", 0)])
def test_the_filter_passes_the_back_ends_that_it_lists(job, accepted, events):
    text = f"""
process.load("HeterogeneousCore.AlpakaCore.alpakaBackendProducer_cfi")
process.load("HeterogeneousCore.AlpakaCore.alpakaBackendFilter_cfi")
process.alpakaBackendFilter.backends = ["{accepted}"]
process.path += process.alpakaBackendProducer + process.alpakaBackendFilter
"""
    assert len(printed(job(text + SIMPLE, SERIAL), "a")) == events


def test_a_portable_tests_script_learns_which_gpu_its_modules_get(tmp_path):
    for name in ("cuda", "rocm"):
        result = run_checked([f"{name}IsEnabled"], tmp_path, {"SCRAM_ALPAKA_BACKEND": "SerialSync"}, None)
        assert result.returncode == (0 if os.environ["SEPTUM_BACKEND"] == name else 3)
