"""The test programs of the example packages, with the warps of 64 that many AMD GPUs have."""

import os

import pytest

from septum.testing import catalogue
from septum.testing.fixtures import run_checked
from septum.workspace import Workspace

pytestmark = pytest.mark.skipif(os.environ.get("SEPTUM_BACKEND", "cpu") != "cpu", reason="tests the cpu back end")


def test_they_pass_with_warps_of_64(tmp_path):
    tests = [test for test in catalogue.load(Workspace.open(None)) if test.name.startswith("HeterogeneousTest/")]
    programs = [test.name.split("/")[-1] for test in tests if test.kind == "program" and "cpu" in test.variants]
    assert len(programs) >= 4
    for program in programs:
        run_checked([program], tmp_path, {"SEPTUM_CPU_WARP_SIZE": "64"}, 0)
