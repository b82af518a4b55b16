"""Python modules between HIP kernels: with NumPy on the CPU, and on a GPU with CuPy and PyTorch."""

import importlib.util
import json
import os
import re
import textwrap

import pytest

ON_GPU = os.environ.get("SEPTUM_BACKEND", "cpu") != "cpu"
# On a GPU the first calls compile kernels, which takes longer than any work that they might overtake.
EVENTS = range(1, 601 if ON_GPU else 61)

# With the last two, the CPU copies and waits as a GPU does. With the second, no work runs before it is waited for.
PLAIN = {"SEPTUM_CPU_DEVICES": "1", "SEPTUM_CPU_CHECK": "0"}
LATE = PLAIN if ON_GPU else {"SEPTUM_CPU_DEVICES": "1", "SEPTUM_CPU_CHECK": "1"}
SEVERAL = {"SEPTUM_CPU_DEVICES": "3", "SEPTUM_CPU_CHECK": "0"}

only_on_gpu = pytest.mark.skipif(not ON_GPU, reason="only a GPU has streams that a library can use")

PRELUDE = """
import json, sys
import numpy
from FWCore.PythonModules.modules import *

process = cms.Process("TEST")
process.source = cms.Source("EmptySource")
process.maxEvents.input = {events}
process.options.numberOfThreads = {threads}
process.MessageLogger.cerr.FwkReport.reportEvery = 1000000
process.ROCmService = cms.Service("ROCmService", statistics=cms.untracked.bool(True))

def add(label, kind, what, size=10, **parameters):
    if size:
        parameters.update(batchSize=cms.untracked.uint32(size), batchDeadlineMs=cms.untracked.double(1e5))
    setattr(process, label, kind(what, **parameters))
    return getattr(process, label)

def total(tag, size=10):
    return add("total", cms.EDAnalyzer, "arraytest::Total", size, src=cms.InputTag(tag))

def show(tag):
    return add("show" + tag.replace(":", ""), cms.EDAnalyzer, "arraytest::Print", None, src=cms.InputTag(tag))

def report(**values):
    print("\\n" + json.dumps(values))

def slow_zero(own, array):
    large = own.broadcast_to(array[:1], (1 << 27,))
    for _ in range(20):
        large = large * 0
    return large[0]

HITS = Rows(channel="int32", energy="float32")
hits = add("hits", cms.EDProducer, "arraytest::Generate", delay=cms.uint32({delay}))
"""


@pytest.fixture(params=["cupy", "torch"] if ON_GPU else ["numpy"])
def library(request):
    if importlib.util.find_spec(request.param) is None:
        pytest.skip(f"{request.param} is not installed")
    return request.param


@pytest.fixture
def job(cmsrun, library):
    def run(text, env=LATE, threads=2, events=EVENTS[-1], imports=True, **options):
        prelude = PRELUDE.format(events=events, threads=threads, delay=400_000 if ON_GPU else 1)
        prelude += f"LIBRARY = {library!r}\n" + (f"import {library} as xp\n" if imports else "")
        return cmsrun(prelude + textwrap.dedent(text), env=env, **options)

    return run


def hits_of(number):
    """The channel and the energy of each, as in Kernels.hip.cc."""
    return [(10 * number + row, number + row / 2) for row in range(number % 4)]


def doubled(number):
    return [(channel, 2 * energy) for channel, energy in hits_of(number)]


def odd(number):
    return [hit for row, hit in enumerate(hits_of(number)) if (number + row) % 2]


def total_of(rows_of, events=EVENTS):
    terms = (n * row * (c + int(2 * e) + 3) for n in events for row, (c, e) in enumerate(rows_of(n), 1))
    return f"total {sum(terms)}"


def shown(tag, rows_of, events=EVENTS):
    return {f"show{tag} {n}" + "".join(f" {c}:{int(2 * e + 3)}" for c, e in rows_of(n)) for n in events}


def lines(result, beginning):
    return {line for line in result.stdout.splitlines() if line.startswith(beginning)}


