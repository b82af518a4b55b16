"""Files that differ in their columns, or hold nulls: what skims, merges and modules make of them."""

import base64
import json
import os
from math import nan
from pathlib import Path

import pytest
from output_jobs import MAKE_THINGS, job, lines, read, require

from septum.testing.fixtures import run_checked

require("parquet")
pa, pq = map(pytest.importorskip, ("pyarrow", "pyarrow.parquet"))

PRINT = 'run(printer=cms.EDAnalyzer("AbsencePrinter"))\n'
NO_TRIGGER_RESULTS = "keep('keep *', 'drop *_TriggerResults_*_*')\n"


def write(path, **columns):
    pq.write_table(pa.table(columns), path)
    return path


def printed(result, key):
    return [json.loads(line)[key] for line in lines(result, "{")]


def join(output, *inputs, expect=0):
    listing = output.with_name("list")
    listing.write_bytes(b"".join(os.fsencode(name) + b"\0" for name in inputs))
    return run_checked(["septumJoinEvents", output, listing], output.parent, None, expect)


def by_event(path):
    content = read(path)
    order = sorted(range(len(content["event"])), key=content["event"].__getitem__)
    return {name: repr([values[row] for row in order]) for name, values in content.items()}  # for the sake of NaN


@pytest.fixture(scope="module")
def eras(tmp_path_factory):
    folder = tmp_path_factory.mktemp("eras")
    bare = write(folder / "bare.parquet", event=[1], width=pa.array([-1], "int32"))
    old = write(
        folder / "old.parquet",
        event=[2, 3],
        width=pa.array([2**32 - 1, 0], "uint32"),
        HLT_Old=[True, False],
        Muon_pt=[[1.5, 2.5], []],
        nJet=[1, 2],
        name=pa.nulls(2),
    )
    new = write(
        folder / "new.parquet",
        event=pa.array([4], "uint64"),
        width=pa.array([3], "int8"),
        HLT_New=[False],
        Muon_pt=[[3.5]],
        Muon_quality=pa.array([[9]], pa.list_(pa.int32())),
        Muon_iso=[[0.5]],
        nMuon_iso=[1],  # as uproot writes one for each list
        Muon_tag=[["a"]],
        Muon_hits=[[[1]]],
        nJet=[1],
        Jet_isNew=[[True]],
        name=["x"],
    )
    return [bare, old, new]


def assert_modules_see_the_eras(result):
    assert printed(result, "new") == [None, None, None, False]
    assert printed(result, "qualities") == [None, None, None, 1]
    assert printed(result, "triggers") == [None, [1, True, True], [1, True, False], [1, False, False]]
    assert printed(result, "muons") == [None, [[1.5, -7], [2.5, -7]], [], [[3.5, 9]]]


def test_a_skim_has_the_columns_of_all_files_and_gives_back_what_was_absent(cmsrun, tmp_path, eras, suffix):
    skim = tmp_path / f"skim.{suffix}"
    first = cmsrun(job(PRINT, NO_TRIGGER_RESULTS, inputs=eras, output=skim))
    assert first.stderr == ""
    assert_modules_see_the_eras(first)
    only_new = [False, False, False, True]
    expected = {
        "width": [-1, 2**32 - 1, 0, 3],
        "HLT_Old": [False, True, False, False],
        "has_HLT_Old": [False, True, True, False],
        "HLT_New": [False] * 4,
        "has_HLT_New": only_new,
        "Muon_quality": [[], [0, 0], [], [9]],
        "Muon_iso": [[], [nan, nan], [], [0.5]],
        "Muon_tag": [[], ["", ""], [], ["a"]],
        "Muon_hits": [[], [[], []], [], [[1]]],
        "has_Muon_hits": only_new,
        "Jet_isNew": [[], [False], [False, False], [True]],
        "name": ["", "", "", "x"],
        "has_name": only_new,
    }
    content = read(skim)
    assert repr({name: content[name] for name in expected}) == repr(expected) and "has_width" not in content

    again = tmp_path / "again.parquet"
    assert_modules_see_the_eras(cmsrun(job(PRINT, NO_TRIGGER_RESULTS, process="SECOND", inputs=[skim], output=again)))
    assert by_event(again) == by_event(skim)


