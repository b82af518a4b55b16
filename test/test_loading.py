"""Device code across libraries, a user's area on top of ours, and the ways in which loading goes wrong."""

import itertools
import os
import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from septum.testing.fixtures import run_checked
from septum.workspace import BUILD, IS_BUNDLE, ROOT, Workspace

BACKEND = os.environ.get("SEPTUM_BACKEND", "cpu")
ADDITION = ROOT / "config/addition_cfg.py"
LAYERS = ["Device", "Kernel", "Wrapper", "Opaque"]
NO_GPU = {"HIP_VISIBLE_DEVICES": "-1", "CUDA_VISIBLE_DEVICES": "-1", "SEPTUM_ACCELERATOR": ""}
OTHER_CMS, STD_EXCEPTION, UNAVAILABLE_ACCELERATOR = 8001, 8002, 8035


class Area:
    def __init__(self, top):
        self.top = top
        self.lib = top / BUILD / BACKEND / "lib"

    def septum(self, *arguments, expect=0):
        return run_checked([ROOT / "septum", "--area", self.top, *arguments], self.top, None, expect)

    def run(self, *command, env=None, expect=0):
        """Without the launcher, so that nothing is rebuilt."""
        variables = Workspace.open(str(self.top)).variables(BACKEND)
        return run_checked(command, self.top, variables | (env or {}), expect)

    def job(self, *modules, failure="", events=1, threads=1, expect=0):
        return self.run("cmsRun", "-n", threads, "probes_cfg.py", events, failure, *modules, expect=expect)


def copy_sources(folder, copy):
    """Unoptimised to save time, and without debug information, whose paths would defeat ccache."""
    shutil.copytree(folder, copy)
    for build_file in copy.rglob("BuildFile.xml"):
        build_file.write_text(build_file.read_text() + '<flags CXXFLAGS="-O0 -g0"/>\n')
    return copy


@pytest.fixture(scope="module")
def area(tmp_path_factory):
    if IS_BUNDLE:
        pytest.skip("a bundle cannot compile")
    area = Area(tmp_path_factory.mktemp("loading") / "an aréa")
    copy_sources(Path(__file__).with_name("loading_area"), area.top)
    area.septum("build")
    return area


@pytest.fixture
def spare_area(area, tmp_path):
    """A built copy, to damage."""
    return Area(shutil.copytree(area.top, tmp_path / "copy", symlinks=True))


def probe_lines(count):
    return [f"probe: result 4, call {n}, constructed 1, inherited {4 if n > 1 else 0}" for n in range(1, count + 1)]


def lines_of(result, start):
    return [line for line in result.stdout.splitlines() if line.startswith(start)]


@pytest.mark.parametrize("order", list(itertools.permutations(LAYERS))[::3], ids="-".join)
def test_every_kernel_runs_whatever_the_order_of_the_plugins(cmsrun, order):
    result = cmsrun(ADDITION, "events=8", "size=1025", "threads=8", f"layers={','.join(order)}")
    for layer in LAYERS:
        assert f"ROCmTest{layer}AdditionModule: verified 8200 sums in 8 events on " in result.stdout


def test_an_outside_plugin_calls_a_device_function_of_an_installed_library(area):
    result = area.septum("run", "probes_cfg.py", 1, "", "FirstProbe", "ROCmTestKernelAdditionModule")
    assert lines_of(result, "probe:") == probe_lines(1)
    assert "ROCmTestKernelAdditionModule: event 1 passed" in result.stdout


@pytest.mark.parametrize("scope", ["RTLD_GLOBAL", "RTLD_LOCAL"])
def test_a_plugin_loaded_after_the_first_launch_runs_and_leaves_the_others_running(area, scope):
    script = (
        "import ctypes, sys\n"
        "for name in sys.argv[2:]:\n"
        f"    getattr(ctypes.CDLL(f'{{sys.argv[1]}}/plugin{{name}}.so', ctypes.{scope}), f'run{{name}}')()"
    )
    result = area.run(sys.executable, "-c", script, area.lib, "SecondProbe", "FirstProbe", "SecondProbe")
    assert lines_of(result, "probe:") == probe_lines(3)


def test_two_plugins_see_one_service_one_runtime_and_one_copy_of_a_librarys_host_state(area):
    result = area.job("FirstProbe", "SecondProbe", events=2)
    assert lines_of(result, "probe:") == probe_lines(4)
    first, second = lines_of(result, "service:")
    assert first == second
    assert first.endswith(f", {BACKEND}, bad index refused")


def test_without_a_gpu_the_cpu_is_used(cmsrun):
    result = cmsrun(ADDITION, "events=1", "size=10", env=NO_GPU)
    assert len(re.findall(r"verified 10 sums in 1 event on .*cpu back end", result.stdout)) == len(LAYERS)


