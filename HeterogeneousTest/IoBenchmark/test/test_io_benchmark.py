import json
import shutil

import pytest

from septum.testing.fixtures import run_checked

pytestmark = pytest.mark.skipif(not shutil.which("septumIoPeer"), reason="needs ROOT")


def test_the_jobs_give_the_same_results_as_rdataframe(tmp_path):
    options = ["--events", 5000, "--rounds", 1, "--threads", 2, "--only", "dimuon,skim", "--json"]
    figures = json.loads(run_checked(["septumBench", "-f", "io", *options], tmp_path, None, 0).stdout)["figures"]
    assert [figure["name"] for figure in figures if figure["unit"] == "x"] == [
        f"{case}, 2 threads: against RDataFrame"
        for case in ("Dimuon from RNTuple", "Dimuon from TTree", "Skim to RNTuple")
    ]


def test_an_unknown_part_is_refused(tmp_path):
    assert "not 'speed'" in run_checked(["septumBench", "-f", "io", "--only", "speed"], tmp_path, None, 1).stderr