def test_neither_the_order_of_the_files_nor_merging_changes_the_result(cmsrun, tmp_path, eras):
    cmsrun(job(inputs=eras, output="forwards.parquet"))
    cmsrun(job(inputs=eras[::-1], output="backwards.parquet"), options=["-n", 3])
    cmsrun(job(inputs=eras[:2], output="a.parquet"))
    cmsrun(job(inputs=eras[2:], output="b.parquet"))
    join(tmp_path / "joined.parquet", "a.parquet", "b.parquet")
    forwards = by_event(tmp_path / "forwards.parquet")
    assert by_event(tmp_path / "backwards.parquet") == forwards
    assert by_event(tmp_path / "joined.parquet") == forwards


def test_modules_get_defaults_or_invalid_handles_unless_one_needs_the_column(cmsrun, eras):
    legacy = 'run(legacy=cms.EDAnalyzer("LegacyAbsencePrinter"))\n'
    result = cmsrun(job(PRINT, legacy, inputs=eras[::-1]))
    muons = [[[3.5, 9]], [[1.5, -7], [2.5, -7]], [], None]
    assert printed(result, "muons") == [json.loads(line.split()[1]) for line in lines(result, "legacy")] == muons
    assert printed(result, "triggers") == [[1, False, False], [1, True, True], [1, True, False], None]
    demand = "process.printer.demand = u.bool(True)\n"
    stderr = cmsrun(job(PRINT, demand, inputs=eras[::-1], output="out.parquet"), expect=8006).stderr
    assert "old.parquet' has no column 'HLT_New'" in stderr


def test_nulls_are_stored_as_absent_and_only_their_columns_say_so(cmsrun, tmp_path):
    source = write(
        tmp_path / "in.parquet",
        lead=[1.5, None, 3.5],
        HLT_New=[None, True, False],
        Muon_pt=[[1.5], [], [2.5, 3.5]],
        Muon_quality=pa.array([None, [], [1, 2]], pa.list_(pa.int32())),
    )
    first = cmsrun(job(PRINT, NO_TRIGGER_RESULTS, inputs=[source], output="out.parquet"))
    content = read(tmp_path / "out.parquet")
    assert repr(content["lead"]) == repr([1.5, nan, 3.5]) and content["Muon_quality"] == [[0], [], [1, 2]]
    assert [name for name in content if name.startswith("has_")] == ["has_lead", "has_HLT_New", "has_Muon_quality"]
    for result in (first, cmsrun(job(PRINT, process="SECOND", inputs=["out.parquet"]))):
        assert printed(result, "new") == [None, True, False]
        assert printed(result, "muons") == [[[1.5, -7]], [], [[2.5, 1], [3.5, 2]]]


def test_a_column_whose_types_do_not_go_together_is_refused_unless_dropped(cmsrun, tmp_path):
    inputs = [write(tmp_path / "a.parquet", x=[1], y=[1]), write(tmp_path / "b.parquet", x=[[1]], y=[2])]
    stderr = cmsrun(job(inputs=inputs, output="out.parquet"), expect=8006).stderr
    assert "int64_t in '" in stderr and "b.parquet'" in stderr and "'drop *_source_x_*'" in stderr
    cmsrun(job("keep('keep *', 'drop *_source_x_*')\n", inputs=inputs, output="out.parquet"))
    assert read(tmp_path / "out.parquet")["y"] == [1, 2]


