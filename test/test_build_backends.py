"""The choice of a back end. Files stand in for the drivers, and scripts for the probes."""

import pytest

from septum import backends
from septum.build import settings
from septum.build.settings import Settings
from septum.known_backends import GPUS
from septum.testing.fixtures import write_files
from septum.workspace import Workspace

WORKS = "echo first; echo second"
FAILS = "echo 'built for sm_80' >&2; exit 3"


@pytest.fixture
def machine(tmp_path, monkeypatch):
    monkeypatch.delenv("SEPTUM_ACCELERATOR", raising=False)
    monkeypatch.delenv("SEPTUM_CPU_CHECK", raising=False)
    monkeypatch.setenv("SEPTUM_BUILD_PATH", f"{tmp_path}/area:{tmp_path}")
    for name, gpu in GPUS.items():
        monkeypatch.setattr(gpu, "driver_files", (f"{tmp_path}/{name}.driver",))

    def install(**probes):
        for name, probe in probes.items():
            built = {f"{name}/bin/rocmIsEnabled": f"#!/bin/sh\n{probe}"} if probe else {}
            write_files(tmp_path, {f"{name}.driver": ""} | built)

    return install


def test_without_a_driver_the_cpu_is_used_and_a_gpu_cannot_be_demanded(machine):
    choice = backends.choose(["*"])
    assert (choice.name, choice.label, len(choice.devices), choice.warnings) == ("cpu", "cpu", 1, [])
    with pytest.raises(backends.UnavailableAccelerator, match="gpu-amd: this machine has no such GPU"):
        backends.choose(["gpu-*"])


@pytest.mark.parametrize(
    ("patterns", "name"),
    [(["*"], "rocm"), (["cpu", "gpu-*"], "rocm"), (["cpu", "gpu-nvidia"], "cuda"), (["cpu"], "cpu")],
)
def test_the_first_allowed_of_amd_nvidia_and_cpu_is_taken(machine, patterns, name):
    machine(rocm=WORKS, cuda=WORKS)
    assert backends.choose(patterns).name == name


def test_the_command_line_overrides_the_configuration(machine, monkeypatch):
    machine(rocm=WORKS, cuda=WORKS)
    monkeypatch.setenv("SEPTUM_ACCELERATOR", "gpu-nvidia")
    choice = backends.choose(["cpu"])
    assert (choice.name, choice.devices) == ("cuda", ["first", "second"])


def test_passing_over_a_gpu_is_a_warning_with_the_cause(machine):
    machine(rocm=None, cuda=FAILS)
    choice = backends.choose(["*"])
    assert choice.name == "cpu"
    assert " build --backends cpu,rocm" in choice.warnings[0] and "built for sm_80" in choice.warnings[1]
    with pytest.raises(backends.UnavailableAccelerator, match="built for sm_80"):
        backends.choose(["gpu-nvidia"])


def test_the_checking_mode_never_runs_on_a_gpu(machine, monkeypatch):
    machine(rocm=WORKS, cuda=WORKS)
    monkeypatch.setenv("SEPTUM_CPU_CHECK", "0")
    assert backends.choose(["*"]).name == "rocm"
    monkeypatch.setenv("SEPTUM_CPU_CHECK", "1")
    choice = backends.choose(["*"])
    assert choice.name == "cpu"
    assert len(choice.warnings) == 2 and all("only the CPU has the checking mode" in each for each in choice.warnings)
    with pytest.raises(backends.UnavailableAccelerator, match="gpu-nvidia: SEPTUM_CPU_CHECK is 1"):
        backends.choose(["gpu-*"])
    monkeypatch.setenv("SEPTUM_ACCELERATOR", "gpu-amd")
    with pytest.raises(backends.UnavailableAccelerator, match="gpu-amd: SEPTUM_CPU_CHECK is 1"):
        backends.choose(["*"])


def test_the_default_needs_a_compiler_and_a_driver_and_choices_are_remembered(machine, tmp_path, monkeypatch):
    def remembered(chosen):
        write_files(tmp_path, {"build/settings.json": chosen.to_json()})
        return Settings.load(Workspace(tmp_path))

    machine(rocm=None, cuda=None)
    monkeypatch.setattr(settings, "has_compiler", lambda backend: backend == "cuda")
    found = remembered(Settings.load(Workspace(tmp_path)))
    (tmp_path / "cuda.driver").unlink()
    assert found.backends() == ["cpu", "cuda"]

    chosen = remembered(found.changed({"backends": ["rocm", "cpu"], "architectures": ["sm_90", "gfx90a"]}))
    assert (chosen.backends(), chosen.architectures("rocm")) == (["cpu", "rocm"], ["gfx90a"])
    assert chosen.changed({"backends": []}).backends() == ["cpu"]
