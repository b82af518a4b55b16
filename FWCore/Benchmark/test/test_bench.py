import json
from pathlib import Path

import pytest

from septum.testing.fixtures import run_checked


@pytest.fixture
def bench(tmp_path):
    return lambda *arguments, expect=0: run_checked(["septumBench", *arguments], tmp_path, None, expect)


def test_help_lists_what_is_registered(bench):
    listed = [line.split()[0] for line in bench("-h").stdout.split("Benchmarks:\n")[1].splitlines()]
    assert {"framework", "sum"} <= set(listed)


def test_help_with_a_name_describes_that_benchmark_alone(bench):
    assert bench("-f", "sum", "-h").stdout.split("Benchmarks:\n")[1].count("\n") == 1


def test_rates_follow_from_the_median_time_and_the_work(bench):
    figures = json.loads(bench("-f", "sum", "-n", "1000", "-i=3", "--json").stdout)["figures"]
    values = {figure["unit"]: figure["value"] for figure in figures}
    assert values["GB/s"] == pytest.approx(8 / values["us"])
    assert values["GFLOP/s"] == pytest.approx(1 / values["us"])


def test_the_table_has_a_line_for_each_figure(bench):
    lines = bench("-f", "sum", "-n", "10").stdout.splitlines()
    assert [line.split()[-1] for line in lines] == ["Target", "us", "GB/s", "GFLOP/s"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-f", "sum", "-n", "10", "--expect", "11"], "'sum' gave a wrong result"),
        (["-f", "framwork"], "Did you mean 'framework'?"),
        (["-f", "absent"], "There is no benchmark 'absent'; septum bench -h lists them"),
        (["-f", "sum", "--expcet", "1"], "Did you mean '--expect'?"),
        (["-f", "sum", "-n", "many"], "-n takes a number, not 'many'"),
        (["-f", "sum", "-i", "0"], "-i takes a whole number from 1"),
        (["-f", "sum", "-n", "2.5"], "-n takes a whole number from 0 to 100000000, not '2.5'"),
        (["-f", "sum", "-n", "1e300"], "-n takes a whole number"),
        (["-f", "sum", "--warm-up", "-1"], "--warm-up takes a whole number from 0"),
        (["-f", "sum", "-n"], "n' is missing"),
        (["sum"], "'sum' is not an option"),
        (["-n", "1"], "Name a benchmark with -f"),
        (["-f", "framework", "--only", "speed"], "not 'speed'"),
    ],
)
def test_a_wrong_result_or_option_is_an_error(bench, arguments, message):
    assert message in bench(*arguments, expect=1).stderr


def test_results_that_cannot_be_written_are_an_error(tmp_path):
    result = run_checked(["sh", "-c", "septumBench -f sum -n 10 --json >/dev/full"], tmp_path, None, 1)
    assert "could not be written" in result.stderr


@pytest.mark.parametrize("shape", ["path", "task", "heap", "filtered"])
def test_the_framework_benchmarks_jobs_add_up(cmsrun, shape):
    job = cmsrun(Path(__file__).with_name("chain_cfg.py"), f"shape={shape}", "events=200", "chains=2", "threads=2")
    assert job.stdout.count("loop seconds:") == 2
