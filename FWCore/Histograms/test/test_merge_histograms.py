"""Shards and merging change no histogram."""

import json
import shutil

import pytest

pytest.importorskip("numpy")

import histogram_jobs as jobs

from septum import histograms
from septum.errors import SeptumError

FILLER = {"filler": ("Stream", {})}


@pytest.mark.parametrize("extension", ["json", "root"])
def test_shards_add_up_and_one_alone_is_not_whole(cmsrun, launcher, tmp_path, extension):
    name = jobs.usable(f"out.{extension}")
    for shard in range(2):
        cmsrun(jobs.job(FILLER, name, extra=jobs.data_sets(["signal"], 400)), options=["--shard", f"{shard}/2"])
    shards = [f"out.shard-{shard}-of-2.{extension}" for shard in range(2)]
    assert not histograms.read(tmp_path / shards[0]).data_sets["signal"].is_whole
    assert "shard 1 of 2 is missing" in launcher("--no-build", "merge", name, shards[0], expect=1).stderr

    launcher("--no-build", "merge", name, *reversed(shards))
    contents = histograms.read(tmp_path / name)
    jobs.check(contents, "signal/filler", range(1, 401))
    signal = contents.data_sets["signal"]
    assert signal.is_whole and (signal.sum_of_weights, signal.cross_section, signal.files) == (800, 3, 1)
    assert list(contents.histograms["signal/cutflow/path"].values) == [0, 800, 0, 0]


def test_submit_merges_json(launcher, tmp_path):
    pytest.importorskip("distributed")
    (tmp_path / "job_cfg.py").write_text("import FWCore.ParameterSet.Config as cms\n" + jobs.job(FILLER, threads=1))
    launcher("--no-build", "submit", "job_cfg.py", "--local", 1, "--shards", 3)
    jobs.check(histograms.read(tmp_path / "out.json"), "filler", range(1, 401))


def test_a_changed_json_shard_is_refused(cmsrun, launcher, tmp_path):
    cmsrun(jobs.job(FILLER), options=["--shard", "0/1"])
    shard = tmp_path / "out.shard-0-of-1.json"
    shard.write_text(shard.read_text().replace("Plain", "Plane"))
    assert "is damaged" in launcher("--no-build", "merge", "out.json", shard, expect=1).stderr


def test_whole_jobs_in_json_are_added_or_refused_with_the_cause(cmsrun, launcher, tmp_path):
    def merge(*words, expect=1):
        return launcher("--no-build", "merge", *words, expect=expect).stderr

    for name in ("a.json", "b.json"):
        cmsrun(jobs.job(FILLER, name, extra=jobs.data_sets(["signal"], 400)))
    merge("sum.json", "a.json", "b.json", "--same", "flat", expect=0)
    added = histograms.read(tmp_path / "sum.json").histograms
    assert (added["signal/filler/plain"].entries, added["signal/filler/flat"].entries) == (2400, 1200)

    shutil.copy(tmp_path / "a.json", tmp_path / "copy.json")
    assert "counted twice" in merge("bad.json", "a.json", "copy.json")
    assert "no such histogram" in merge("bad.json", "a.json", "b.json", "--same", "flot")
    text = (tmp_path / "b.json").read_text()
    for changed, cause in [
        (text.replace('"crossSection":3.0', '"crossSection":4.0'), "its crossSection is 4.0, but 3.0"),
        (text.replace('"upper":2.3', '"upper":2.4'), "its axes differ"),
        (text.replace('"entries"', '"incomplete":true,"entries"'), "is incomplete"),
        (text[:-100], "is damaged"),
        (json.dumps({"h": 1}), "no JSON file of Septum's"),
        ("root", "'a.json' is JSON, and 'b.json' is not"),
    ]:
        (tmp_path / "b.json").write_text(changed)
        assert cause in merge("bad.json", "a.json", "b.json")
    for encoding in ("utf-16", "utf-16-be"):
        (tmp_path / "b.json").write_text(text, encoding)
        assert "save it as UTF-8" in merge("bad.json", "a.json", "b.json")
        with pytest.raises(SeptumError, match="save it as UTF-8"):
            histograms.read(tmp_path / "b.json")
    assert not (tmp_path / "bad.json").exists()
    (tmp_path / "b.json").write_text(text, "utf-8-sig", newline="\r\n")
    merge("again.json", "a.json", "b.json", "--same", "flat", expect=0)
    assert (tmp_path / "again.json").read_bytes() == (tmp_path / "sum.json").read_bytes()
