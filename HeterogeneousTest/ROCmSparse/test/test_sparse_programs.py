import json
import os
import shlex

import pytest

from septum.testing.fixtures import run_checked
from septum.workspace import ROOT

CONFIG = ROOT / "config/sparse_cfg.py"


@pytest.fixture
def run(tmp_path):
    return lambda command, expect=0: run_checked(shlex.split(command), tmp_path, None, expect)


@pytest.mark.parametrize("shape", ["rows=90 columns=300 entries=3000 skew=1", "rows=0 entries=0"])
def test_the_job_verifies_every_function_in_every_layer(cmsrun, shape):
    assert "verified the matrices of 3 events on " in cmsrun(CONFIG, "threads=2", *shape.split()).stdout


@pytest.mark.parametrize(("option", "reason"), [("rows=-1", "cannot be negative"), ("columns=0", "no entries")])
def test_the_job_refuses_an_impossible_matrix(cmsrun, option, reason):
    job = cmsrun(CONFIG, option, expect=None)
    assert job.returncode != 0 and reason in job.stderr and "Begin processing" not in job.stderr


def test_the_csrmv_example_checks_its_result(run):
    output = run("example-csrmv 100").stdout
    assert "10000 x 10000, 49600 entries" in output and "agrees with the host" in output


@pytest.mark.parametrize("arguments", ["", "0", "ten", "99999999999", "10 0", "1 2 3"])
def test_the_csrmv_example_refuses_bad_arguments(run, arguments):
    assert "Usage: example-csrmv" in run(f"example-csrmv {arguments}", expect=2).stderr


@pytest.mark.parametrize(
    ("arguments", "size", "bytes_and_operations"),
    [
        ("csrsort -r s -m 100 -n 1000", "100 x 1000, 2000 entries", [404 + 2 * 16000]),
        ("ellmv --laplacian-dim 10 -r s --alpha 1.3", "100 x 100, 460 entries", [2000 + 1840 + 800, 1020]),
        ("csrmv -r d -m 9 -n 7 -z 30 --skew 1 --beta 2 --algorithm blocks", "9 x 7, 30", [40 + 360 + 200, 87]),
        ("coo2csr -m 0 --layer opaque", "0 x 1, 0 entries", [4]),
        ("add_vectors -r d -n 1000", "1000", [24000, 1000]),
    ],
)
def test_a_benchmark_reports_its_size_and_rates(run, arguments, size, bytes_and_operations):
    result = json.loads(run(f"septumBench -i 2 --json -f {arguments}").stdout)
    device, described = result["description"].values()
    microseconds, *rates = (figure["value"] for figure in result["figures"])
    assert "back end" in device and described.startswith(size)
    assert [rate * microseconds * 1e3 for rate in rates] == pytest.approx(bytes_and_operations)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("csrmv -m -5", "-m takes a whole number from 0"),
        ("csrmv -r c", "-r takes one of s, d"),
        ("csrmv -n 0 -z 5", "cannot have 5 entries"),
        ("csrmv --laplacian-dim 5 -m 5", "fixes the matrix"),
        ("csrsort --layer opaque --algorithm rows", "leave out --algorithm"),
        ("csrsort --algorithm block", "Did you mean 'blocks'?"),
        ("ellmv -m 100000 -z 5 --width 2000000000", "GB of memory"),
        ("ellmv --laplacian-dim 5 --width 3", "--width is 3, but the longest row has 5"),
        ("csrmv --alpha 1e38", "the result overflows"),
        ("ellmv -r d --beta 1e308", "the result overflows"),
        ("add_vectors -n 1e15", "GB of memory"),
    ],
)
def test_a_benchmark_refuses_bad_options(run, arguments, reason):
    assert reason in run(f"septumBench -f {arguments}", expect=1).stderr


def test_without_cusparse_the_comparison_says_what_it_needs(run):
    need = "cuSPARSE" if os.environ.get("SEPTUM_BACKEND") == "cuda" else "an NVIDIA GPU"
    (figure,) = json.loads(run("septumBench -f csrmv_cusparse --library ./absent.so --json").stdout)["figures"]
    assert figure["value"] is None and figure["note"].startswith(f"needs {need}")
