"""Which changes to files and libraries make submit distrust its shards."""

import os
import time
from types import SimpleNamespace

import pytest

from septum._shards import libraries, named_files
from septum.errors import SeptumError
from septum.testing.fixtures import write_files


@pytest.fixture
def look(tmp_path, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path, {"calib/deep/gain_1": "1", "elsewhere/gain": "1", "work/log": ""}))
    (tmp_path / "calib/link").symlink_to("../elsewhere")
    (tmp_path / "calib/loop").symlink_to(".")

    def named(*names, shards=2, planned_after=float("inf")):
        plan = SimpleNamespace(named_paths=names, directory=str(tmp_path), shards=shards)
        return named_files.NamedFiles(plan, ["work", "out.root"], planned_after)

    return named


@pytest.mark.parametrize(
    ("name", "changed", "stops_resuming", "stops_running"),
    [
        ("calib/deep/gain_1", "calib/deep/gain_1", True, True),
        ("summary.txt", "summary.txt", True, True),
        ("calib", "calib/deep/gain_1", True, True),
        ("calib", "elsewhere/gain", True, True),
        ("calib", "calib/new", True, False),
        ("calib/deep/gain_", "calib/deep/gain_1", True, False),
        ("calib/deep/gain_%d", "calib/deep/gain_2", True, False),
        ("calib/*/gain_1", "calib/deep/gain_1", True, False),
        (".", "elsewhere/gain", True, False),
        (".", "work/log", False, False),
        (".", "out.root", False, False),
        ("*", "elsewhere/gain", False, False),
        ("elsewhere", "calib/deep/gain_1", False, False),
    ],
)
def test_a_change_counts_if_a_parameter_leads_to_it(look, tmp_path, name, changed, stops_resuming, stops_running):
    before, alone = look(name), look(name, shards=1)
    (tmp_path / changed).write_text("22")
    assert (look(name).states != before.states) == stops_resuming
    alone.require_unchanged()
    if stops_running:
        with pytest.raises(SeptumError, match=f"{changed}' has changed"):
            before.require_unchanged()
    else:
        before.require_unchanged()


def test_a_file_that_the_configuration_writes_is_judged_by_its_contents(look, tmp_path):
    def written(text, age):
        (tmp_path / "mask.json").write_text(text)
        os.utime("mask.json", (time.time() - age,) * 2)
        return look("mask.json", planned_after=time.time() - 100)

    first = written("1", age=3)
    assert first.states == written("1", age=2).states != written("2", age=1).states
    first.require_unchanged()


def test_a_folder_that_is_too_large_to_check_is_never_trusted(look, monkeypatch):
    monkeypatch.setattr(named_files, "_MOST_ENTRIES", 2)
    assert look("calib").states != look("calib").states


def test_a_library_is_outdated_when_another_offers_its_plugin(tmp_path):
    entry = "package\tA/{0}\nlibrary\tplugin{0}.so\nplugin\tModule\t{1}\n"
    write_files(tmp_path, {"own/host/lib/pluginOld.so": "", "own/host/lib/plugins.index": entry.format("Old", "Gain")})

    def state_beside(plugin):
        write_files(tmp_path, {"area/host/lib/plugins.index": entry.format("New", plugin)})
        return libraries.states([str(tmp_path / "area"), str(tmp_path / "own")])["host/lib/pluginOld.so"]

    assert state_beside("Noise") == state_beside("Pedestal") != state_beside("Gain")