def reported(result):
    return {name: value for line in lines(result, "{") for name, value in json.loads(line).items()}


def downloads(result):
    return sum(map(int, re.findall(r"(\d+) downloads", result.stderr) or [-1]))


def test_a_module_works_between_two_kernels_with_no_trip_to_the_host(job):
    result = job("""
        @module(outputs=HITS, arrays="device")
        def double(hits=Input("hits")):
            energy = 2 * xp.from_dlpack(hits.energy)
            return Table(hits.offsets, channel=hits.channel, energy=energy).select(energy > 9)

        process.p = cms.Path(hits + add("doubled", cms.EDProducer, double) + total("doubled"))
        """)
    assert lines(result, "total") == {total_of(lambda n: [hit for hit in doubled(n) if hit[1] > 9])}
    assert downloads(result) == 0


@pytest.mark.parametrize(("env", "threads"), [(PLAIN, 1), (LATE, 3), (SEVERAL, 2)], ids=["plain", "late", "several"])
def test_results_of_every_shape_reach_every_kind_of_reader(job, env, threads):
    result = job(
        """
        class Reshape(Producer):
            arrays = "device"
            hits = Input("hits")
            odd = Input("hits:odd", Rows(channel="int64", energy="float64", gain="int16"), default=2)
            outputs = {"strided": HITS, "odd": Rows(channel="int64", energy="float64"), "first": HITS,
                       "size": Value("int64"), "cells": Rows(cell=("int32", 2))}

            def produce(self, hits, odd):
                energy, counts = xp.from_dlpack(hits.energy), xp.from_dlpack(hits.counts)
                energy *= 2  # which no other module is to see
                channel, cell = xp.from_dlpack(hits.channel), xp.from_dlpack(hits.cell)
                is_first = xp.from_dlpack(hits.offsets)[xp.from_dlpack(hits.parents)] == xp.cumsum(channel > 0, 0) - 1
                gained = xp.from_dlpack(odd.energy) * xp.from_dlpack(odd.gain)
                return {
                    "strided": Table(hits.offsets, channel=cell[:, 1], energy=xp.stack([-energy, energy], 1)[:, 1]),
                    "odd": Table(xp.from_dlpack(odd.offsets), channel=odd.channel, energy=gained),
                    "first": Table.from_counts(counts > 0, channel=channel[is_first], energy=energy[is_first]),
                    "size": counts,
                    "cells": Table(hits.offsets, cell=xp.stack([cell[:, 1], cell[:, 0]], 0).T),
                }

        @module(arrays="device")
        def has_hits(size=Input("reshaped:size")):
            return xp.from_dlpack(size) > 0

        @module(outputs=HITS, arrays="numpy")
        def on_host(batch, cells=Input("reshaped:cells"), size=Input("reshaped:size")):
            assert (size == batch.event % 4).all()
            return Table(cells.offsets, channel=-cells.cell[:, 0], energy=cells.cell[:, 1].astype("float32"))

        @module(outputs=HITS, arrays="device")
        def again(hits=Input("host", HITS)):
            return hits

        process.p = cms.Path(hits + add("reshaped", cms.EDProducer, Reshape, 7)
                             + add("same", cms.EDProducer, again, hits=cms.InputTag("hits")) + show("same")
                             + show("reshaped:strided") + show("reshaped:odd")
                             + add("host", cms.EDProducer, on_host)
                             + add("hasHits", cms.EDFilter, has_hits, 1) + add("again", cms.EDProducer, again, 9)
                             + show("again") + total("reshaped:first", 4))
        """,
        env,
        threads,
    )
    accepted = [n for n in EVENTS if n % 4]
    assert lines(result, "show") == (
        shown("same", hits_of)
        | shown("reshapedstrided", lambda n: [(-n, energy) for _, energy in doubled(n)])
        | shown("reshapedodd", lambda n: [(channel, 2 * energy) for channel, energy in odd(n)])
        | shown("again", lambda n: [(n, row) for row in range(n % 4)], accepted)
    )
    assert lines(result, "total") == {total_of(lambda n: doubled(n)[:1])}


