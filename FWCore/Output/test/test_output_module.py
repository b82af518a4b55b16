"""PoolOutputModule's parameters, its order, and what it leaves when things go wrong."""

import os
import re
import signal
from pathlib import Path

import pytest
from output_jobs import MAKE_THINGS, job, lines, read, require

from septum.build import tools
from septum.testing.fixtures import run_checked
from septum.workspace import IS_BUNDLE


def noise(size, **untracked):
    extra = "".join(f", {name}={value}" for name, value in untracked.items())
    return f'run(noise=cms.EDProducer("NoiseMaker", size=cms.uint32({size}){extra}))\n'


def leftovers(folder):
    return sorted(file.name for file in folder.iterdir() if file.suffix != ".py")


def test_unstorable_products_are_dropped_with_a_warning_unless_named(cmsrun, tmp_path):
    output = f"out.{require('root')}"
    stderr = cmsrun(job(MAKE_THINGS, output=output, events=1)).stderr
    assert "stored::Undeclared 'things': its type has neither SEPTUM_MEMBERS nor a dictionary" in stderr
    assert "Scratch" not in stderr
    result = cmsrun(job(MAKE_THINGS, "keep('keep storedUndeclared_*_*_*')\n", output="named.root"), expect=8007)
    assert "keeps stored::Undeclared 'things', which cannot be stored" in result.stderr
    assert leftovers(tmp_path) == [output]


def test_a_name_that_is_no_utf8_is_not_changed_to_fit_parquet(cmsrun, tmp_path):
    flat = tmp_path / f"flat.{require('root')}"
    uproot = pytest.importorskip("uproot")
    with uproot.recreate(flat, compression=None) as file:
        file.mktree("Events", {"duree": "int64"}).extend({"duree": [1]})
    flat.write_bytes(flat.read_bytes().replace(b"duree", b"dur\xe9e"))
    result = cmsrun(job(inputs=(flat,), output=f"out.{require('parquet')}"), expect=8020)
    assert r"b'dur\xe9e' is not" in result.stderr
    assert leftovers(tmp_path) == [flat.name]


def test_output_commands_and_dataset(cmsrun, tmp_path):
    config = """
        keep("drop *", "keep int_things_*_*", "drop *_*_odd_*"); select("even")
        process.out.dataset = u.PSet(dataTier=u.string("AOD"))
    """
    assert cmsrun(job(MAKE_THINGS, config, output=f"out.{require('root')}", events=6)).stderr == ""
    events = read(tmp_path / "out.root")
    assert list(events) == ["run", "luminosityBlock", "event", "EventAuxiliary", "has_things", "things"]
    assert events["things"] == [2, 4, 6]


@pytest.mark.parametrize(
    ("ending", "algorithm", "level", "magic"),
    [
        ("root", "ZSTD", 0, b"\0" * 2000),
        ("root", "LZ4", 4, b"L4\1"),
        ("root", "LZMA", 1, b"XZ\0"),
        ("parquet", "ZLIB", 1, b"\x1f\x8b\x08"),
        ("parquet", "LZMA", 1, None),
    ],
    ids=range(5),
)
def test_compression(cmsrun, tmp_path, ending, algorithm, level, magic):
    file = tmp_path / f"out.{require(ending)}"
    settings = f"process.out.compressionAlgorithm = u.string({algorithm!r})\n"
    config = job(noise(1), settings, f"process.out.compressionLevel = u.int32({level})\n", output=file, events=20_000)
    if magic is None:
        assert "Parquet has no LZMA" in cmsrun(config, expect=8020).stderr
        return
    cmsrun(config)
    assert read(file, fields=["noise"])["noise"][-1] == [20_000]
    assert (file.stat().st_size > 20_000 * 40) == (level == 0)
    assert magic in file.read_bytes()


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("compressionAlgorithm = u.string('zstd')", "must be one of ZSTD, ZLIB, LZ4, LZMA"),
        ("compressionLevel = u.int32(10)", "from 0, for none, to 9"),
        ("outputCommand = u.vstring()", "outputCommands"),
    ],
)
def test_bad_settings(cmsrun, setting, message):
    assert message in cmsrun(job(f"process.out.{setting}\n", output="out.root"), expect=8009).stderr


