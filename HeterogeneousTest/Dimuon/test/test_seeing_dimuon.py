"""The graph, timeline, report and plot of a job with a batched device module."""

import importlib.util
import json
import re
from xml.etree import ElementTree

import pytest

from septum.testing.fixtures import run_checked
from septum.workspace import IS_BUNDLE, ROOT

CONFIG = ROOT / "config/dimuon_cfg.py"


def test_the_graph_marks_the_device_module_and_its_copies(tmp_path):
    text = run_checked([ROOT / "septum", "--no-build", "graph", CONFIG, "batchSize=64"], tmp_path, None, 0).stdout
    producer = re.search(r'(\w+) \[.*"dimuonProducer\\nDimuonProducer\\non the device, batches of 64"', text)[1]
    assert re.search(rf"-> {producer} .*copy to device", text) and text.count("copy to host") == 1
    assert "not in this job" not in text


def test_the_timeline_has_every_batch_on_a_stream(cmsrun, tmp_path):
    cmsrun(CONFIG, "maxEvents=500", "batchSize=64", "threads=4", options=["--trace", "t.json", "--report", "r.json"])
    events = json.loads((tmp_path / "t.json").read_bytes())["traceEvents"]
    batches = [event["args"]["events"] for event in events if event.get("cat") == "batch"]
    kernels = [event for event in events if event["name"] == "dimuonProducer: kernels"]
    assert sum(batches) == 500 and sorted(span["args"]["events"] for span in kernels) == sorted(batches)
    rows = {(event["pid"], event["tid"]): event["args"]["name"] for event in events if event["name"] == "thread_name"}
    assert all(rows[span["pid"], span["tid"]].startswith("stream ") for span in kernels)
    producer = json.loads((tmp_path / "r.json").read_bytes())["modules"]["dimuonProducer"]
    assert producer["on_device"] and producer["batches"] == len(batches) and producer["device_seconds"] > 0


@pytest.mark.skipif(IS_BUNDLE, reason="a bundle has no ROOT")
@pytest.mark.skipif(not all(map(importlib.util.find_spec, ("uproot", "matplotlib"))), reason="needs uproot, Matplotlib")
def test_the_plot_marks_the_peaks_and_keeps_its_title_as_text(cmsrun, tmp_path):
    job = cmsrun(CONFIG, "maxEvents=300", "outputFile=mass.root", options=["--report", "r.json"])
    assert json.loads((tmp_path / "r.json").read_bytes())["files"]["written"] == ["mass.root"]
    (tmp_path / "matplotlibrc").write_text("svg.fonttype: none")
    run_checked(["plot_dimuon.py", "mass.root", "-o", "é.svg", "--title", r"$\oops$ <b>"], tmp_path, None, 0)
    texts = {element.text for element in ElementTree.parse(tmp_path / "é.svg").findall(".//{*}text")}
    pairs = re.search(r"(\d+) pairs", job.stdout)[1]
    assert {"J/ψ", "Z", rf"$\oops$ <b>: {pairs} pairs below 300 GeV"} <= texts
