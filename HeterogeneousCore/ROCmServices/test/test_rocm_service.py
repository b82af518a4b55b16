import os
import re

import pytest

from HeterogeneousCore.Common.PlatformStatus import PlatformStatus
from septum.testing.fixtures import run_checked

BACKEND = os.environ.get("SEPTUM_BACKEND", "cpu")
JOB = """
process = cms.Process("Test")
process.source = cms.Source("EmptySource")
process.maxEvents.input = 1
process.load("HeterogeneousCore.ROCmCore.ProcessAcceleratorROCm_cfi")
"""
WITH_OWN_SERVICE = JOB + 'process.load("HeterogeneousCore.ROCmServices.ROCmService_cfi")\n'


def test_the_accelerator_adds_a_service_that_describes_the_back_end(cmsrun):
    log = cmsrun(JOB).stderr
    assert re.search(rf"{BACKEND} back end, runtime version \d+, driver version \d+\ndevice 0: .* MiB", log)
    assert "free memory" not in log


def test_a_users_own_service_is_kept_and_sets_limits(cmsrun):
    settings = "process.ROCmService.verbose = True\nprocess.ROCmService.limits.hipLimitStackSize = 65536\n"
    assert "hipLimitStackSize: 65536 bytes" in cmsrun(WITH_OWN_SERVICE + settings).stderr


def test_a_negative_limit_is_refused(cmsrun):
    result = cmsrun(WITH_OWN_SERVICE + "process.ROCmService.limits.hipLimitMallocHeapSize = -2\n", expect=8009)
    assert "limits.hipLimitMallocHeapSize to -2" in result.stderr


def test_the_tools_list_the_same_devices(tmp_path):
    assert run_checked(["rocmIsEnabled"], tmp_path, None, PlatformStatus.Success).stdout == ""
    described = run_checked(["rocmIsEnabled", "--describe"], tmp_path, None, 0).stdout.splitlines()
    table = [
        line.split(None, 2) for line in run_checked(["rocmComputeCapabilities"], tmp_path, None, 0).stdout.splitlines()
    ]
    assert described
    assert described == [f"{name} ({architecture})" for _, architecture, name in table]


@pytest.mark.parametrize("arguments", [["--descrbe"], ["--describe", "more"]])
def test_rocm_is_enabled_refuses_unknown_arguments(tmp_path, arguments):
    assert "usage:" in run_checked(["rocmIsEnabled", *arguments], tmp_path, None, 64).stderr