def test_arrays_that_a_module_keeps_stay_valid_and_its_state_is_in_order(job, tmp_path):
    result = job("""
        from HeterogeneousCore.PythonModules.device import backend

        process.TFileService = cms.Service("TFileService", fileName=cms.string("histograms.json"))

        class Keeper(Analyzer):
            arrays, hits = "device", Input("hits")
            rows = Histogram((3, 0, 3))

            def __init__(self):
                self.backend, self.tables, self.energies, self.sum = backend(), [], [], 0

            def analyze(self, hits):
                self.rows.fill(xp.from_dlpack(hits.cell)[:, 0], weight=hits.channel)
                self.tables.append(hits)
                self.energies.append(xp.from_dlpack(hits.energy))
                self.sum = self.sum + self.energies[-1].sum()

            def end_job(self):
                channels = xp.concatenate([xp.from_dlpack(table.channel, copy=True) for table in self.tables])
                report(backend=self.backend, sum=float(self.sum), channels=sorted(channels.tolist()),
                       energies=sorted(xp.concatenate(self.energies).tolist()))

        process.p = cms.Path(hits + add("keeper", cms.EDAnalyzer, Keeper, 5))
        """)
    channels, energies = zip(*(hit for n in EVENTS for hit in hits_of(n)), strict=True)
    assert reported(result) == {
        "backend": os.environ.get("SEPTUM_BACKEND", "cpu"),
        "sum": sum(energies),
        "energies": sorted(energies),
        "channels": sorted(channels),
    }
    filled = json.loads((tmp_path / "histograms.json").read_text())["keeper/rows"]["storage"]["values"]
    assert filled[1:-1] == [sum(channel for channel in channels if channel % 10 == row) for row in range(3)]


def test_arrays_that_are_let_go_are_reused_and_a_batch_may_have_no_rows(job):
    result = job(
        """
        @module(outputs=HITS, arrays="device")
        def double(hits=Input("renamed")):
            energy = 2 * xp.from_dlpack(hits.energy)
            return Table(hits.offsets, channel=hits.channel, energy=energy).select(energy > 0)

        process.hits.delay, process.hits.batchSize = 1, 2
        process.renamed = cms.EDAlias(hits=cms.VPSet(
            cms.PSet(type=cms.string("*"), fromProductInstance=cms.string("odd"), toProductInstance=cms.string(""))))
        process.p = cms.Path(hits + add("doubled", cms.EDProducer, double, 1) + total("doubled", 1))
        """,
        threads=1,
        events=300,
    )
    assert lines(result, "total") == {total_of(lambda n: [(c, 2 * e) for c, e in odd(n)], range(1, 301))}
    # Only the offsets of each call's input come to the host.
    assert downloads(result) <= 300
    assert int(re.search(r"device 0's memory: .* (\d+) allocations", result.stderr)[1]) < 300


def test_a_files_columns_go_in_and_results_are_stored(job, tmp_path):
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    energies = [[energy for _, energy in hits_of(n)] for n in EVENTS]
    columns = {"Hit_energy": pa.array(energies, pa.list_(pa.float32())), "gain": pa.array(EVENTS, pa.float32())}
    pq.write_table(pa.table({"event": EVENTS, **columns}), tmp_path / "in.parquet", row_group_size=25)
    job("""
        process.source = cms.Source("PoolSource", fileNames=cms.untracked.vstring("in.parquet"))

        @module(outputs=Rows(energy="float32"), arrays="device")
        def scale(hits=Input("source:Hit", ["energy"]), gain=Input("source:gain"),
                  weight=Input("source:absent", Value("float32"), default=1)):
            gains = (xp.from_dlpack(gain) * xp.from_dlpack(weight))[xp.from_dlpack(hits.parents)]
            return Table(hits.offsets, energy=xp.from_dlpack(hits.energy) * gains)

        process.p = cms.Path(add("scaled", cms.EDProducer, scale))
        process.out = cms.OutputModule("PoolOutputModule", fileName=cms.untracked.string("out.parquet"),
                                       outputCommands=cms.untracked.vstring("drop *", "keep *_scaled_*_*"))
        process.e = cms.EndPath(process.out)
        """)
    stored = pq.read_table(tmp_path / "out.parquet").to_pydict()
    (name,) = [name for name in stored if "scaled" in name and "energy" in name]
    assert stored[name] == [[n * energy for _, energy in hits_of(n)] for n in EVENTS]