@pytest.mark.parametrize("accelerator", ["gpu-amd", "gpu-nvidia", "gpu-*"])
def test_without_a_gpu_a_job_that_demands_one_is_refused(cmsrun, accelerator):
    result = cmsrun(ADDITION, f"accelerator={accelerator}", env=NO_GPU, expect=UNAVAILABLE_ACCELERATOR)
    assert accelerator.rstrip("*") in result.stderr
    assert "passed" not in result.stdout


def test_code_for_another_architecture_is_found_before_any_launch(area):
    built = re.search(r"\((\S+)\)$", area.run("rocmIsEnabled", "--describe").stdout.strip())[1]
    other_device = {"LD_PRELOAD": f"libOutsideOtherDevice-{BACKEND}.so"}
    refusal = area.run("rocmIsEnabled", "--describe", env=other_device, expect=3)
    assert refusal.stdout == ""
    assert "(Unheard-of GPU) is gfx000:xnack-, but" in refusal.stderr
    assert re.search(rf"built for \S+.* --arch \S*{built[:3]}\S*,gfx000`", refusal.stderr)
    assert "gfx000    Unheard-of GPU (unsupported)" in area.run("rocmComputeCapabilities", env=other_device).stdout


def test_many_threads_make_their_first_hip_call_at_once(area):
    for _ in range(10):
        assert area.run("firstCalls").stdout == "16 of 16 right\n"


INDEX_DAMAGE = {
    "missing": Path.unlink,
    "empty": lambda index: index.write_text(""),
    "stale": lambda index: index.write_text(index.read_text().replace("pluginFirstProbe.so", "pluginGone.so")),
}


@pytest.mark.parametrize("damage", INDEX_DAMAGE)
def test_a_damaged_plugin_index_is_named_as_the_cause_and_rebuilt(spare_area, damage):
    INDEX_DAMAGE[damage](spare_area.lib / "plugins.index")
    assert re.search(rf"plugin index .*is {damage}", spare_area.job("FirstProbe", expect=OTHER_CMS).stderr)
    assert lines_of(spare_area.septum("run", "probes_cfg.py", 1, "", "FirstProbe"), "probe:") == probe_lines(1)


def test_a_symbol_that_a_library_has_lost_is_named(spare_area):
    shutil.copy(
        spare_area.lib / f"libOutsideOtherDevice-{BACKEND}.so", spare_area.lib / f"libOutsideShared-{BACKEND}.so"
    )
    assert "undefined symbol: outside::" in spare_area.job("FirstProbe", expect=OTHER_CMS).stderr


def test_a_symbol_that_is_defined_nowhere_is_named_by_the_build(spare_area):
    source = spare_area.top / "Outside/Shared/src/Shared.hip.cc"
    source.write_text(source.read_text().replace("int countCall()", "int countCalls()"))
    assert "outside::countCall()" in spare_area.septum("build", expect=1).stderr


def test_device_code_is_compiled_again_when_a_header_that_only_it_includes_changes(spare_area):
    header = spare_area.top / "Outside/Shared/interface/Shared.h"
    header.write_text(header.read_text() + "#error the header was read again\n")
    assert "the header was read again" in spare_area.septum("build", expect=1).stderr


def test_one_name_in_two_libraries_is_refused_with_both(area):
    error = area.job("InBothLibraries", expect=OTHER_CMS).stderr
    assert "pluginFirstProbe.so" in error
    assert "pluginSecondProbe.so" in error


def test_many_short_jobs_end_with_the_right_exit_code(area):
    def run(case):
        (failure, code), threads = case
        return area.job("FirstProbe", "SecondProbe", failure=failure, events=6, threads=threads, expect=code)

    endings = [("", 0), ("exception", OTHER_CMS), ("", 0), ("hip", STD_EXCEPTION)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(run, itertools.product(endings, [1, 2, 4, 8, 8, 8])))
    assert sum("Begin Fatal Exception" in result.stderr for result in results) == len(results) // 2


@pytest.mark.skipif(IS_BUNDLE, reason="a bundle cannot compile")
def test_a_wrong_kernel_makes_the_plugins_and_the_tests_fail(tmp_path):
    area = Area(tmp_path)
    for layer in LAYERS:
        copy_sources(ROOT / f"HeterogeneousTest/ROCm{layer}", tmp_path / f"HeterogeneousTest/ROCm{layer}")
    source = tmp_path / "HeterogeneousTest/ROCmDevice/src/DeviceAddition.hip.cc"
    source.write_text(source.read_text().replace("in1[i] + in2[i]", "in1[i] + in2[i] + (i == 1000 ? T(1e-5) : 0)"))

    tests = area.septum("test", "ROCmDevice/", expect=1)
    assert "0 passed, 2 failed" in tests.stdout
    for layer in LAYERS:
        job = area.run("cmsRun", ADDITION, f"layers={layer}", "size=1024", expect=OTHER_CMS)
        assert "Element 1000 of 1024 is" in job.stderr
        assert re.search(r"verified 0 sums in 0 events on .*; 1 event FAILED", job.stdout)
