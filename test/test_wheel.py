"""The wheel that pip builds of this checkout, installed in a virtual environment, with no network."""

import json
import os
import re
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from septum.testing.fixtures import write_files
from septum.wheel import backend
from septum.workspace import BUILD, IS_BUNDLE, ROOT

pytest.importorskip("pip")
pytestmark = pytest.mark.skipif(IS_BUNDLE, reason="a bundle cannot build")

SCRIPT = """
import FWCore.ParameterSet.Config as cms

import septum

process = cms.Process("TEST")
process.source = cms.Source("EmptySource")
process.maxEvents.input = 2
print(septum.__file__, bool(septum.run(process)))
"""


class Installation:
    def __init__(self, folder):
        self.prefix = folder / "thé venv"
        self.root = self.prefix / f"lib/python3.{sys.version_info.minor}/site-packages/septum/_root"
        kept = {name: os.environ[name] for name in ("HOME", "CUDA_PATH", "ROCM_PATH") if name in os.environ}
        self.variables = kept | {"PATH": f"{self.prefix}/bin:/usr/bin:/bin", "SEPTUM_ACCELERATOR": "cpu"}
        venv.create(self.prefix, system_site_packages=True, symlinks=True)
        pip = ["python", "-m", "pip", "--disable-pip-version-check", "--no-cache-dir"]
        self.run(folder, *pip, "wheel", "--no-index", ROOT)
        (self.wheel,) = folder.glob("*.whl")
        self.run(folder, *pip, "install", "--no-index", self.wheel)

    def run(self, folder, *command, status=0):
        result = subprocess.run(command, cwd=folder, env=self.variables, capture_output=True, text=True, timeout=400)
        assert result.returncode == status, result.stdout + result.stderr
        return result.stdout + result.stderr


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return Installation(tmp_path_factory.mktemp("wheel"))


def test_it_holds_every_program_and_job_and_nothing_that_leads_to_the_checkout(installed):
    programs = {path.name for variant in ("host", "cpu") for path in (ROOT / BUILD / variant / "bin").iterdir()}
    assert {"septum", "cmsRun", "edmPluginDump", *programs} - set(os.listdir(installed.prefix / "bin")) == {
        "septumJoinEvents",
        "septumTallyEvents",
        *programs & {"septumMergeRoot"},
    }
    assert "usage:" in installed.run(installed.prefix, "septum", "exec", "septumJoinEvents", "--help")
    assert {job.name for job in (ROOT / "config").glob("*.py")} <= set(os.listdir(installed.root / "config"))
    with zipfile.ZipFile(installed.wheel) as archive:
        assert [name for name in archive.namelist() if f"{ROOT}/".encode() in archive.read(name)] == []
        assert [name for name in archive.namelist() if re.search(r"/obj/|/test_\w+\.py$", name)] == []


def test_the_commands_work_from_any_folder_and_write_nothing_into_it(installed, tmp_path):
    before = {path: path.stat().st_mtime_ns for path in installed.root.rglob("*")}
    assert "cpu back end" in installed.run(tmp_path, "septum", "run", "config/addition_cfg.py", "size=8")
    assert "cpu back end" in installed.run(tmp_path, "cmsRun", "config/addition_cfg.py", "size=8")
    assert "EmptySource" in installed.run(tmp_path, "edmPluginDump")
    assert "Jobs use cpu" in installed.run(tmp_path, installed.root / "septum", "devices")
    assert "are fixed" in installed.run(tmp_path, "septum", "build", "--backends", "cpu", status=1)
    assert "run from a checkout" in installed.run(tmp_path, "septum", "test", status=1)
    assert before == {path: path.stat().st_mtime_ns for path in installed.root.rglob("*")}


def test_a_plain_script_runs_a_job(installed, tmp_path):
    write_files(tmp_path, {"script.py": SCRIPT})
    assert f"{installed.root}/python/septum/__init__.py True" in installed.run(tmp_path, "python", "script.py")


def test_an_area_builds_for_every_installed_back_end(installed, tmp_path):
    installed.run(tmp_path, "septum", "new", "library", "Demo/Lib", "--batched")
    uses_installed_device_code = '<use name="HeterogeneousTest/ROCmKernel"/>\n'
    with (tmp_path / "Demo/Lib/BuildFile.xml").open("a") as file:
        file.write(uses_installed_device_code)
    installed.run(tmp_path, "septum", "build")
    backends = json.loads((installed.root / "build/settings.json").read_text())["chosen"]["backends"]
    assert {path.parts[-3] for path in tmp_path.glob("build/*/lib/pluginDemoLibPlugins.so")} == set(backends)
    assert "1 passed, 0 failed" in installed.run(tmp_path / "Demo", "septum", "test")


def test_libraries_are_first_looked_for_in_the_environment_that_holds_it(installed, tmp_path):
    def cxx_library():
        listing = installed.run(tmp_path, "ldd", installed.root / "build/host/bin/cmsRun")
        return Path(os.path.normpath(listing.partition("libstdc++.so.6 => ")[2].partition(" (0x")[0]))

    link = installed.prefix / "lib/libstdc++.so.6"
    link.symlink_to(cxx_library())
    try:
        assert cxx_library() == link
    finally:
        link.unlink()


def test_another_environment_is_checked_and_put_on_the_library_path(installed, tmp_path):
    marker = installed.root / "wheel.json"
    original = marker.read_text()
    try:
        assert "LD_LIBRARY_PATH" not in installed.run(tmp_path, "septum", "env")
        marker.write_text(json.dumps({"prefix": "/gone", "libraries": []}))
        assert "LD_LIBRARY_PATH" in installed.run(tmp_path, "septum", "env")
        marker.write_text(json.dumps({"prefix": "/gone", "libraries": ["lib/libboost_context.so.0.1"]}))
        assert "built against libboost_context.so.0.1" in installed.run(tmp_path, "cmsRun", "job.py", status=1)
    finally:
        marker.write_text(original)


def test_an_unknown_setting_is_refused(tmp_path):
    with pytest.raises(SystemExit, match="did you mean 'backends'"):
        backend.build_wheel(str(tmp_path), {"backend": "cpu"})