WRONG_RESULTS = {
    "Table(hits.offsets, energy=energy[1:])": "its column 'energy' has 0 values, but the batch has 1 rows",
    "Table(hits.offsets, energy=xp.asarray(energy, dtype=xp.float64))": "holds float64, which does not fit float32",
    "Table(hits.offsets, energy=xp.asarray(energy, dtype=xp.float16))": "holds float16. Convert it to one of",
    "Table(hits.offsets, energy=energy[:, None])": "has the shape (1, 1), where 1 single numbers are expected",
    "Table(hits.offsets, energy=[1.0])": "is a Python list of float, where an array on",
    "Table(hits.offsets, energy=Elsewhere())": "its column 'energy' is on AMD GPU 5, where an array on",
    "Table(hits.offsets, energy=Broken(energy))": "cannot be passed through DLPack: its __dlpack__ has returned no",
    "Table(hits.offsets, energie=energy)": "it has no column 'energy', only 'energie'",
    "Table(xp.from_dlpack(hits.offsets) + 1, energy=energy)": "its offsets must begin with 0",
    "Table(hits.offsets, energy=energy).select(energy)": "its selection needs a bool for each of 1 rows",
    "hits.select(energy > 0).energy": "can only be returned, and has no 'energy'",
    "{'energy': energy}": "where a Table with offsets is expected",
    "hits.energy == 1": "give a device array to from_dlpack",
}
if ON_GPU:
    WRONG_RESULTS["Table(hits.offsets, energy=numpy.ones(1, 'float32'))"] = "is on the host, where an array on"


def test_a_wrong_result_is_an_error_that_says_what_was_expected(job):
    result = job(
        f"""
        class Elsewhere:
            __dlpack__ = None
            def __dlpack_device__(self):
                return 10, 5

        class Broken:
            def __init__(self, array):
                self.__dlpack_device__, self.__dlpack__ = array.__dlpack_device__, lambda **_: None

        @module(outputs=Rows(energy="float32"), arrays="device")
        def wrong(hits=Input("hits", ["energy"]), text=""):
            return eval(text, globals(), dict(hits=hits, energy=xp.from_dlpack(hits.energy)))

        process.options.IgnoreCompletely = cms.untracked.vstring("InvalidResult", "AttributeError", "TypeError")
        for index, text in enumerate({list(WRONG_RESULTS)}):
            setattr(process, f"p{{index}}", cms.Path(hits + add(f"wrong{{index}}", cms.EDProducer, wrong, text=text)))
        """,
        events=1,
    )
    assert [message for message in WRONG_RESULTS.values() if message not in result.stderr] == []


def test_an_exception_shows_the_users_code_and_loses_only_the_guilty_event(job):
    result = job("""
        @module(outputs=HITS, arrays="device")
        def fussy(batch, hits=Input("hits")):
            energy = 2 * xp.from_dlpack(hits.energy)
            if 13 in batch.event:
                raise ValueError("unlucky")
            return Table(hits.offsets, channel=hits.channel, energy=energy)

        process.options.TryToContinue = cms.untracked.vstring("ValueError")
        process.p = cms.Path(hits + add("fussy", cms.EDProducer, fussy) + total("fussy"))
        """)
    assert lines(result, "total") == {total_of(doubled, [n for n in EVENTS if n != 13])}
    assert 'raise ValueError("unlucky")' in result.stderr and "_form.py" not in result.stderr