def test_a_million_tiny_events_copied_on_many_threads_keep_their_order(cmsrun, tmp_path):
    uproot, numpy = pytest.importorskip("uproot"), pytest.importorskip("numpy")
    numbers = numpy.arange(1_000_000, dtype="int32")
    with uproot.recreate(tmp_path / f"in.{require('root')}", compression=None) as file:
        file.mktree("Events", {"x": "int32"}).extend({"x": numbers})
    cmsrun(job(inputs=["in.root"], output="out.root"), options=["-n", 8])
    with uproot.open(tmp_path / "out.root") as file:
        events = file["Events"].arrays(["x", "event"])
    assert (events["x"].to_numpy() == numbers).all() and (events["event"].to_numpy() == numbers + 1).all()


def test_events_that_pass_a_batched_module_keep_their_order(cmsrun, tmp_path):
    suffix = require("root")
    config = """
        process.source.numberEventsInLuminosityBlock = u.uint32(7000)
        process.some = cms.EDFilter("ModuloEventIDFilter", modulo=cms.uint32(3), offset=cms.uint32(0))
        process.batched = cms.EDProducer("ScriptedBatched", batchSize=u.uint32(500), prints=u.bool(False))
        process.slow = cms.Path(process.some + process.batched)
        process.odd = cms.EDFilter("ModuloEventIDFilter", modulo=cms.uint32(2), offset=cms.uint32(1))
        process.wanted = cms.Path(process.odd)
        select("wanted")
    """
    cmsrun(job(noise(1), config, output=f"out.{suffix}", events=20_000), options=["-n", 4])
    assert read(tmp_path / f"out.{suffix}", fields=["noise"])["noise"] == [[n] for n in range(1, 20_000, 2)]
    assert read(tmp_path / f"out.{suffix}", "LuminosityBlocks")["nEvents"] == [3500, 3500, 3000]


def test_later_events_stop_when_too_much_waits_behind_a_slow_one(cmsrun, tmp_path):
    config = noise(1 << 18, stalls="u.bool(True)") + "process.out.compressionLevel = u.int32(1)\n"
    result = cmsrun(job(config, output=f"out.{require('root')}", events=120), options=["-n", 2])
    assert int(lines(result, "overtaken")[0].split()[-1]) <= 70  # events of 1 MiB
    assert read(tmp_path / "out.root", fields=["event"])["event"] == list(range(1, 121))


def test_a_killed_job_leaves_the_older_file(cmsrun, tmp_path, suffix):
    file = tmp_path / f"out.{suffix}"
    file.write_text("older")
    # How many events of a group have been written by then would depend on their speed.
    singly = "process.options.numberOfEventsInFlight = 1\n"
    cmsrun(job(noise(100_000, killAt="u.int32(40)"), singly, output=file), expect=-signal.SIGKILL)
    [partial] = tmp_path.glob("*.part")
    assert partial.stat().st_size > 4_000_000 and file.read_text() == "older"


def run_with_file_limit(tmp_path, config, limit, expect):
    """Writes past the limit fail as on a full disk."""
    setup = f"import resource, signal; resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))\n"
    setup += "signal.signal(signal.SIGXFSZ, signal.SIG_IGN)\nimport FWCore.ParameterSet.Config as cms"
    return run_checked(["cmsRun", "-n", 2, "-c", setup + config], tmp_path, None, expect)


