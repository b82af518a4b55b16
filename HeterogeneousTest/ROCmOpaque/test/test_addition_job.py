import os

import pytest

from septum.workspace import ROOT

ADDITION = ROOT / "config/addition_cfg.py"
MODULES = [f"ROCmTest{layer}AdditionModule" for layer in ("Device", "Kernel", "Wrapper", "Opaque")]


def test_the_job_ends_with_what_each_plugin_verified_and_where(cmsrun):
    lines = cmsrun(ADDITION, "events=5", "size=33", "threads=2").stdout.splitlines()
    assert sorted(lines[:-4]) == sorted(f"{name}: event {n} passed" for name in MODULES for n in range(1, 6))
    assert sorted(line.partition(" on ")[0] for line in lines[-4:]) == sorted(
        f"{name}: verified 165 sums in 5 events" for name in MODULES
    )
    assert all(line.endswith(f"{os.environ.get('SEPTUM_BACKEND', 'cpu')} back end)") for line in lines[-4:])


def test_a_job_without_events_claims_nothing(cmsrun):
    assert cmsrun(ADDITION, "events=0").stdout.count("nothing was verified") == 4


@pytest.mark.parametrize("option", ["events=-1", "size=-1", "threads=-2", "layers=Kernal", "accelerator=gpu"])
def test_a_bad_option_is_refused_by_name(cmsrun, option):
    assert option.partition("=")[2] in cmsrun(ADDITION, option, expect=7002).stderr


@pytest.mark.parametrize(
    "service, reason",
    [
        ("", "not configured"),
        ("process.add_(cms.Service('ROCmService', enabled=cms.untracked.bool(False)))", "disabled"),
    ],
)
def test_without_the_service_a_plugin_says_that_it_skips(cmsrun, service, reason):
    result = cmsrun(f"""
        process = cms.Process("Test")
        process.source = cms.Source("EmptySource")
        process.maxEvents.input = 1
        process.load("HeterogeneousTest.ROCmOpaque.roCmTestOpaqueAdditionModule_cfi")
        assert process.roCmTestOpaqueAdditionModule.size == 1048576
        process.path = cms.Path(process.roCmTestOpaqueAdditionModule)
        {service}
    """)
    assert result.stdout.splitlines() == [
        f"{MODULES[-1]}: event 1 skipped, as ROCmService is {reason}",
        f"{MODULES[-1]}: nothing was verified",
    ]