def test_the_graph_shows_no_copy_between_the_kernels(launcher, tmp_path):
    text = """
        @module(outputs=HITS, arrays="device")
        def same(hits=Input("hits", HITS)):
            return hits

        process.p = cms.Path(hits + add("same", cms.EDProducer, same) + total("same"))
        """
    prelude = "import FWCore.ParameterSet.Config as cms" + PRELUDE.format(events=1, threads=1, delay=1)
    (tmp_path / "job_cfg.py").write_text(prelude + textwrap.dedent(text))
    graph = launcher("--no-build", "graph", "job_cfg.py").stdout
    assert "Table<arraytest::Wide>\\non the device" in graph and "copy to" not in graph and "OnDevice" not in graph


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ('"hits", ["energie"]', "has no column 'energie'"),
        ('"hits", Rows(channel="int16")', "cannot be read as int16"),
        ('"hats"', "hats"),
        ('"number"', "only tables and a file's columns go to a device"),
        ('"hits", Row(channel="int32")', "is read as one row for each event, but has 2"),
    ],
)
def test_an_input_that_does_not_fit_is_refused(cmsrun, wanted, message):
    text = f"""
        @module(outputs=Value("uint64"), arrays="numpy")
        def number(batch):
            return batch.event

        @module(arrays="device")
        def reader(hits=Input({wanted})):
            print("called")

        process.p = cms.Path(hits + add("number", cms.EDProducer, number) + add("reader", cms.EDAnalyzer, reader))
        """
    result = cmsrun(PRELUDE.format(events=2, threads=1, delay=1) + textwrap.dedent(text), expect=8006)
    assert message in result.stderr and "called" not in result.stdout


@only_on_gpu
def test_the_queue_is_the_librarys_current_stream_and_taking_an_array_does_not_wait_for_it(job):
    result = job(
        """
        class Watcher(Analyzer):
            arrays, hits, seen = "device", Input("hits"), []

            def analyze(self, hits):
                slow_zero(xp, xp.from_dlpack(hits.channel))
                xp.from_dlpack(hits.energy)
                if LIBRARY == "cupy":
                    stream = xp.cuda.get_current_stream()
                    self.seen.append((stream.ptr, stream.done))
                else:
                    stream = xp.cuda.current_stream()
                    self.seen.append((stream.cuda_stream, stream.query()))

            def end_job(self):
                report(seen=self.seen, imported=[name for name in ("cupy", "torch") if name in sys.modules])

        process.p = cms.Path(hits + add("watcher", cms.EDAnalyzer, Watcher))
        """
    )
    streams, is_done = zip(*reported(result)["seen"], strict=True)
    assert len(set(streams)) == 1 and streams[0] > 2 and not all(is_done)
    assert len(reported(result)["imported"]) == 1


@only_on_gpu
@pytest.mark.parametrize("imports", [True, False], ids=["own stream", "imported by the call"])
def test_a_library_on_another_stream_is_ordered_too(job, imports):
    result = job(
        """
        import contextlib, importlib

        other = None
        if "xp" in globals():
            other = xp.cuda.Stream(non_blocking=True) if LIBRARY == "cupy" else xp.cuda.Stream()

        class OnOtherStream:
            '''A library orders its current stream before the reader's.'''

            def __init__(self, scope, array):
                self.scope, self.array, self.__dlpack_device__ = scope, array, array.__dlpack_device__

            def __dlpack__(self, **options):
                with self.scope:
                    return self.array.__dlpack__(**options)

        @module(outputs=HITS, arrays="device")
        def double(hits=Input("hits")):
            own, scope = importlib.import_module(LIBRARY), contextlib.nullcontext()
            if other is not None:
                scope = other if LIBRARY == "cupy" else xp.cuda.stream(other)
            # The energies then arrive late, even if the first kernels have been waited for.
            slow_zero(own, own.from_dlpack(hits.channel))
            with scope:
                energy = 2 * own.from_dlpack(hits.energy)
                energy = energy + slow_zero(own, energy)
            return Table(hits.offsets, channel=hits.channel, energy=OnOtherStream(scope, energy))

        process.p = cms.Path(hits + add("doubled", cms.EDProducer, double) + total("doubled"))
        """,
        imports=imports,
    )
    assert lines(result, "total") == {total_of(doubled)}
