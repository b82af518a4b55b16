"""A user's library that logs its calls and registers a benchmark, in an area."""

import os
import shlex

import pytest

from septum.testing.fixtures import run_checked, write_files
from septum.workspace import IS_BUNDLE, ROOT

pytestmark = pytest.mark.skipif(IS_BUNDLE, reason="a bundle cannot build")

PACKAGE = {
    "BuildFile.xml": '<use name="FWCore/CallLog"/><export><lib name="1"/></export>',
    "src/greet.cc": """
        #include "FWCore/CallLog/interface/CallLog.h"
        int greet(char const* name, double scale) {
          if (septum::logsCalls()) {
            septum::logTrace("greet", {{"name", name}, {"scale", scale}, {"ratio", 0.1f}, {"next", nullptr}});
            septum::logBench("greet", {{"name", name}, {"s", scale}});
          }
          return 42;
        }
    """,
    "bin/BuildFile.xml": '<bin file="greeter.cc"/>',
    "bin/greeter.cc": """
        #include <thread>
        #include <vector>
        int greet(char const*, double);
        int main(int argc, char** argv) {
          std::vector<std::jthread> threads;
          for (int index = 1; index < argc; ++index)
            threads.emplace_back([=] { greet(argv[index], 0.1 + 0.2); });
        }
    """,
    "test/BuildFile.xml": """
        <library file="bench.cc"><use name="FWCore/Benchmark"/><flags EDM_PLUGIN="1"/></library>
    """,
    "test/bench.cc": """
        #include "FWCore/Benchmark/interface/Benchmark.h"
        int greet(char const*, double);
        void run(septum::Benchmark& bench) {
          auto const name = bench.text("name", "");
          double const scale = bench.number("s", 1);
          int answer = 0;
          bench.describe("name", name);
          bench.measure("greet", {}, [&] { answer = greet(name.c_str(), scale); }, [&] { return answer == 42; },
                        [&] { answer = 0; });
        }
        SEPTUM_BENCHMARK("greet", "says hello", run);
        void idle(septum::Benchmark&) {}
        SEPTUM_BENCHMARK("idle", "forgets to measure", idle);
    """,
}
TRACE = "greet name=you scale=0.30000000000000004 ratio=0.1 next=0x0"


@pytest.fixture(scope="module")
def area(tmp_path_factory):
    top = tmp_path_factory.mktemp("log") / "thé area's"
    write_files(top / "Demo/Greet", PACKAGE)
    bench = [ROOT / "septum", "--area", top, "bench"]
    assert "says hello" in run_checked([*bench, "-f", "greet", "-h"], top, None, 0).stdout
    listed = run_checked([*bench, "-h"], top, None, 0).stdout
    assert "says hello" in listed and "csrsort" in listed and "not all built" not in listed
    return top


@pytest.fixture
def greet(area, launcher):
    def run(*names, layer, **paths):
        variables = {f"SEPTUM_LOG_{kind.upper()}_PATH": path for kind, path in paths.items()} | {"SEPTUM_LAYER": layer}
        return launcher("--area", area, "--no-build", "exec", "greeter", *names, env=variables).stderr.splitlines()

    return run


@pytest.mark.parametrize(("layer", "wanted"), [("", []), ("0", []), ("1", [0]), ("2", [1]), ("3", [0, 1])])
def test_the_layer_is_a_bit_mask(greet, area, layer, wanted):
    bench = f"septum bench --area {shlex.quote(str(area))} -f greet --name you -s 0.30000000000000004"
    assert list(map(shlex.split, greet("you", layer=layer))) == [shlex.split((TRACE, bench)[bit]) for bit in wanted]


@pytest.mark.parametrize(("layer", "lines"), [("yes", []), ("-1", []), ("5", [TRACE])])
def test_another_layer_gives_a_warning(greet, layer, lines):
    warning, *rest = greet("you", layer=layer)
    assert warning.endswith(f"3 (both), not {layer}") and rest == lines


def test_a_log_is_added_to_and_is_made_only_for_a_line(greet, tmp_path):
    for _ in range(2):
        assert greet("you", layer="1", trace="thé trace", bench="bench") == []
    assert (tmp_path / "thé trace").read_text().splitlines() == [TRACE, TRACE]
    assert not (tmp_path / "bench").exists()


@pytest.mark.parametrize(("path", "action"), [("absent/trace", "open"), (".", "open"), ("/dev/full", "write")])
def test_lines_that_a_file_cannot_take_go_to_stderr(greet, path, action):
    warning, *lines = greet("you", "you", layer="1", trace=path)
    assert f"cannot {action} SEPTUM_LOG_TRACE_PATH={path}" in warning and lines == [TRACE, TRACE]


def test_lines_longer_than_a_pipe_holds_do_not_mix(greet):
    names = [letter * 80_000 for letter in "abcdefgh"]
    lines = greet(*names, layer="3")
    assert sorted(line for line in lines if line.startswith("greet")) == [TRACE.replace("you", name) for name in names]
    assert len(lines) == 2 * len(names)


def test_a_benchmark_that_measures_nothing_fails(area, launcher):
    assert "measured nothing" in launcher("--area", area, "--no-build", "bench", "-f", "idle", expect=1).stderr


def test_a_shell_replays_any_text_and_does_not_add_to_the_log(greet, tmp_path):
    names = ["", 'it\'s $(touch made) `x` \\ "q" * é ~ #', "two\nlines, it's \\n"]
    greet(*names, layer="2", bench="bench.log")
    before = (tmp_path / "bench.log").read_text()
    assert before.count("\n") == len(names)
    variables = {"PATH": f"{ROOT}:{os.environ['PATH']}", "SEPTUM_LAYER": "2", "SEPTUM_LOG_BENCH_PATH": "bench.log"}
    output = run_checked(["bash", "-e", "bench.log"], tmp_path, variables, 0).stdout
    assert all(f"name: {name}\n" in output for name in names)
    assert (tmp_path / "bench.log").read_text() == before and not (tmp_path / "made").exists()
