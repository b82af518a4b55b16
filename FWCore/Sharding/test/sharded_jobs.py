"""Shared by the tests of shards."""

import importlib.util
import shutil
from pathlib import Path

import pytest

from septum.workspace import IS_BUNDLE

CONFIG = Path(__file__).with_name("drawing_cfg.py")

needs_root = pytest.mark.skipif(
    IS_BUNDLE or not shutil.which("septumMergeRoot") or not importlib.util.find_spec("uproot"),
    reason="needs ROOT and uproot",
)


def lines_of(kind, *outputs):
    """What ShardDrawer has printed of each "event", "lumi" or "run"."""
    return [line.partition(" ")[2] for text in outputs for line in text.splitlines() if line.startswith(f"{kind} ")]


def histograms_in(path):
    """All that ShardBooker writes, as plain values."""
    import uproot

    with uproot.open(open(path, "rb")) as file:
        found = {
            name: (each.values(flow=True).tolist(), each.member("fEntries"))
            for name, each in file.items(filter_classname="TH1D", cycle=False)
        }
        return found | {"tree": file["booker/tree"]["number"].array(library="np").tolist()}


def events_in(path):
    """Each table of an event file, as plain values."""
    if str(path).endswith(".parquet"):
        import pyarrow.parquet

        return {"Events": pyarrow.parquet.ParquetFile(path).read().to_pylist()}
    import uproot

    with uproot.open(open(path, "rb")) as file:
        return {name: file[name].arrays().tolist() for name in ("Events", "LuminosityBlocks", "Runs")}
