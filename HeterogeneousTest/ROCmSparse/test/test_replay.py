"""The call log of a real job, which uses the wrapper and opaque functions of all the example packages."""

import os
import shlex
from collections import Counter

import pytest

from septum.testing.fixtures import run_checked, write_files
from septum.workspace import ROOT

JOB = """
    process = cms.Process("Logged")
    process.load("HeterogeneousCore.ROCmCore.ProcessAcceleratorROCm_cfi")
    process.source = cms.Source("EmptySource")
    process.maxEvents.input = {events}
    process.options.numberOfThreads = 4
    process.sparse = cms.EDAnalyzer(
        "ROCmTestSparseModule", rows=cms.int32(30), columns=cms.int32(70), entries=cms.int32(400)
    )
    process.path = cms.Path(process.sparse)
    for layer in ("Device", "Kernel", "Wrapper", "Opaque"):
        setattr(process, "add" + layer, cms.EDAnalyzer("ROCmTest" + layer + "AdditionModule", size=cms.uint32(77)))
        process.path += getattr(process, "add" + layer)
"""
SPARSE = ("csrmv", "ellmv", "coo2csr", "csrsort")
# An opaque function calls the wrapper, and the sparse module uses two precisions.
CALLS_IN_AN_EVENT = {
    **{f"septum::sparse::opaque::{name}": 2 for name in SPARSE},
    **{f"septum::sparse::wrapper::{name}": 4 for name in (*SPARSE, "Analysis")},
    **{f"HeterogeneousTestROCm{layer}Plugins::wrapper_add_vectors_f": 1 for layer in ("Device", "Kernel")},
    "wrapper_add_vectors_f": 2,
    "opaque_add_vectors_f": 1,
}


@pytest.fixture
def logs(cmsrun, tmp_path):
    def run(events):
        paths = {"SEPTUM_LOG_TRACE_PATH": "trace.log", "SEPTUM_LOG_BENCH_PATH": "bench.log"}
        cmsrun(JOB.format(events=events), env={"SEPTUM_LAYER": "3", **paths})
        return [(tmp_path / name).read_text().splitlines() for name in paths.values()]

    return run


def test_every_call_is_traced_with_its_arguments(logs):
    trace, _ = logs(events=8)
    calls = [(name, dict(word.split("=") for word in words)) for name, *words in map(shlex.split, trace)]
    assert Counter(name for name, _ in calls) == {name: 8 * count for name, count in CALLS_IN_AN_EVENT.items()}
    for name, arguments in calls:
        if name.endswith("csrmv"):
            assert [arguments[key] for key in ("alpha", "beta", "rows", "entries")] == ["1.3", "-0.7", "30", "400"]
            assert int(arguments["x"], 16) != 0
        assert arguments.get("size", "77") == "77"


def test_every_line_of_a_jobs_bench_log_repeats_its_call(logs, tmp_path):
    _, lines = logs(events=1)
    assert len(lines) == sum(CALLS_IN_AN_EVENT.values())
    write_files(tmp_path, {"bin/septum": f'#!/bin/sh\nexec {shlex.quote(str(ROOT / "septum"))} --no-build "$@"\n'})
    environment = {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}", "SEPTUM_LAYER": "2"}
    for line in dict.fromkeys(lines):
        replay = run_checked(["sh", "-c", line], tmp_path, environment, 0)
        assert "median time" in replay.stdout
        assert line in replay.stderr.splitlines(), "the benchmark's own call must be logged as the job's was"
