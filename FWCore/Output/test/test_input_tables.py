"""A skim keeps what its input's own Runs and LuminosityBlocks hold, each entry once."""

import os
import re
import signal
from collections import Counter
from math import isnan, nan

import pytest
from output_jobs import job, lines, read, require

from septum._cluster.merge import merge_files
from septum.testing.fixtures import run_checked

require("root")
ak, np, uproot = map(pytest.importorskip, ("awkward", "numpy", "uproot"))
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:awkward")

ONLY_X = "keep('drop *', 'keep *_source_x_*', 'drop *_source_gen*_*')\n"
# Events are numbered from 1 in each file.
FOURTH = """
run(fourth=cms.EDFilter("ModuloEventIDFilter", modulo=cms.uint32(4), offset=cms.uint32(0)))
select("fourthPath")
"""


def write_nano(path, lumis, runs, form="mktree", **run_columns):
    """`lumis` has (run, lumi, number of events), and `runs` has (run, genEventSumw)."""

    def column(rows, index, kind="uint32"):
        return np.array([row[index] for row in rows], kind)

    events = [(run, lumi) for run, lumi, count in lumis for _ in range(count)]
    numbers, sums = np.arange(1, len(events) + 1, dtype="uint64"), column(runs, 1, "float64")
    tables = {
        "Events": {"event": numbers, "luminosityBlock": column(events, 1), "run": column(events, 0), "x": numbers},
        "LuminosityBlocks": {
            "luminosityBlock": column(lumis, 1),
            "nEvents": column(lumis, 2, "int16"),
            "run": column(lumis, 0),
        },
        "Runs": {"LHEScaleSumw": [[1 / each, 1.0] for each in sums], "genEventSumw": sums, "run": column(runs, 0)}
        | run_columns,
    }
    with uproot.recreate(path) as file:
        for name, table in tables.items():
            arrays = {key: ak.Array(values) for key, values in sorted(table.items()) if values is not None}
            getattr(file, form)(name, {key: array.type.content for key, array in arrays.items()})
            if len(arrays["run"]):
                file[name].extend(arrays)
    return path


@pytest.fixture(scope="module")
def nano(tmp_path_factory):
    """Each sum is a power of two, so that a total tells which entries are in it."""
    folder = tmp_path_factory.mktemp("nano")
    counter = np.array([2], "int32")  # a TTree gets one by itself
    return [
        write_nano(folder / "empty first.root", [(1, 9, 0)], [(1, 1)]),
        write_nano(folder / "plain.root", [(1, 1, 2), (1, 2, 0), (1, 3, 2)], [(1, 2)]),
        write_nano(folder / "empty between.root", [], [(3, 4)]),
        write_nano(folder / "none pass.root", [(1, 3, 1), (1, 4, 1)], [(1, 8)], "mkrntuple", nLHEScaleSumw=counter),
        write_nano(folder / "hadd.root", [(1, 1, 2), (2, 1, 2), (2, 2, 2)], [(1, 16), (2, 32), (2, 64)]),
        write_nano(folder / "empty last.root", [(2, 5, 0)], [(2, 128)]),
    ]


@pytest.fixture(scope="module")
def skim(nano):
    file = nano[0].with_name("skim.root")
    text = "import FWCore.ParameterSet.Config as cms" + job(ONLY_X, FOURTH, inputs=nano, output=file)
    assert "%MSG" not in run_checked(["cmsRun", "-n", 3, "-c", text], file.parent, None, 0).stderr
    return file


def entries(paths, table, *columns):
    """Those that are or were in a flat file."""
    found = Counter()
    for path in paths:
        content = read(path, table)
        rows = zip(*(content[name] for name in columns), strict=True)
        found.update(
            repr(row) for index, row in enumerate(rows) if "fromInput" not in content or content["fromInput"][index]
        )
    return found


def assert_carries_all(file, nano):
    columns = ("run", "genEventSumw", "LHEScaleSumw")
    assert entries([file], "Runs", *columns) == entries(nano, "Runs", *columns)
    assert sum(read(file, "Runs")["genEventSumw"]) == 255
    ids = ("run", "luminosityBlock")
    assert entries([file], "LuminosityBlocks", *ids, "nEvents_") == entries(nano, "LuminosityBlocks", *ids, "nEvents")


def lumis_of(file):
    lumis = read(file, "LuminosityBlocks")
    return list(zip(lumis["run"], lumis["luminosityBlock"], strict=True))


