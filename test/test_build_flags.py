"""The flags that the build's options give the compilers."""

import pytest

from septum import bundle_writer
from septum.build.plan import Plan
from septum.build.project import Project
from septum.build.settings import Settings, has_compiler
from septum.testing.fixtures import write_files
from septum.workspace import IS_BUNDLE, Workspace

pytestmark = pytest.mark.skipif(IS_BUNDLE, reason="a bundle cannot build")
needs_nvcc = pytest.mark.skipif(not has_compiler("cuda"), reason="needs nvcc")

AREA = {
    "A/B/BuildFile.xml": '<use name="rocm"/><flags CXXFLAGS="-O1"/>',
    "A/B/src/host.cc": "",
    "A/B/src/kernel.hip.cc": "",
}


@pytest.fixture
def area(tmp_path):
    return Workspace.open(str(write_files(tmp_path / "area", AREA)))


def flags(area, chosen, source, prefix):
    """Those of the command that makes the object."""
    steps = Plan(Project(area), chosen).steps
    commands = next(step.commands for target, step in steps.items() if target.endswith(f"/{source}.o"))
    return [word for command in commands if "-c" in command for word in command if word.startswith(prefix)]


@pytest.mark.parametrize("source", ["host.cc", "kernel.hip.cc"])
def test_only_a_tuned_build_asks_for_more_than_any_x86_64(area, source):
    default = Settings({"backends": ["cpu"]}, [])
    write_files(area.top, {"build/settings.json": default.changed({"tune": ["native"]}).to_json()})
    remembered = Settings.load(area)
    assert flags(area, default, source, "-m") == []
    assert flags(area, remembered, source, "-m") == ["-march=native"]
    assert flags(area, remembered.changed({"tune": []}), source, "-m") == []


@needs_nvcc
def test_nvcc_gets_one_level_of_optimization_and_no_tuning(area):
    chosen = Settings({"backends": ["cuda"], "tune": ["native"]}, [])
    assert flags(area, chosen, "kernel.hip.cc", ("-O", "-m")) == ["-O1"]


@pytest.mark.parametrize("tune", [[], ["native"]])
def test_a_bundle_of_a_tuned_build_warns(area, tune, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(Settings, "load", lambda workspace: Settings({"backends": ["cpu"], "tune": tune}, []))
    monkeypatch.setattr(bundle_writer._Bundle, "fill", lambda bundle: bundle.top.mkdir())
    bundle_writer.write_bundle(area, str(tmp_path / "packed.tar.gz"))
    assert ("tuned for this processor" in capsys.readouterr().err) == bool(tune)