def test_only_a_job_that_stores_columns_looks_at_later_files_first(cmsrun, tmp_path, eras):
    (tmp_path / "bad.parquet").write_text("no Parquet")
    settings = {"inputs": [eras[0], "bad.parquet"], "output": "out.parquet"}
    assert lines(cmsrun(job(PRINT, **settings), expect=8020), "{") == []
    own = "keep('drop *', 'keep edmTriggerResults_*_*_*')\n"
    assert len(lines(cmsrun(job(PRINT, own, **settings), expect=8020), "{")) == 1
    assert len(lines(cmsrun(job(PRINT, **settings, events=1)), "{")) == 1


def test_a_merge_has_the_products_of_all_files(cmsrun, tmp_path, eras):
    cmsrun(job(inputs=eras[:1], output="plain.parquet"))
    cmsrun(job('run(things=cms.EDProducer("ThingMaker"))\n', process="OTHER", inputs=eras[2:], output="things.parquet"))
    join(tmp_path / "joined.parquet", "plain.parquet", "things.parquet")
    content = read(tmp_path / "joined.parquet")
    assert (content["has_things"], content["things"]) == ([False, True], [0, 4])
    assert read(tmp_path / "joined.parquet", "LuminosityBlocks")["things"] == [{"value": 1}]


def test_a_product_that_only_a_later_file_has_is_found(cmsrun, tmp_path, make_things):
    things = make_things("parquet")
    cmsrun(job("process.source.firstRun = u.uint32(9)\n", output="plain.parquet", events=1))
    settings = {"process": "SECOND", "inputs": ["plain.parquet", things]}
    assert printed(cmsrun(job(PRINT, **settings, events=3)), "thing") == [None, 1, 2]
    cmsrun(job("keep('drop *', 'keep int_things__*')\n", **settings, output="out.parquet"))
    assert read(tmp_path / "out.parquet")["things"] == [0, *range(1, 7), *range(1, 7)]

    # The source has opened the second file before the job is planned, since the first has no events.
    cmsrun(job(MAKE_THINGS, "keep('drop *'); select('even')\n", output="none.parquet", events=1))
    join(tmp_path / "joined.parquet", "none.parquet", things)
    assert read(tmp_path / "joined.parquet", "LuminosityBlocks")["things"] == [{"value": 3}] * 4


def with_muon_member(source, target, member, is_there):
    """A copy of the file, as another version of the table stored::Muon would have been written."""
    events, footer = pq.ParquetFile(source).read(), pq.read_metadata(source).metadata
    description = pq.read_table(pa.BufferReader(base64.b64decode(footer[b"septum.Septum"])))
    rows, field = description.to_pylist(), f"things_muons_{member}"
    leaves = next(product["leaves"] for product in rows[0]["products"] if product["instance"] == "muons")
    (leaves.append if is_there else leaves.remove)(f"{field}[]")
    events = events.append_column(field, events["things_muons_pt"]) if is_there else events.drop_columns(field)
    pq.write_table(pa.Table.from_pylist(rows, description.schema), inner := pa.BufferOutputStream())
    pq.write_table(
        events.replace_schema_metadata(footer | {b"septum.Septum": base64.b64encode(inner.getvalue())}), target
    )
    return target


def test_no_member_of_a_type_that_has_changed_is_lost_in_a_merge(tmp_path, make_things):
    things, joined = make_things("parquet"), tmp_path / "joined.parquet"
    fewer = with_muon_member(things, tmp_path / "fewer.parquet", "charge", False)
    more = with_muon_member(things, tmp_path / "more.parquet", "eta", True)
    assert "has 'things_muons_charge[]'" in join(joined, fewer, things, expect=8006).stderr
    assert "lacks 'things_muons_charge[]'" in join(joined, things, fewer, expect=8006).stderr
    for inputs in ((more, things), (things, more)):
        assert "things_muons_eta[]" in join(joined, *inputs, expect=8006).stderr
    assert not joined.exists()


