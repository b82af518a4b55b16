import json
import os

import pytest

from septum.testing.fixtures import run_checked

pytestmark = pytest.mark.skipif(os.environ.get("SEPTUM_BACKEND", "cpu") != "cpu", reason="tests the cpu back end")


def bench(folder, *arguments, expect=0):
    return run_checked(["septumBench", "-f", "cpu-kernels", *arguments], folder, None, expect)


def test_each_timed_kernel_gives_the_right_result_and_has_its_target(tmp_path):
    figures = json.loads(bench(tmp_path, "--only", "times", "-i", "1", "--json").stdout)["figures"]
    assert [figure["atMost"] for figure in figures if figure["atMost"]] == [1.3, 1.3, 3, 10, 2, 2, 1]
    assert all(figure["value"] > 0 for figure in figures)


def test_an_unknown_part_is_refused(tmp_path):
    assert "not 'speed'" in bench(tmp_path, "--only", "speed", expect=1).stderr