def test_each_entry_is_carried_once_whatever_wildcards_drop(skim, nano):
    assert_carries_all(skim, nano)
    with uproot.open(skim) as file:
        assert ak.sum(file["Runs"]["genEventSumw"].array()) == 255 and file["Runs"].num_entries == 8
        assert file["LuminosityBlocks"]["nEvents_"].typename == "std::int16_t"
    # The job's own lumis, in order, with those that it has not met among them.
    assert lumis_of(skim) == [(1, 1), (1, 2), (1, 3), (1, 3), (1, 4), (1, 1), (1, 9), (2, 1), (2, 2), (2, 5)]
    lumis = read(skim, "LuminosityBlocks")
    assert lumis["fromJob"] == [True, False, True, False, True, True, False, True, True, False]
    assert lumis["nEvents"] == [0, 0, 1, 0, 0, 0, 0, 1, 0, 0]
    listed = run_checked(["edmDumpEventContent", "--run", "--name", skim], skim.parent, None, 0).stdout
    assert {"*_source_genEventSumw_*", "*_source_LHEScaleSumw_*"} <= set(listed.split()) and "from" not in listed


def test_a_skim_of_a_skim_has_them_too_beside_its_own_products(cmsrun, tmp_path, skim, nano):
    things = 'run(things=cms.EDProducer("ThingMaker"))\n'
    cmsrun(job(things, process="SECOND", inputs=[skim], output=f"2.{require('parquet')}"))
    scopes = 'run(scopes=cms.EDAnalyzer("ScopePrinter"))\n'
    result = cmsrun(job(scopes, process="THIRD", inputs=["2.parquet"], output="3.root"))
    assert lines(result, "run") == ["run 1 had 1", "run 2 had 1"]
    for name in ("2.parquet", "3.root"):
        assert_carries_all(tmp_path / name, nano)
        assert lumis_of(tmp_path / name) == lumis_of(skim)


def test_more_shards_than_events_merge_into_the_single_jobs_file(cmsrun, tmp_path, nano):
    # The first shard is empty. Then one cut lies within a lumi, and one just before a file without events.
    divided = write_nano(tmp_path / "divided.root", [(1, 1, 0), (1, 2, 2), (1, 3, 0)], [(1, 2), (1, 8)])
    single = write_nano(tmp_path / "single.root", [(2, 1, 1)], [(2, 16)])
    config = job(inputs=[nano[0], divided, nano[2], single, nano[-1]], output="out.root")
    for options in ([], *(["--shard", f"{shard}/4"] for shard in range(4))):
        assert cmsrun(config, options=options).stderr == ""
    merge_files(str(tmp_path / "merged.root"), list(map(str, tmp_path.glob("out.shard-*.root"))), os.environ)
    assert read(tmp_path / "merged.root", "Runs")["genEventSumw"] == [1, 2, 8, 16, 128, 4]
    for table in ("Events", "LuminosityBlocks", "Runs"):
        assert read(tmp_path / "merged.root", table) == read(tmp_path / "out.root", table)


@pytest.mark.parametrize(
    ("setting", "sums", "erased", "lumis", "partial"),
    [
        ("maxEvents.input = 2", [1, 2], [2], [(1, 1), (1, 2), (1, 9)], {"Runs": "plain"}),
        (
            "source.skipEvents = u.uint32(9)",
            [32, 64, 128],
            [32, 64],
            [(2, 1), (2, 2), (2, 5)],
            {"Runs": "hadd", "LuminosityBlocks": "hadd"},
        ),
        (
            "source.lumisToProcess = u.VLuminosityBlockRange('1:2-1:3', '3:7-3:7')",
            [2, 8, 4],
            [2, 8, 4],
            [(1, 2), (1, 3), (1, 3)],
            {"Runs": "plain"},
        ),
        ("source.lumisToProcess = u.VLuminosityBlockRange('1:2-1:2')", [2], [2], [(1, 2)], {"Runs": "plain"}),
    ],
    ids=["maxEvents", "skipEvents", "lumisToProcess", "only an empty lumi"],
)
def test_what_is_not_processed_is_left_out_or_marked_as_partial(
    cmsrun, tmp_path, nano, setting, sums, erased, lumis, partial
):
    stderr = cmsrun(job(f"process.{setting}\n", inputs=nano, output="out.root")).stderr
    runs = read(tmp_path / "out.root", "Runs")
    assert runs["wholeInput_genEventSumw"] == sums
    assert [isnan(each) for each in runs["genEventSumw"]] == runs["isPartial"]
    assert [each for each, is_partial in zip(sums, runs["isPartial"], strict=True) if is_partial] == erased
    assert lumis_of(tmp_path / "out.root") == lumis
    assert dict(re.findall(r"table '(\w+)' .* has not processed.*\n.*/(\w+)\.root", stderr)) == partial


