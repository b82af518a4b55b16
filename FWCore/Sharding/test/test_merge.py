"""septum merge, on the outputs of real shards."""

import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from sharded_jobs import CONFIG, events_in, histograms_in, needs_root

from septum._cluster.merge import merge_files
from septum._shards import seal
from septum.errors import SeptumError
from septum.testing.fixtures import run_checked, write_files

pytestmark = needs_root

JOB = ["--events", "70", "--histograms", "h.root", "--output", "e.root"]


def run_shard(folder, shard, *arguments):
    folder.mkdir(exist_ok=True)
    run_checked(["cmsRun", *(["--shard", shard] if shard else []), CONFIG, *arguments], folder, None, 0)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A single job's outputs and those of its two shards, which divide a lumi."""
    folder = tmp_path_factory.mktemp("made") / "é $HOME #1?"
    for shard in ("", "0/2", "1/2"):
        run_shard(folder, shard, *JOB)
    return folder


@pytest.fixture
def parts(made, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "out.root").write_text("older")
    return [shutil.copy(made / f"h.shard-{number}-of-2.root", f"{name}.root") for number, name in enumerate("ab")]


def refusal(*inputs, output="out.root"):
    before = sorted(os.listdir())
    with pytest.raises(SeptumError) as error:
        merge_files(output, inputs, os.environ)
    assert sorted(os.listdir()) == before and open("out.root").read() == "older"
    return str(error.value)


@pytest.mark.parametrize(("name", "contents"), [("h", histograms_in), ("e", events_in)])
def test_shards_in_any_order_merge_into_what_a_single_job_writes(made, launcher, name, contents):
    launcher("--no-build", "merge", made / "merged.root", *(made / f"{name}.shard-{i}-of-2.root" for i in (1, 0)))
    assert contents(made / "merged.root") == contents(made / f"{name}.root")


def test_a_shard_is_an_ordinary_file(made):
    halves = [events_in(made / f"e.shard-{number}-of-2.root")["Events"] for number in range(2)]
    assert [len(half) for half in halves] == [35, 35]
    assert halves[0] + halves[1] == events_in(made / "e.root")["Events"]


def test_parquet_shards_are_sealed_readable_and_merged(tmp_path):
    pytest.importorskip("pyarrow")
    for shard in ("", "0/2", "1/2"):
        run_shard(tmp_path, shard, "--events", "70", "--output", "e.parquet")
    shards = [str(tmp_path / f"e.shard-{number}-of-2.parquet") for number in range(2)]
    assert (seal.read(shards[1]).begin, len(events_in(shards[1])["Events"])) == (35, 35)
    merge_files(str(tmp_path / "merged.parquet"), shards, os.environ)
    assert events_in(tmp_path / "merged.parquet") == events_in(tmp_path / "e.parquet")


def test_stored_lumi_products_count_once_when_their_file_is_split(made, tmp_path):
    text = f"""import FWCore.ParameterSet.Config as cms
process = cms.Process("COPY")
process.source = cms.Source("PoolSource", fileNames=cms.untracked.vstring({str(made / "e.root")!r}))
process.out = cms.OutputModule("PoolOutputModule", fileName=cms.untracked.string("e.root"))
process.end = cms.EndPath(process.out)"""
    for number in range(2):
        run_checked(["cmsRun", "--shard", f"{number}/2", "-c", text], tmp_path, None, 0)
    merge_files(str(tmp_path / "e.root"), list(map(str, tmp_path.glob("e.shard-*"))), os.environ)
    assert events_in(tmp_path / "e.root") == events_in(made / "e.root")


def test_whole_jobs_outputs_are_added_too(made, parts):
    assert "exists, and would be lost" in refusal(str(made / "h.root"))
    os.remove("out.root")
    run_shard(Path("again"), "", *JOB)
    merge_files("out.root", [str(made / "h.root"), "again/h.root"], os.environ)
    assert histograms_in("out.root")["tree"] == 2 * histograms_in("again/h.root")["tree"]
    assert seal.read("out.root") is None


def test_a_missing_or_repeated_shard_is_refused(made, parts):
    assert refusal("b.root") == "shard 0 of 2 is missing"
    assert "shard 1 is repeated" in refusal(*parts, shutil.copy("b.root", "c.root"))
    assert "is repeated" in refusal(str(made / "h.root"), str(made / "h.root"))
    assert "'c.root' is a copy of" in refusal(str(made / "h.root"), shutil.copy(made / "h.root", "c.root"))


def test_a_foreign_shard_is_refused(made, parts, tmp_path):
    run_shard(tmp_path / "other", "1/2", *JOB, "--seed", "2")
    assert "another configuration" in refusal("a.root", "other/h.shard-1-of-2.root")
    assert "another output (out)" in refusal("a.root", str(made / "e.shard-1-of-2.root"))
    assert "no shard's seal" in refusal(*parts, str(made / "h.root"))
    own = seal.read("b.root")
    for change, message in [({"input": ""}, "other input"), ({"shards": 3}, "another number"), ({"begin": 9}, "begin")]:
        seal.append(shutil.copy(made / "h.root", "c.root"), own._replace(**change))
        assert message in refusal("a.root", "c.root")


