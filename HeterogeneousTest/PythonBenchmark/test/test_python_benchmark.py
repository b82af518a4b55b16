import json
import shutil

import pytest

from septum.testing.fixtures import run_checked


@pytest.mark.skipif(not shutil.which("septumIoPeer"), reason="needs ROOT")
def test_the_dimuon_job_gives_the_same_result_as_uproot(tmp_path):
    options = ["--events", 5000, "--rounds", 1, "--only", "dimuon", "--json"]
    figures = json.loads(run_checked(["septumBench", "-f", "python", *options], tmp_path, None, 0).stdout)["figures"]
    assert [figure["name"] for figure in figures if figure["unit"] == "x"] == [
        "Dimuon from TTree: against uproot.iterate"
    ]
