"""ONNXProducer against a module that calls ONNXRuntime::run for each event."""

import argparse
import math
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from FWCore.Benchmark.script import BenchmarkError, Figure, Timed, generated_input, main, run_timed
from HeterogeneousCore.Inference._model_files import weights, write_models

_LAYERS = (16, 64, 64, 1)
_SIDES = {"ONNXProducer": "ONNXProducer", "PerEventScorer": "ONNXRuntime::run for each event"}
_JOB = """
import sys
import FWCore.ParameterSet.Config as cms

plugin, model, events = sys.argv[1:]
process = cms.Process("BENCH")
process.source = cms.Source("PoolSource", fileNames=cms.untracked.vstring(events))
process.MessageLogger.cerr.FwkReport.reportEvery = 1_000_000_000
process.network = cms.EDProducer(plugin, model=cms.string(model), src=cms.InputTag("source", "Event"))
if plugin == "ONNXProducer":
    process.network.inputs = cms.vstring([f"x{column}" for column in range(16)])
    process.network.outputs = cms.vstring("score")
process.sum = cms.EDAnalyzer("ScoreSum", src=cms.InputTag("network"))
process.path = cms.Path(process.network + process.sum)
"""


def _write_inputs(folder: Path, events: int) -> None:
    try:
        import numpy
        import pyarrow
        import pyarrow.parquet
    except ImportError as error:
        raise BenchmarkError(f"this needs {error.name}, which {sys.executable} lacks") from None

    random = numpy.random.default_rng(21)
    arrays = {}
    for layer, (before, after) in enumerate(zip(_LAYERS, _LAYERS[1:], strict=False)):
        arrays[f"w{layer}"] = random.normal(0, before**-0.5, (before, after))
        arrays[f"b{layer}"] = random.normal(0, 0.1, after)
    graph = f"""(float[N,16] x) => (float[N,1] y) {weights(**arrays)} {{
        a = Gemm(x, w0, b0)  b = Relu(a)  c = Gemm(b, w1, b1)  d = Relu(c)  e = Gemm(d, w2, b2)  y = Sigmoid(e) }}"""
    write_models(os.environ.get("SEPTUM_ONNX_PYTHON", sys.executable), folder, {"network": graph})
    table = pyarrow.table({f"Event_x{column}": random.standard_normal(events, "float32") for column in range(16)})
    for name, rows in (("all", table), ("one", table.slice(0, 1))):
        with generated_input(folder / f"{name}.parquet") as draft:
            pyarrow.parquet.write_table(rows, draft, compression="none", use_dictionary=False, row_group_size=1 << 17)
    (folder / "inference_cfg.py").write_text(_JOB)


def _measure(options: argparse.Namespace, folder: Path) -> Iterator[Figure]:
    _write_inputs(folder, options.events)
    runs: dict[tuple[str, str], list[Timed]] = {(plugin, size): [] for plugin in _SIDES for size in ("one", "all")}
    for _ in range(options.rounds):
        for (plugin, size), timings in runs.items():
            files = [folder / "network.onnx", folder / f"{size}.parquet"]
            timings.append(run_timed(["cmsRun", "-n", 1, folder / "inference_cfg.py", plugin, *files]))
    sums = [float(runs[plugin, "all"][0].output.partition("sum of scores:")[2].split()[0]) for plugin in _SIDES]
    if not sums[0] > 0 or not math.isclose(*sums, rel_tol=1e-6):
        raise BenchmarkError(f"the two jobs' scores add up to {sums[0]} and {sums[1]}")

    def each_event(plugin: str, clock: str) -> float:
        whole, start = (min(float(getattr(run, clock)) for run in runs[plugin, size]) for size in ("all", "one"))
        return (whole - start) / int(options.events) * 1e9

    for plugin, name in _SIDES.items():
        note = f"{each_event(plugin, 'cpu_seconds'):.0f} ns of processor time"
        yield Figure(name, each_event(plugin, "seconds"), "ns an event", note=note)
    batched, single = (each_event(plugin, "seconds") for plugin in _SIDES)
    is_measured = min(batched, single) > 0
    note = "" if is_measured else "too few events to tell from start-up"
    yield Figure("Gain from batches", single / batched if is_measured else None, "times", at_least=8, note=note)


if __name__ == "__main__":
    main("inference", _measure, ["events", "rounds"], [])
