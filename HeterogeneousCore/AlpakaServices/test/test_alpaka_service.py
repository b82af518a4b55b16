"""The service of each back end."""

import importlib

import pytest

JOB = """
process = cms.Process("TEST")
process.source = cms.Source("EmptySource")
process.maxEvents.input = 1
process.load("FWCore.MessageService.MessageLogger_cfi")
process.MessageLogger.cerr.AlpakaService = cms.untracked.PSet(limit=cms.untracked.int32(-1))
process.load("HeterogeneousCore.AlpakaServices.AlpakaServiceSerialSync_cfi")
process.AlpakaServiceSerialSync.{} = {}
"""


def test_the_service_lists_its_devices_unless_it_is_disabled(cmsrun):
    assert "warps of 1" in cmsrun(JOB.format("verbose", True)).stderr
    assert "AlpakaServiceSerialSync is disabled" in cmsrun(JOB.format("enabled", False)).stderr


@pytest.mark.parametrize("suffix", ["SerialSync", "CudaAsync", "ROCmAsync"])
def test_each_back_end_has_a_cfi_whether_it_is_built_or_not(suffix):
    name = f"AlpakaService{suffix}"
    service = getattr(importlib.import_module(f"HeterogeneousCore.AlpakaServices.{name}_cfi"), name)
    assert (service.type_(), service.enabled.value(), service.verbose.value()) == (name, True, False)
