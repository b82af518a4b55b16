"""`septum compare` on whole jobs, and its comparison on dumps that are made by hand."""

import math
import struct
import sys
from pathlib import Path

import pytest

from septum._compare.differences import Tolerance, differences
from septum._compare.dump import Dump, Product
from septum._compare.matching import without_match
from septum.errors import SeptumError
from septum.testing.fixtures import run_checked

CONFIGS = Path(__file__).parents[3] / "config"
HITS = Product("hits", "", "Hits")


def compare(folder, *arguments, expect=0):
    return run_checked([sys.executable, "-m", "septum", "compare", "--no-build", *arguments], folder, None, expect)


def test_the_cluster_chain_agrees_and_the_jobs_outputs_are_not_written(tmp_path):
    output = """
process.out = cms.OutputModule("PoolOutputModule", fileName=cms.untracked.string("out.parquet"))
process.end = cms.EndPath(process.out)
"""
    (tmp_path / "job.py").write_text((CONFIGS / "clusters_cfg.py").read_text() + output)
    result = compare(tmp_path, "--events", "6", "job.py", "minHits=0", "maxHits=200")
    assert result.stdout.startswith("3 of 3 products agree in 6 events")
    assert not (tmp_path / "out.parquet").exists()


def test_a_difference_names_its_module_event_and_column(tmp_path):
    change = """
import os
if os.environ["SEPTUM_ACCELERATOR"] != "cpu" or os.environ.get("SEPTUM_CPU_WARP_SIZE") == "64":
    process.selected.maxSize = 1
process.path.remove(process.check)
"""
    (tmp_path / "job.py").write_text((CONFIGS / "clusters_cfg.py").read_text() + change)
    lines = compare(tmp_path, "job.py", "maxEvents=3", "minHits=200", "maxHits=200", expect=2).stdout.splitlines()
    assert lines[0] == "selected (septum::Table<septum::pixels::Cluster>) differs in 3 of 3 events, first in 1:1:1"
    assert lines[1].startswith("  the length of column module: ") and lines[2].startswith("2 of 3 products agree")


def test_a_job_without_device_modules_has_nothing_to_compare(tmp_path):
    text = """import FWCore.ParameterSet.Config as cms
process = cms.Process("A")
process.source = cms.Source("EmptySource")
"""
    (tmp_path / "job.py").write_text(text)
    assert "it has no device modules" in compare(tmp_path, "job.py", expect=3).stderr


def dump(file, events):
    """`events` maps places in the input to lists of rows, each a list of floats; or to None."""

    def block(code, values):
        data = struct.pack(f"{len(values)}{code}", *values)
        return struct.pack("Q", len(data)) + data

    data = b"product\thits\t\tHits\ncolumn\tvalue_samples[][]\tf\t2\nend\n"
    for place, rows in events.items():
        data += struct.pack("5Q", place, 1, 1, 10 * place, rows is not None)
        if rows is not None:
            ends = [sum(map(len, rows[:count])) for count in range(len(rows) + 1)]
            data += block("I", [0, len(rows)]) + block("I", ends) + block("f", [x for row in rows for x in row])
    file.write_bytes(data)
    return Dump(file)


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ([[1, math.nan], [], [3.00001, 4]], []),
        ([[1, math.nan], [], [3, 4.5]], [("column samples, row 2, item 1", ("4", "4.5"))]),
        ([[1, 2], [], [3, 4]], [("column samples, row 0, item 1", ("nan", "2"))]),
        ([[1, math.nan], [7], [3, 4]], [("the length of column samples, row 1", ("0", "1"))]),
        ([[1, math.nan]], [("the length of column samples", ("3", "1"))]),
        (None, [("the product", ("there", "missing"))]),
    ],
)
def test_events_are_matched_by_their_place_and_floats_within_the_tolerance(tmp_path, other, expected):
    a = dump(tmp_path / "a", {1: [], 2: [[1, math.nan], [], [3, 4]]})
    b = dump(tmp_path / "b", {2: other, 1: []})
    found = list(differences(a, b, [HITS], Tolerance(1e-5, 0)))
    assert [(each.place, each.values) for each in found] == expected
    assert all(each.event == (1, 1, 20) for each in found)


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ([[3.00001, 4], [1, math.nan], [3, 2], []], []),
        ([[3, 2], [3, 2], [], [1, math.nan]], [("row 2", ("samples=(3.0, 4.0)", "none like it"))]),
        ([[4, 3], [3.00001, 2], [], [1, math.nan]], [("row 2", ("samples=(3.0, 4.0)", "none like it"))]),
        ([[]], [("the length of column samples", ("4", "1"))]),
    ],
)
def test_rows_in_another_order_are_told_from_other_rows(tmp_path, other, expected):
    a = dump(tmp_path / "a", {1: [[1, math.nan], [], [3, 4], [3, 2]]})
    b = dump(tmp_path / "b", {1: other})
    (strict,) = differences(a, b, [HITS], Tolerance(1e-5, 0))
    assert strict.is_of_order == (not expected)
    assert [(each.place, each.values) for each in differences(a, b, [HITS], Tolerance(1e-5, 0), True)] == expected


def test_a_row_moves_only_as_a_whole():
    rows = [(index % 7, index / 8, float(index % 3)) for index in range(5000)]
    near = [(key, x * (1 + 1e-7 * (key - 3)), y) for key, x, y in reversed(rows)]
    assert without_match(rows, near, Tolerance(1e-5, 0).accepts) is None
    assert without_match([(1, 2.0), (2, 1.0)], [(1, 1.0), (2, 2.0)], Tolerance(1e-5, 0).accepts) == 1


def test_jobs_with_other_events_are_refused(tmp_path):
    with pytest.raises(SeptumError, match="same events"):
        list(differences(dump(tmp_path / "a", {1: []}), dump(tmp_path / "b", {2: []}), [HITS], Tolerance(0, 0)))