def test_a_shard_that_has_loaded_another_build_is_refused_unless_that_is_meant(made, parts, tmp_path, monkeypatch):
    write_files(tmp_path / "build/host/lib", {"plugins.index": "septum-plugin-index 1\n", "libUnused.so": ""})
    monkeypatch.setenv("SEPTUM_BUILD_PATH", f"{tmp_path}/build:{os.environ['SEPTUM_BUILD_PATH']}")
    run_shard(tmp_path, "1/2", *JOB)
    mixed = ["a.root", "h.shard-1-of-2.root"]
    merge_files("unaffected.root", mixed, os.environ)
    write_files(tmp_path / "build/host/bin", {"cmsRun": ""})
    run_shard(tmp_path, "1/2", *JOB)
    assert "'h.shard-1-of-2.root' was made by another build than 'a.root': host/bin/cmsRun" in refusal(*mixed)
    merge_files("out.root", mixed, os.environ, mixes_builds=True)
    assert histograms_in("out.root") == histograms_in(made / "h.root")


def test_joined_events_that_are_not_all_of_the_parts_are_refused(made, parts, tmp_path, monkeypatch):
    halves = [shutil.copy(made / f"e.shard-{number}-of-2.root", f"e{number}.root") for number in range(2)]
    write_files(tmp_path / "bin", {"septumJoinEvents": '#!/bin/sh\ncp e0.root "$1"'})
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    assert "would have 35 events, where the parts have 70" in refusal(*halves)


def test_a_replaced_output_keeps_its_mode(parts):
    os.chmod("out.root", 0o640)
    merge_files("out.root", parts, os.environ)
    assert os.stat("out.root").st_mode & 0o777 == 0o640


def test_a_damaged_shard_is_refused(parts, tmp_path):
    whole = (tmp_path / "b.root").read_bytes()
    positions = [*range(0, len(whole), 499), *range(len(whole) - 30, len(whole))]
    for position in positions:
        for damaged in (whole[:position], whole[:position] + bytes([whole[position] ^ 1]) + whole[position + 1 :]):
            (tmp_path / "b.root").write_bytes(damaged)
            assert "damaged" in refusal(*parts)


def test_a_shard_that_was_cut_short_is_refused(parts, tmp_path):
    with subprocess.Popen(
        ["cmsRun", "--shard", "1/2", CONFIG, "--events", "70", "--gate", "40", "--histograms", "h.root"]
    ) as job:
        while not os.path.exists("arrivals") and job.poll() is None:
            time.sleep(0.02)
        job.send_signal(signal.SIGTERM)
        (tmp_path / "open").touch()
    assert job.returncode == 9000 % 256
    assert "cut short" in refusal("h.shard-1-of-2.root.incomplete") and not os.path.exists("h.shard-1-of-2.root")


def test_no_input_is_overwritten(made, parts):
    assert "both an input and the output" in refusal(*parts, output="./a.root")
    assert "name the merged file first" in refusal("b.root", output=shutil.copy("a.root", "h.shard-0-of-2.root"))


def test_a_failing_write_leaves_the_older_file(parts, tmp_path):
    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    command = ["python3", "-m", "septum", "--no-build", "merge", "out.root", *parts]
    result = subprocess.run(command, preexec_fn=fill_disk, capture_output=True, text=True)
    assert result.returncode == 1 and "cannot merge into 'out.root'" in result.stderr
    assert sorted(os.listdir()) == ["a.root", "b.root", "out.root"] and (tmp_path / "out.root").read_text() == "older"


def test_histograms_are_not_lost_in_a_merge_of_events(made, parts):
    events, histograms = str(made / "e.root"), str(made / "h.root")
    for inputs, output in [((events, histograms), "a"), ((histograms, events), "a"), ((histograms,), "a.parquet")]:
        assert "h.root' holds booker/" in refusal(*inputs, output=output)


@pytest.mark.filterwarnings("ignore::DeprecationWarning:awkward")
@pytest.mark.parametrize(
    ("first", "second", "output"),
    [("mktree", "mktree", "m.parquet"), ("mkrntuple", "mkrntuple", "m.root"), ("mktree", "mkrntuple", "m.root")],
)
def test_flat_files_of_any_kind_merge_into_the_union_of_their_columns(parts, first, second, output):
    uproot, numpy = map(pytest.importorskip, ("uproot", "numpy"))
    for name, form, column in ("1.root", first, "x"), ("2.root", second, "y"):
        with uproot.recreate(name) as file:
            getattr(file, form)("Events", {column: "int32"}).extend({column: numpy.int32([5])})
    merge_files(output, ["1.root", "2.root"], os.environ)
    assert [(row["x"], row["y"]) for row in events_in(output)["Events"]] == [(5, 0), (0, 5)]
