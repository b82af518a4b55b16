"""What one job stores, later jobs get back."""

import os
from pathlib import Path

import pytest
from output_jobs import CHECK_THINGS, MAKE_THINGS, job, lines, read, require

from septum.testing.fixtures import run_checked

IDS = [(run, 1 + (event - 1) // 3, event) for run in (1, 2) for event in range(1, 7)]
CHECKED = [f"checked {run} {lumi} {event} {1 + 5_000_000 * i}" for i, (run, lumi, event) in enumerate(IDS)]
SCOPES = [text for run in (1, 2) for text in (f"lumi {run} 1 had 3", f"lumi {run} 2 had 3", f"run {run} had 6")]
PRINT = 'run(printer=cms.EDAnalyzer("ThingPrinter", value=cms.InputTag({!r})))\n'
SKIP_BAD = "process.source.skipBadFiles = u.bool(True)\n"


def assert_whole(result):
    assert sorted(lines(result, "checked")) == CHECKED
    assert lines(result, "lumi", "run") == SCOPES


def test_fields_are_plain_to_other_programs(make_things, suffix):
    file = make_things(suffix)
    events = read(file)
    assert list(zip(events["run"], events["luminosityBlock"], events["event"], strict=True)) == IDS
    assert events["things"][:3] == [1, 2, 3]
    assert events["things_FIRST"][0] == "event 1"
    assert (events["has_things_odd"][:2], events["things_odd"][:2]) == ([True, False], [1, 0])
    assert events["things_hits"][0] == [
        {"tag": 1, "x": 1.0, "energy": 10.0, "side": 1, "channels": []},
        {"tag": 1, "x": 1.5, "energy": 11.0, "side": -1, "channels": [1]},
    ]
    assert events["things_mixed"][0] == {
        "flags": [True, False],
        "grid": [[], [1.5, 1.0]],
        "words": ["", "µ1"],
        "counts": [{"first": "big", "second": 2**64 - 1}, {"first": "number", "second": 1}],
        "ordered": [-1, 1],
        "maybe": [0.5],
        "pair": [255, 1],
    }
    assert (events["things_muons_pt"][0], events["things_muons_charge"][0]) == ([1.0, 1.5], [-1, -1])
    assert [results["state"] for results in events["TriggerResults"][:2]] == [[1, 2], [1, 1]]
    assert read(file, "LuminosityBlocks")["things"] == [{"value": 3}] * 4
    assert read(file, "Runs")["nLuminosityBlocks"] == [2, 2]
    assert read(file, "Septum")["formatVersion"] == [2]


def test_everything_comes_back_in_a_second_and_a_third_job(cmsrun, make_things, suffix):
    other = f"second.{require('root' if suffix == 'parquet' else 'parquet')}"
    assert_whole(cmsrun(job(CHECK_THINGS, process="SECOND", inputs=[make_things(suffix)], output=other)))
    assert_whole(cmsrun(job(CHECK_THINGS, process="THIRD", inputs=[other]), options=["-n", 3]))


@pytest.mark.parametrize("version", [1, 2])
def test_the_kept_file_of_each_format_version(cmsrun, suffix, version):
    file = Path(__file__).with_name(f"version{version}.{suffix}")
    assert read(file, "Septum")["formatVersion"] == [version]
    assert_whole(cmsrun(job(CHECK_THINGS, process="LATER", inputs=[file])))


def test_a_newer_format_is_refused_by_name(cmsrun, tmp_path, suffix):
    file = tmp_path / f"future.{suffix}"
    if suffix == "root":
        import uproot

        with uproot.recreate(file) as output:
            output.mkrntuple("Events", {"x": "int32"})
            output.mkrntuple("Septum", {"formatVersion": "uint32"}).extend(
                {"formatVersion": pytest.importorskip("numpy").array([7], "uint32")}
            )
    else:
        import base64

        import pyarrow.parquet

        inner = pyarrow.BufferOutputStream()
        pyarrow.parquet.write_table(pyarrow.table({"formatVersion": pyarrow.array([7], "uint32")}), inner)
        metadata = {"septum.Septum": base64.b64encode(inner.getvalue())}
        pyarrow.parquet.write_table(pyarrow.table({"x": [1]}, metadata=metadata), file)
    stderr = cmsrun(job(SKIP_BAD, inputs=[file]), expect=8020).stderr
    assert f"future.{suffix}" in stderr and "format version 7, and this Septum reads up to version 2" in stderr


def test_damaged_files_can_be_skipped_and_leave_no_trace(cmsrun, tmp_path, make_things):
    good = make_things("parquet")
    import pyarrow.parquet

    events, footer = pyarrow.parquet.ParquetFile(good).read(), pyarrow.parquet.read_metadata(good).metadata
    damaged = {
        "do not add up": (events.slice(1), footer),
        "'Runs' is missing": (events, {key: value for key, value in footer.items() if key != b"septum.Runs"}),
        "has no column 'nEvents'": (events, footer | {b"septum.LuminosityBlocks": footer[b"septum.Runs"]}),
        "magic bytes": (events, footer | {b"septum.Septum": footer[b"septum.Septum"][:400]}),
    }
    names = [f"{number}.parquet" for number in range(len(damaged))]
    for name, (table, metadata) in zip(names, damaged.values(), strict=True):
        pyarrow.parquet.write_table(table.replace_schema_metadata(metadata), tmp_path / name)
    repeats = "process.source.duplicateCheckMode = u.string('noDuplicateCheck')\n"
    config = job(SKIP_BAD, repeats, CHECK_THINGS, process="SECOND", inputs=[*names, good, *names])
    result = cmsrun(config, options=["--shard", "0/1"])  # whose plan must skip the same files
    assert_whole(result)
    for name, cause in zip(names, damaged, strict=True):
        assert any(name in line and cause in line for line in result.stderr.splitlines()), name
    assert "do not add up" in cmsrun(job(process="SECOND", inputs=[good, *names]), expect=8020).stderr


@pytest.mark.parametrize(
    ("tag", "values"),
    [
        ("things", ["102 SECOND", "103 SECOND"]),
        ("things::@skipCurrentProcess", ["1 FIRST", "2 FIRST"]),
        ("things:odd", ["1 FIRST", "103 SECOND"]),
        ("things:odd:@currentProcess", ["-1 none", "103 SECOND"]),
    ],
)
def test_the_latest_process_that_has_the_product_wins(cmsrun, things, tag, values):
    again = 'run(things=cms.EDProducer("ThingMaker", offset=u.int32(101)))\n'
    output = "2.root" if tag == "things:odd" else ""
    second = cmsrun(job(again, PRINT.format(tag), process="SECOND", inputs=[things], output=output, events=2))
    expected = [f"value {values[0]} even 0 x 1.5", f"value {values[1]} even 1 x 3"]
    assert lines(second, "value") == expected
    if output:
        assert lines(cmsrun(job(PRINT.format(tag), process="THIRD", inputs=["2.root"])), "value") == expected


def test_a_process_name_is_used_once(cmsrun, things):
    assert "'FIRST' has been used already" in cmsrun(job(inputs=[things]), expect=8009).stderr


def test_a_reference_to_a_dropped_product_says_so(cmsrun, things):
    drop = 'process.source.inputCommands = u.vstring("keep *", "drop *_things_hits_*")\n'
    stderr = cmsrun(job(drop, CHECK_THINGS, process="SECOND", inputs=[things]), expect=8012).stderr
    assert "was not kept in the input file" in stderr


@pytest.mark.parametrize(("clause", "events"), [("even:FIRST", [2, 4, 6]), ("!ev*:FIRST", [1, 3, 5])])
def test_selecting_on_an_earlier_process(cmsrun, tmp_path, things, clause, events):
    cmsrun(job(f"select({clause!r}); keep('drop *')\n", process="SECOND", inputs=[things], output="skim.root"))
    assert read(tmp_path / "skim.root")["event"] == events * 2


def test_a_misspelt_path_of_an_earlier_process(cmsrun, things):
    config = job("select('evem:FIRST')\n", process="SECOND", inputs=[things], output="skim.root")
    assert "matches no Path. Did you mean 'even'?" in cmsrun(config, expect=8009).stderr


def test_lumis_without_selected_events_keep_their_products_even_through_shards(cmsrun, tmp_path):
    few, none = f"few.{require('root')}", f"none.{require('parquet')}"
    cmsrun(job(MAKE_THINGS, "process.isEven.modulo = 5; select('even')\n", output=few, events=12))
    files = [none, few, "last.parquet"]
    for empty in files[::2]:
        cmsrun(job(MAKE_THINGS, "process.isEven.modulo = 99; select('even')\n", output=empty, events=12))
    for shard in range(2):
        cmsrun(job(process="SECOND", inputs=files, output="out.root"), options=["--shard", f"{shard}/2"])
    for inputs in (files, sorted(tmp_path.glob("out*.root"))):
        result = cmsrun(job(CHECK_THINGS, process="THIRD", inputs=inputs))
        assert lines(result, "checked") == [CHECKED[4], CHECKED[10]]
        assert lines(result, "lumi", "run") == SCOPES * 3


def test_selected_lumis_and_skipped_events(cmsrun, things):
    options = """
        process.source.lumisToSkip = u.VLuminosityBlockRange("2:1-2:1")
        process.source.skipEvents = u.uint32(4)
    """
    result = cmsrun(job(options, CHECK_THINGS, process="SECOND", inputs=[things]))
    assert lines(result, "checked") == CHECKED[4:6] + CHECKED[9:]
    assert lines(result, "lumi", "run") == ["lumi 1 2 had 3", "run 1 had 6", "lumi 2 2 had 3", "run 2 had 6"]


def make_pieces(cmsrun, suffix):
    cmsrun(job('run(things=cms.EDProducer("ThingMaker"))\n', output=f"a.{suffix}", events=2))
    rest = 'run(things=cms.EDProducer("ThingMaker")); process.source.firstEvent = u.uint64(3)\n'
    cmsrun(job(rest, output=f"b.{suffix}", events=3))
    return [f"a.{suffix}", f"b.{suffix}"]


def test_a_later_file_continues_a_run_or_lacks_a_product(cmsrun, things):
    rest = """
        run(things=cms.EDProducer("ThingMaker", offset=u.int32({}))); keep("keep *", "drop *_*_mixed_*")
        process.source = cms.Source("EmptySource", firstRun=u.uint32(2), firstLuminosityBlock=u.uint32(2))
    """
    cmsrun(job(rest.format(0), output="rest.root", events=2))
    cmsrun(job(rest.format(1), output="other.root", events=2))
    scopes = 'run(scopes=cms.EDAnalyzer("ScopePrinter"))\n'
    result = cmsrun(job(scopes, process="SECOND", inputs=[things, "rest.root"]))
    assert lines(result, "lumi", "run") == [*SCOPES[:4], "lumi 2 2 had 5", "run 2 had 8"]
    stderr = cmsrun(job(scopes, process="SECOND", inputs=[things, "other.root"]), expect=8021).stderr
    assert "int 'things:offset:FIRST' differs between the parts of run 2" in stderr
    stderr = cmsrun(job(CHECK_THINGS, process="SECOND", inputs=[things, "rest.root"]), expect=8006).stderr
    assert "'rest.root' lacks stored::Mixed 'things:mixed:FIRST'" in stderr


def test_joined_files_are_as_one_job_writes_them(cmsrun, tmp_path, suffix):
    inputs = make_pieces(cmsrun, suffix)
    (tmp_path / "list").write_bytes(b"".join(os.fsencode(name) + b"\0" for name in inputs))
    run_checked(["septumJoinEvents", f"joined.{suffix}", "list"], tmp_path, None, 0)
    cmsrun(job('run(things=cms.EDProducer("ThingMaker"))\n', output=f"one.{suffix}", events=5))
    for table in ("Events", "LuminosityBlocks", "Runs", "Septum"):
        joined, one = (read(tmp_path / f"{name}.{suffix}", table) for name in ("joined", "one"))
        for content in (joined, one):
            # The second piece's clock started again.
            content.pop("EventAuxiliary", None), content.pop("endTime", None)
            content["processes"] = [(each["name"], each["id"]) for each in content.get("processes", [[]])[0]]
        assert joined == one


def test_the_dump_programs(cmsrun, tmp_path, things):
    def dump(*words, expect=0):
        return run_checked(words, tmp_path, None, expect).stdout

    cmsrun(job(PRINT.format("things"), process="SECOND", inputs=[things], output="2.root"))
    table = [line.split() for line in dump("edmDumpEventContent", "2.root").splitlines()]
    assert table[0] == ["Type", "Module", "Label", "Process"]
    assert ["std::vector<stored::Hit>", '"things"', '"hits"', '"FIRST"'] in table
    assert ["edm::TriggerResults", '"TriggerResults"', '""', '"SECOND"'] in table
    assert dump("edmDumpEventContent", "--name", "--lumi", "2.root") == "edmMergeableCounter_things__FIRST\n"
    names = dump("edmDumpEventContent", "--name", "--regex", "ODD", "--regex", "^std::string", "file:2.root")
    assert names.split() == ["int_things_odd_FIRST", "String_things__FIRST"]
    dump("edmDumpEventContent", "missing.root", expect=1)

    provenance = dump("edmProvDump", "2.root")
    assert "Format version: 2" in provenance
    first, second = provenance.split("\nProcess ")[1:]
    assert first.startswith("FIRST") and "ModuloEventIDFilter" in first and "made by ThingMaker" in first
    assert second.startswith("SECOND") and "ThingPrinter" in second
