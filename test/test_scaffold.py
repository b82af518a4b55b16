"""`septum new`. The tutorial's test builds the device modules, and the wheel's a device library."""

import os
import re
import shlex
import shutil

import pytest

from septum.errors import SeptumError
from septum.scaffold import KINDS, write_package
from septum.testing.fixtures import run_checked, write_files
from septum.workspace import ROOT, Workspace


def new(area, kind="producer", package="Demo/Pkg", device=False, batched=False):
    return write_package(Workspace.open(str(area), may_be_new=True), kind, package, device, batched)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("device, batched", [(False, False), (True, False), (False, True), (True, True)])
def test_every_kind_has_its_parts(tmp_path, kind, device, batched):
    files = {
        str(file.relative_to(tmp_path / "Demo/Pkg")): file for file in new(tmp_path, kind, "Demo/Pkg", device, batched)
    }
    assert {"plugins/BuildFile.xml", "plugins/DemoPkg.cc", "test/run_cfg.py", "test/test_DemoPkg.py"} <= files.keys()
    assert any(name.endswith(".hip.cc") for name in files) == (device or batched)
    assert ("interface/DemoPkgAlgo.h" in files) == ("BuildFile.xml" in files) == (kind == "library")
    assert ("device::Batched" in files["plugins/DemoPkg.cc"].read_text()) == batched
    assert not any(re.search(r"^%|\$", file.read_text(), re.MULTILINE) for file in files.values())
    assert os.listdir(tmp_path / "Demo") == ["Pkg"]


def test_the_host_kinds_build_and_pass_as_written(launcher, tmp_path):
    area = tmp_path / "thé area"
    assert " --area 'thé area' run 'thé area/Demo/A/test/run_cfg.py'" in (
        launcher("--area", area, "new", "analyzer", "Demo/A").stderr
    )
    launcher("new", "filter", "Demo/F", "--area", area)
    launcher("new", "library", "Demo/L", "--area", area)  # it holds the producer
    result = launcher("--area", area, "test")
    assert result.stdout.endswith("3 passed, 0 failed\n") and "warning" not in result.stderr


def test_the_python_kinds_pass_as_written(launcher, tmp_path):
    pytest.importorskip("awkward")
    assert "--python goes with" in launcher("new", "library", "Demo/L", "--python", expect=1).stderr
    for kind in ("analyzer", "filter", "producer"):
        launcher("--area", tmp_path, "new", kind, f"Demo/{kind.title()}", "--python")
    assert {file.suffix for file in tmp_path.glob("Demo/**/*.*")} == {".py"}
    assert launcher("--area", tmp_path, "test").stdout.endswith("3 passed, 0 failed\n")


def test_the_portable_producer_builds_and_passes_as_written(launcher, tmp_path):
    assert "--alpaka goes with" in launcher("new", "filter", "Demo/P", "--alpaka", expect=1).stderr
    launcher("--area", tmp_path, "new", "producer", "Demo/P", "--alpaka")
    assert not any("septum" in file.read_text().lower() for file in tmp_path.glob("Demo/P/**/*.*"))
    assert "pass  Demo/P/test/testDemoPSerialSync" in launcher("--area", tmp_path, "test").stdout
    job = launcher("--area", tmp_path, "run", tmp_path / "Demo/P/test/run_cfg.py")
    assert "event 3: 0 2 4" in job.stderr.splitlines()


@pytest.mark.parametrize("is_on_path", [False, True])
def test_the_suggested_command_can_be_typed_where_the_user_is(launcher, is_on_path):
    variables = {"PATH": f"{ROOT}:/usr/bin:/bin" if is_on_path else "/usr/bin:/bin"}
    suggestion = launcher("new", "filter", "Demo/F", env=variables).stderr.splitlines()[-1]
    assert shlex.split(suggestion) == ["septum" if is_on_path else str(ROOT / "septum"), "test", "Demo/F"]


def test_nothing_is_overwritten(tmp_path):
    write_files(tmp_path, {"Demo/Pkg/notes.txt": "mine", "Demo/File": "mine"})
    for package in ("Demo/Pkg", "Demo/File"):
        with pytest.raises(SeptumError, match="exists already"):
            new(tmp_path, package=package)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["Demo", "File", "Pkg", "notes.txt"]


@pytest.mark.parametrize(
    "name", ["Pkg", "demo/Pkg", "A/B/C", "../Pkg", "/A/B", "A/My_Pkg", "A/Pé", "A/B\n", "A/" + "B" * 51]
)
def test_a_name_that_cannot_name_a_class_is_refused(tmp_path, name):
    with pytest.raises(SeptumError, match="cannot name a package"):
        new(tmp_path / "area", package=name)
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize("name", ["FWCore/Framework", "Empty/Source", "DemoP/Kg"])
def test_a_name_that_is_in_use_is_refused(tmp_path, name):
    new(tmp_path, package="Demo/PKg")
    with pytest.raises(SeptumError, match="choose another"):
        new(tmp_path, package=name)


@pytest.mark.parametrize(
    ("name", "device", "cause"),
    [
        ("E/OF", False, "meaning in C"),
        ("Hip/Malloc", True, "meaning in C"),
        ("Max/Events", False, "process.maxEvents"),
        ("Demo/None", False, "keyword"),
        ("SCons/Tools", False, "Python has a module"),
    ],
)
def test_a_name_that_a_language_has_taken_is_refused(tmp_path, name, device, cause):
    with pytest.raises(SeptumError, match=cause):
        new(tmp_path / "area", package=name, device=device)
    assert os.listdir(tmp_path) == []


def test_a_name_that_is_taken_only_in_another_namespace_is_accepted(tmp_path):
    assert tmp_path / "Input/Tag/plugins/InputTag.cc" in new(tmp_path, package="Input/Tag", device=True)


def test_the_name_of_a_plugin_that_is_not_yet_built_is_refused(tmp_path):
    write_files(tmp_path, {"Own/Pkg/plugins/Modules.cc": "DEFINE_FWK_MODULE(JetFinder);"})
    with pytest.raises(SeptumError, match="taken by a plugin"):
        new(tmp_path, package="Jet/Finder")


@pytest.mark.skipif(shutil.which("clangd") is None, reason="clangd is not installed")
def test_clangd_reads_both_parts_and_finds_mistakes(launcher, tmp_path):
    launcher("new", "producer", "Demo/Pkg", "--batched")
    kernel = tmp_path / "Demo/Pkg/plugins/DemoPkgAlgo.hip.cc"
    mistakes = """
        __global__ void k(int* p) { atomicAdd(p, threadIdx.x); *p = threadIdx.w; }
        void f(int* p) { k<<<1, 2>>>(p); k<<<1, 2>>>(); }
    """
    kernel.write_text(kernel.read_text() + mistakes)
    write_files(tmp_path, {"Demo/Empty/python/nothing.py": ""})
    launcher("build", "Demo/Empty")  # writes the commands, and compiles nothing

    def errors(file):
        log = run_checked(["clangd", f"--check={file}", "--check-lines=1"], tmp_path, None, None).stderr
        assert "Loaded compilation database" in log and "All checks completed" in log
        return re.findall(r"^E\[.*?\] \[(\w+)\]", log, re.MULTILINE)

    assert errors(kernel.with_name("DemoPkg.cc")) == []
    assert errors(kernel) == ["no_member", "typecheck_call_too_few_args_one"]