@pytest.mark.parametrize("moment", ["while writing", "on closing"])
def test_a_full_disk_leaves_the_older_file_and_nothing_else(tmp_path, suffix, moment):
    file = tmp_path / f"out.{suffix}"
    if moment == "while writing":
        config, limit = job(noise(100_000), output=file), 1_000_000
    else:
        config = job(noise(100), output=file, events=10)
        run_with_file_limit(tmp_path, config, 1 << 30, 0)
        limit = file.stat().st_size - 100
    file.write_text("older")
    stderr = run_with_file_limit(tmp_path, config, limit, 8033).stderr
    assert f"Cannot write the output file '{file}'" in stderr and re.search("too large|may be full", stderr)
    assert "LaterException" not in stderr
    assert leftovers(tmp_path) == [file.name] and file.read_text() == "older"


def test_a_job_that_fails_at_its_very_end_leaves_no_file(cmsrun, tmp_path):
    suffix = require("root")
    failing = 'run(last=cms.EDAnalyzer("ScriptedOne", at=u.string("endJob"), actions=u.vstring("Boom")))\n'
    cmsrun(job(noise(1), failing, output=f"out.{suffix}", events=3), expect=8001)
    assert leftovers(tmp_path) == []


def test_an_interrupted_job_leaves_older_files_and_says_that_its_own_are_incomplete(cmsrun, tmp_path):
    config = noise(1, killAt="u.int32(5000)", signal=f"u.int32({signal.SIGTERM.value})")
    histograms = 'process.TFileService = cms.Service("TFileService", fileName=cms.string("h.root"))\n'
    older = [tmp_path / name for name in (f"out.{require('root')}", "h.root", "h.root.incomplete")]
    for file in older:
        file.write_text("older")
    stderr = cmsrun(job(config, histograms, output="out.root"), options=["-n", 2], expect=9000).stderr
    assert [file.read_text() for file in older] == ["older"] * 3
    assert "out.root.incomplete'" in stderr and "h.root.incomplete-2'" in stderr
    import uproot

    with uproot.open({tmp_path / "out.root.incomplete": None}) as file:
        assert file["Events"].num_entries == sum(file["LuminosityBlocks"].arrays()["nEvents"]) >= 5000
        assert file["Septum"]["isIncomplete"].array().tolist() == [True]
    with uproot.open({tmp_path / "h.root.incomplete-2": None}) as file:
        assert file.keys() == ["SeptumIncomplete;1"]
    (tmp_path / "list").write_text("out.root.incomplete\0")
    assert "was cut short" in run_checked(["septumJoinEvents", "all.root", "list"], tmp_path, None, 8020).stderr


def test_an_output_that_is_an_input_or_another_output_is_refused(cmsrun, tmp_path, things):
    (tmp_path / "link.root").symlink_to(things)
    stderr = cmsrun(job(process="SECOND", inputs=[things], output="link.root"), expect=8009).stderr
    assert "both an input and an output" in stderr
    twin = 'process.twin = process.out.clone(fileName="./out.root"); process.end += process.twin\n'
    assert "two outputs" in cmsrun(job(twin, output="out.root", events=1), expect=8009).stderr


def test_names(cmsrun, tmp_path, suffix):
    file = tmp_path / f"~ $HOME é?#.{suffix}"
    cmsrun(job(noise(1), output=f"file:{file.name}", events=1))
    assert read(file.rename(tmp_path / f"plain.{suffix}"))["noise"] == [[1]]
    assert "No such file" in cmsrun(job(output=f"nowhere/out.{suffix}"), expect=8020).stderr


def test_without_root_the_remedy_is_named(cmsrun):
    if not IS_BUNDLE and tools.find("root"):
        pytest.skip("ROOT is installed")
    assert "end the name in .parquet" in cmsrun(job(output="out.root"), expect=8020).stderr


def test_dev_null_discards(cmsrun, tmp_path):
    require("parquet")
    cmsrun(job(noise(1), output="/dev/null", events=1))
    assert leftovers(tmp_path) == []