def test_a_partial_entry_stays_so_through_shards_and_later_skims(cmsrun, tmp_path):
    extra = {"genEventCount": [4], "crossSection": [0.5]}
    source = write_nano(tmp_path / "in.root", [(1, 1, 2), (1, 2, 2)], [(1, 8)], **extra)
    for shard in range(2):  # the first carries the run, and the second is where the job ends
        cmsrun(job(inputs=[source], output="out.root", events=3), options=["--shard", f"{shard}/2"])
    merge_files(str(tmp_path / "merged.root"), list(map(str, tmp_path.glob("out.shard-*.root"))), os.environ)
    cmsrun(job(process="SECOND", inputs=["merged.root"], output="later.root"))
    expected = {
        "isPartial": [True],
        "genEventSumw": [nan],
        "wholeInput_genEventSumw": [8.0],
        "LHEScaleSumw": [[nan, nan]],
        "wholeInput_LHEScaleSumw": [[0.125, 1.0]],
        "nLHEScaleSumw": [2],
        "genEventCount": [0],
        "wholeInput_genEventCount": [4],
        "crossSection": [0.5],
    }
    runs = read(tmp_path / "later.root", "Runs")
    assert repr({name: runs[name] for name in expected}) == repr(expected)
    assert sum(name.startswith("wholeInput_") for name in runs) == 3
    assert read(tmp_path / "later.root", "LuminosityBlocks")["isPartial"] == [False, True]


@pytest.mark.parametrize(("limit", "is_partial"), [(3, True), (4, False)])
def test_a_limit_on_the_output_makes_entries_partial_if_it_keeps_events_out(cmsrun, tmp_path, nano, limit, is_partial):
    cmsrun(job(f"process.maxEvents.output = u.int32({limit})\n", inputs=[nano[1]], output="out.root"))
    assert read(tmp_path / "out.root", "Runs")["isPartial"] == [is_partial]


def test_a_signal_makes_the_entries_partial_that_it_cuts(cmsrun, tmp_path, nano):
    source = write_nano(tmp_path / "in.root", [(2, 1, 30_000)], [(2, 8)])
    stop = f"""
        settings = dict(size=cms.uint32(1), killAt=u.int32(100), signal=u.int32({signal.SIGTERM.value}))
        run(noise=cms.EDProducer("NoiseMaker", **settings))
    """
    cmsrun(job(stop, inputs=[nano[1], source], output="out.root"), expect=9000)
    runs = read((tmp_path / "out.root.incomplete").rename(tmp_path / "cut.root"), "Runs")
    assert repr((runs["genEventSumw"], runs["wholeInput_genEventSumw"])) == repr(([2.0, nan], [2.0, 8.0]))


def test_runs_have_the_columns_of_all_files_with_0_for_a_missing_number(cmsrun, tmp_path, nano):
    other = write_nano(tmp_path / "other.root", [(1, 1, 1)], [(1, 4)], LHEScaleSumw=None, late=[1.5], unwanted=[2])
    drop = 'process.source.inputCommands = u.vstring("keep *", "drop *_source_unwanted_*")\n'
    assert cmsrun(job(drop, inputs=[nano[1], other], output="out.root")).stderr == ""
    cmsrun(job(process="SECOND", inputs=["out.root"], output="later.root"))
    runs = read(tmp_path / "out.root", "Runs")
    assert runs["genEventSumw"] == [2, 4] and runs["LHEScaleSumw"] == [[0.5, 1], []] and "unwanted" not in runs
    assert (runs["late"], runs["has_late"]) == ([0, 1.5], [False, True])
    assert read(tmp_path / "later.root", "Runs") == runs


def test_a_file_without_events_counts_once_however_often_it_is_listed(cmsrun, tmp_path, nano):
    (tmp_path / "copy.root").write_bytes(nano[0].read_bytes())
    cmsrun(job(ONLY_X, inputs=[nano[0], *nano, "copy.root", nano[2]], output="out.root"))
    assert_carries_all(tmp_path / "out.root", nano)