def test_the_kept_skim_of_format_version_1(cmsrun, tmp_path, suffix):
    """Its columns have names to which version 2 gives a meaning."""
    kept = Path(__file__).with_name(f"version1_skim.{suffix}")
    assert read(kept, "Septum")["formatVersion"] == [1]
    result = cmsrun(job(PRINT, process="LATER", inputs=[kept], output="out.parquet"))
    assert (printed(result, "new"), printed(result, "real")) == ([False, True], [True, True])
    events, runs = read(tmp_path / "out.parquet"), read(tmp_path / "out.parquet", "Runs")
    assert (events["Muon_pt"], events["has_HLT_New"]) == ([[1.5, 2.5], []], [False, False])
    assert (runs["genEventSumw"], runs["isPartial_"], runs["isPartial"]) == ([2.5], [True], [False])


def test_the_kept_skim_of_format_version_2(cmsrun, tmp_path, suffix):
    kept = Path(__file__).with_name(f"version2_skim.{suffix}")
    result = cmsrun(job(PRINT, process="LATER", inputs=[kept], output="out.parquet"))
    assert (printed(result, "new"), printed(result, "real")) == ([None, True], [True, False])
    runs = read(tmp_path / "out.parquet", "Runs")
    assert repr((runs["genEventSumw"], runs["wholeInput_genEventSumw"])) == repr(([0.0, nan], [0.0, 2.5]))
    assert (runs["isPartial"], runs["has_genEventSumw"]) == ([False, True], [False, True])


def test_collisions_are_real_data_also_in_a_skim_without_weights(cmsrun, tmp_path):
    data = write(tmp_path / "data.parquet", run=[315267, 1], luminosityBlock=[1, 1], event=[1, 2])
    simulation = write(tmp_path / "simulation.parquet", run=[315267], luminosityBlock=[2], event=[3], genWeight=[1.0])
    drop = "process.source.inputCommands = u.vstring('keep *', 'drop *_source_genWeight_*')\n"
    result = cmsrun(job(PRINT, drop, inputs=[data, simulation], output="skim.parquet"))
    assert printed(result, "real") == [True, False, False]
    assert read(tmp_path / "skim.parquet")["EventAuxiliary"] == [{"isRealData": each} for each in (True, False, False)]
    for inputs in (["skim.parquet", data], [data, "skim.parquet"]):
        real = printed(cmsrun(job(PRINT, process="SECOND", inputs=inputs)), "real")
        assert real == ([True, False, False, True, False] if inputs[1] == data else [True, False, True, False, False])


def test_ids_that_a_skim_has_made_up_are_not_selected_by_after_further_skims_and_merges(cmsrun, tmp_path, suffix):
    flat, real = write(tmp_path / "flat.parquet", run=[7, 8]), tmp_path / "real.parquet"
    write(real, run=[6], luminosityBlock=[1], event=[1])
    cmsrun(job(inputs=[flat], output=f"1.{suffix}"))
    cmsrun(job(inputs=[real, f"1.{suffix}"], output=f"2.{suffix}", process="SECOND"))
    join(tmp_path / f"3.{suffix}", f"2.{suffix}")
    assert read(tmp_path / f"3.{suffix}", "Septum")["madeUpIds"] == [["luminosityBlock", "event"]]

    def masked(lumis):
        mask = f"process.source.lumisToSkip = u.VLuminosityBlockRange({lumis!r})\n"
        return job(mask, inputs=[real, f"3.{suffix}"], output="4.parquet", process="THIRD")

    for options in ([], ["--shard", "0/2"]):
        error = cmsrun(masked("7:5-7:9"), options=options, expect=8009).stderr
        assert f"'3.{suffix}' comes from a file that had no integer column 'luminosityBlock'" in error
    cmsrun(masked("6:1-7:max"))
    assert read(tmp_path / "4.parquet")["run"] == [8]


def test_a_merge_leaves_out_no_column(tmp_path):
    file = write(tmp_path / "a.parquet", x=[1], names=pa.array([[("a", 1)]], pa.map_(pa.string(), pa.int32())))
    assert "would lack these columns:\n  'names" in join(tmp_path / "out.parquet", file, expect=8007).stderr