def test_columns_keep_their_names_and_types(cmsrun, tmp_path, suffix):
    parquet, pyarrow = pytest.importorskip("pyarrow.parquet"), pytest.importorskip("pyarrow")
    columns = {"Muon_pt": [[1.5], []], "Muon_id": [[True], []], "name": ["a", "b"], "fit": [{"chi2": 1}, {"chi2": 2}]}
    columns |= {"noise": [3, 4], "a b": [5, 6], "dropped": [7, 8]}
    parquet.write_table(pyarrow.table(columns), tmp_path / "in.parquet")
    commands = "keep('keep *', 'drop *_source_dropped_*', 'drop *_source_Muon_i?_*', 'drop *_TriggerResults_*_*')\n"
    cmsrun(job(noise(1), commands, inputs=["in.parquet"], output=f"out.{suffix}"))
    assert read(tmp_path / f"out.{suffix}") == {
        "run": [1, 1],
        "luminosityBlock": [1, 1],
        "event": [1, 2],
        "a_b": [5, 6],
        **{name: columns[name] for name in ("Muon_pt", "name", "fit", "noise")},
        "has_noise_FIRST": [True, True],
        "noise_FIRST": [[1], [2]],
    }


def write_parquet(path, **columns):
    pyarrow = pytest.importorskip("pyarrow")
    pytest.importorskip("pyarrow.parquet").write_table(pyarrow.table(columns), path)
    return path


def test_a_column_that_has_the_name_of_an_id_but_is_none_is_kept(cmsrun, tmp_path):
    source = write_parquet(tmp_path / "in.parquet", event=[0.5], run=["B"], luminosityBlock=[4])
    cmsrun(job(inputs=[source], output="out.parquet"))
    expected = {"run": [1], "luminosityBlock": [4], "event": [1], "event_": [0.5], "run_": ["B"]}
    assert read(tmp_path / "out.parquet") == expected


def test_a_skim_of_a_skim_without_events_keeps_its_columns(cmsrun, tmp_path, suffix):
    source = write_parquet(tmp_path / "in.parquet", x=[[1.5]], words=[["a"]])
    none = 'run(none=cms.EDFilter("ModuloEventIDFilter", modulo=cms.uint32(2), offset=cms.uint32(0)))\n'
    cmsrun(job(none, "select('nonePath')", inputs=[source], output=f"a.{suffix}"))
    cmsrun(job(process="SECOND", inputs=[f"a.{suffix}"], output="b.parquet"))
    assert read(tmp_path / "b.parquet", fields=["x", "words"]) == {"x": [], "words": []}


def test_the_runs_of_a_file_can_be_read_as_events(cmsrun, tmp_path, make_things, suffix):
    cmsrun(job("process.source.treeName = u.string('Runs')", inputs=[make_things(suffix)], output=f"out.{suffix}"))
    assert read(tmp_path / f"out.{suffix}", fields=["nLuminosityBlocks"]) == {"nLuminosityBlocks": [2, 2]}


@pytest.mark.parametrize("name", ["doublemu_2012.root", "doublemu_2012.parquet", "ttbar_nanoaod_2015.root", "hzz.root"])
def test_a_skim_of_a_real_file_reads_back_in_uproot(cmsrun, tmp_path, name):
    uproot, _ = pytest.importorskip("uproot"), require("root")
    source = Path(os.environ.get("SEPTUM_TEST_DATA", "/nonexistent"), name)
    if not source.exists():
        pytest.skip("SEPTUM_TEST_DATA does not name the folder of real files")
    third = 'run(third=cms.EDFilter("Prescaler", prescaleFactor=cms.int32(3), prescaleOffset=cms.int32(0)))\n'
    cmsrun(job(third, "select('thirdPath')\n", inputs=[source], output="skim.root"))
    if source.suffix == ".root":
        with uproot.open(source) as file:
            arrays = file["events" if name == "hzz.root" else "Events"].arrays()
        original = {column: arrays[column].tolist() for column in arrays.fields if not column.startswith("_")}
    else:
        original = read(source)
    skim = read(tmp_path / "skim.root")
    assert len(original) >= 5
    for column, values in original.items():
        assert repr(skim[column]) == repr(values[2::3]), column  # by text, for the sake of NaN
