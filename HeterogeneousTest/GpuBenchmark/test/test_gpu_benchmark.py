import json
import os
from pathlib import Path

import pytest

from septum.testing.fixtures import run_checked
from septum.workspace import IS_BUNDLE

JOB = Path(__file__).with_name("job_cfg.py")


def bench(folder, *arguments, expect=0):
    return run_checked(["septumBench", "-f", "gpu", *arguments], folder, None, expect)


def test_each_case_gives_right_results_and_on_a_gpu_has_its_target(tmp_path):
    figures = json.loads(bench(tmp_path, "--threads", "1", "--seconds", "0.002", "--json").stdout)["figures"]
    (compiling,) = (figure for figure in figures if figure["name"].startswith("Compiling"))
    assert IS_BUNDLE or compiling["value"] > 0
    figures.remove(compiling)
    is_cpu = os.environ["SEPTUM_BACKEND"] == "cpu"
    assert len(figures) == (28 if is_cpu else 31) and all(figure["value"] >= 0 for figure in figures)
    targets = [figure["atLeast"] or figure["atMost"] for figure in figures if figure["met"] is not None]
    assert targets == ([80] if is_cpu else [10, 60, 80, 90, 5, 80, 90, 10])


def test_a_wrong_result_ends_a_job(cmsrun):
    job = cmsrun(JOB, "floats=0", "maxSize=11", "batch=4", "seconds=0.1", expect=8002)
    assert "An event's result is wrong" in job.stderr


@pytest.mark.parametrize(("option", "value"), [("--only", "speed"), ("--threads", "4,x"), ("--seconds", "0")])
def test_a_wrong_option_is_refused(tmp_path, option, value):
    assert f"{option} takes" in bench(tmp_path, option, value, expect=1).stderr
