"""`septum test` and ctest on a user's packages: filters, devices and reports."""

import json
import os
import shutil
from xml.etree import ElementTree

import pytest

from septum.build import ctest_file
from septum.errors import SeptumError
from septum.files import write_whole
from septum.testing import catalogue, ctest, filters, outcome, resource_spec
from septum.testing.fixtures import run_checked, write_files
from septum.workspace import BUILD, IS_BUNDLE, ROOT

pytestmark = pytest.mark.skipif(IS_BUNDLE, reason="a bundle cannot build")
needs_ctest = pytest.mark.skipif(not shutil.which("ctest"), reason="ctest is not installed")

# It fails if its device is in use, and ends only once $DEVICES devices have had a test at the same time.
OCCUPY = """#!/bin/bash
mkdir "$BOARD/busy-$SEPTUM_TEST_DEVICE" || exit 1
echo "$1 $SEPTUM_TEST_DEVICE $SEPTUM_BACKEND ${HIP_VISIBLE_DEVICES:-none} ${CUDA_VISIBLE_DEVICES:-none}" >>"$BOARD/log"
for attempt in {1..1200}; do
  sleep 0.05
  (($(cut -d' ' -f2 "$BOARD/log" | sort -u | wc -l) < DEVICES)) || exec rmdir "$BOARD/busy-$SEPTUM_TEST_DEVICE"
done
exit 1
"""
AREA = {
    "A/Slots/test/BuildFile.xml": "".join(f'<test name="t{n}" command="occupy.sh t{n}"/>' for n in range(5)),
    "A/Slots/test/occupy.sh": OCCUPY,
    "A/Cases/test/BuildFile.xml": """
        <bin file="sparse.cc"><use name="catch2"/></bin>
        <test name="skips" command="echo no network; exit 77"/>
        <test name="noisy" command="printf '\\033[1m&lt;a&gt; \\377'; exit 3"/>""",
    "A/Cases/test/sparse.cc": r"""
        #include <catch2/catch_test_macros.hpp>
        #include <csignal>
        #include <cstdlib>
        #include <iostream>
        int const crash = std::getenv("BREAK") ? std::raise(SIGKILL) : 0;
        TEST_CASE("coo2csr") { CHECK(true); }
        TEST_CASE("csrmv - float") { CHECK(true); }
        TEST_CASE("csrmv - double") { CHECK(false); }
        TEST_CASE("-csrmv, with \"odd\" [text] \\ <&>") { CHECK(true); }
        TEST_CASE("ellmv") { SECTION("inner") { SKIP("not today"); } }
        TEST_CASE("ends") {
          std::cout << "last words: 1 failed, SKIPPED:" << std::endl;
          if (char const* how = std::getenv("ENDING"))
            std::exit(*how == 'k' ? std::raise(SIGKILL) : 0);
        }""",
    "A/Cases/test/test_jobs.py": """
        def test_csrmv_job(): pass
        def test_csrmv_double_job(): assert False
        class TestOthers:
            def test_coo2csr(self): pass""",
    "A/Cases/test/test_kinds.py": """
        import unittest
        def test_slow(): assert False
        def test_slow_start(): pass
        class Checks(unittest.TestCase):
            def test_unit(self): pass
        class Base:
            def test_inherited(self): assert False
        class TestDerived(Base): pass""",
}
CLEAN = dict.fromkeys(("HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "SEPTUM_ACCELERATOR"), "")
ON_CPU = CLEAN | {"SEPTUM_ACCELERATOR": "cpu"}


@pytest.fixture(scope="module")
def area(tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("runner") / 'the ]=] ${área} "x"', AREA)
    run_checked([ROOT / "septum", "--area", folder, "build", "--tests"], folder, None, 0)
    return folder


@pytest.fixture
def septum(launcher, area, tmp_path):
    def run(*words, env=ON_CPU, devices=1, expect=0):
        (tmp_path / "log").unlink(missing_ok=True)
        variables = env | {"BOARD": str(tmp_path), "DEVICES": str(devices)}
        if words[0] == "ctest":
            return run_checked(words, area / BUILD, variables, expect)
        return launcher("--area", area, "--no-build", *words, env=variables, expect=expect)

    return run


@pytest.fixture
def gpus(area):
    """Programs that list made-up GPUs, of three families, in place of the back ends' own."""
    listings = {
        "rocm": "   0 gfx90a MI250\n   1 gfx1030 W6800\n   2 gfx90a MI250\n   3 gfx803 R9 (unsupported)",
        "cuda": "   0 sm_90 NVIDIA H100",
    }
    files = {f"{name}/bin/rocmComputeCapabilities": f"#!/bin/sh\necho '{text}'\n" for name, text in listings.items()}
    write_files(area / BUILD, files)
    yield
    for name in files:
        (area / BUILD / name).unlink()


def log(tmp_path):
    return [line.split() for line in (tmp_path / "log").read_text().splitlines()]


def spec(**types):
    return json.dumps({"version": {"major": 1, "minor": 0}, "local": [types]})


@pytest.mark.parametrize("runner", ["septum", pytest.param("ctest", marks=needs_ctest)])
def test_tests_run_side_by_side_on_devices_of_their_own(septum, tmp_path, runner):
    file = tmp_path / "résources 1.json"
    septum("exec", "generate_resource_spec", file, env=ON_CPU | {"SEPTUM_CPU_DEVICES": "3"})
    assert json.loads(file.read_text()) == json.loads(spec(cpu=[{"id": str(n), "slots": 1} for n in range(3)]))
    command = ["test", "A/Slots"] if runner == "septum" else ["ctest", "-R", "A/Slots"]
    output = septum(*command, "--resource-spec-file", file, "--parallel", 8, devices=3).stdout
    assert "5 passed, 0 failed" in output or "0 tests failed out of 5" in output
    assert sorted(line[0] for line in log(tmp_path)) == ["t0", "t1", "t2", "t3", "t4"]
    assert {line[1] for line in log(tmp_path)} == {"cpu:0", "cpu:1", "cpu:2"}


def test_every_family_of_gpu_gets_every_test(septum, gpus, tmp_path):
    result = septum("test", "Slots/test/t0:Slots/test/t1", "--parallel", 8, env=CLEAN, devices=4)
    assert "not using gfx803:3" in result.stderr and "pass  A/Slots/test/t1@gfx1030" in result.stdout
    assert result.stdout.endswith("\n6 passed, 0 failed\n")
    assert {" ".join(line[1:]) for line in log(tmp_path)} == {
        "gfx90a:0 rocm 0 none",
        "gfx90a:2 rocm 2 none",
        "gfx1030:1 rocm 1 none",
        "sm_90:0 cuda none 0",
    }
    written = json.loads(septum("exec", "generate_resource_spec", "--slots", 2, env=CLEAN).stdout)["local"][0]
    assert list(written) == ["gfx90a", "gfx1030", "sm_90"] and written["gfx1030"] == [{"id": "1", "slots": 2}]


def test_targets_keep_to_one_family(septum, gpus, tmp_path):
    septum("test", "t0", env=CLEAN | {"AMDGPU_TEST_TARGETS": "gfx1030:xnack-", "HIP_VISIBLE_DEVICES": "4,5,6,7"})
    assert log(tmp_path) == [["t0", "gfx1030:1", "rocm", "5", "none"]]
    septum("test", "t0", "--targets", "cpu", env=CLEAN | {"AMDGPU_TEST_TARGETS": "gfx1030"})
    assert log(tmp_path) == [["t0", "cpu:0", "cpu", "none", "none"]]
    assert "did you mean 'gfx90a'" in septum("test", "--targets", "gfx90", env=CLEAN, expect=1).stderr
    (tmp_path / "stale.json").write_text(spec(gfx90a=[{"id": "1"}]))
    assert "lists gfx90a:1, but" in septum("test", "--resource-spec-file", "stale.json", env=CLEAN, expect=1).stderr


@needs_ctest
def test_ctest_takes_its_families_from_the_file(septum, gpus, tmp_path):
    (tmp_path / "two.json").write_text(spec(gfx90a=[{"id": "2"}], sm_90=[{"id": "0"}]))
    septum("ctest", "-R", "t0", "--resource-spec-file", tmp_path / "two.json", "-j", 2, env=CLEAN, devices=2)
    assert sorted(log(tmp_path)) == [["t0", "gfx90a:2", "rocm", "2", "none"], ["t0", "sm_90:0", "cuda", "none", "0"]]
    assert "names 'gfx1'" in septum("ctest", env=CLEAN | {"AMDGPU_TEST_TARGETS": "gfx1"}, expect=8).stderr


@needs_ctest
@pytest.mark.parametrize("gpu", ["2", "7"])
def test_a_file_that_a_ctest_script_names_is_used_and_checked(septum, area, gpus, tmp_path, gpu):
    (tmp_path / "r.json").write_text(spec(gfx90a=[{"id": gpu}]))
    (tmp_path / "run.cmake").write_text(
        f"set(CTEST_SOURCE_DIRECTORY .)\nset(CTEST_BINARY_DIRECTORY {ctest_file.quoted(str(area / BUILD))})\n"
        "ctest_start(Experimental)\n"
        f"ctest_test(INCLUDE t0@gfx90a RESOURCE_SPEC_FILE {ctest_file.quoted(f'{tmp_path}/r.json')})"
    )
    output = septum("ctest", "-VV", "-S", tmp_path / "run.cmake", env=CLEAN, expect=None).stdout
    if gpu == "2":
        assert log(tmp_path) == [["t0", "gfx90a:2", "rocm", "2", "none"]]
    else:
        assert "lists gfx90a:7, but" in output and "1 tests failed out of 1" in output


def test_without_ctests_command_line_there_is_a_warning(monkeypatch, capsys):
    monkeypatch.setattr(os, "getppid", lambda: 0)  # as when ctest is outside this process's namespace
    assert ctest.resource_spec_file() is None
    assert "cannot read ctest's options" in capsys.readouterr().err


@needs_ctest
def test_ctest_sees_failures_and_skips_without_a_file(septum):
    output = septum("ctest", "-R", "skips|noisy", expect=8).stdout
    assert "skips@cpu (Skipped)" in output and "noisy@cpu (Failed)" in output


def test_filters_reach_single_cases(septum):
    wanted = "*coo2csr*:*csrmv*-*double*"
    assert septum("test", "--list", wanted).stdout.splitlines() == [
        'A/Cases/test/sparse/-csrmv, with "odd" [text] \\ <&>',
        "A/Cases/test/sparse/coo2csr",
        "A/Cases/test/sparse/csrmv - float",
        "A/Cases/test/test_jobs.py/test_csrmv_job",
        "A/Cases/test/test_jobs.py/TestOthers::test_coo2csr",
    ]
    assert septum("test", wanted).stdout.endswith("\n5 passed, 0 failed\n")
    assert "did you mean 'coo2csr'" in septum("test", "*coo2crs*", expect=1).stderr


def test_an_exclusion_leaves_out_nothing_else(septum):
    assert "test_kinds.py/Checks::test_unit" in septum("test", "--list", "*unit").stdout
    output = septum("test", "test_kinds.py-*slow", expect=1).stdout
    assert output.endswith("test_kinds.py: test_inherited\n2 passed, 1 failed\n")


def test_a_filter_may_only_exclude(septum):
    assert septum("test", "--list", "-*Cases*:t1:t2:t3").stdout.split() == ["A/Slots/test/t0", "A/Slots/test/t4"]


def test_a_program_that_cannot_list_its_cases_fails_a_filter(septum):
    result = septum("test", "*coo2csr*", env=ON_CPU | {"BREAK": "1"}, expect=1)
    assert "cannot list the cases of A/Cases/test/sparse: Killed" in result.stderr


def test_the_cases_before_a_programs_death_count(tmp_path):
    (report := tmp_path / "report").write_text(
        '<Run><TestCase name="a"><OverallResult success="true"/></TestCase><TestC'
    )
    assert [(case.name, case.verdict) for case in outcome.of_program(-9, "", report)] == [
        ("a", "passed"),
        ("", "failed"),
    ]


def test_a_pytest_file_that_exits_with_0_halfway_fails(tmp_path):
    assert [case.verdict for case in outcome.of_pytest(0, tmp_path / "report")] == ["failed"]


@pytest.mark.parametrize(("ending", "cause"), [("exit", "exited with 0 before"), ("kill", "Killed")])
def test_a_program_that_ends_halfway_fails_and_keeps_its_output(septum, ending, cause):
    output = septum("test", "sparse/ends", env=ON_CPU | {"ENDING": ending}, expect=1).stdout
    assert "last words" in output and cause in output and output.endswith("\n0 passed, 1 failed\n")


def test_a_program_whose_cases_all_skip_has_not_failed(septum):
    assert septum("test", "sparse/ellmv").stdout.endswith("skipped: not today\n0 passed, 0 failed, 1 skipped\n")


def test_a_replaced_file_keeps_its_mode(tmp_path):
    (file := tmp_path / "results.xml").touch(0o600)
    write_whole(str(file), b"new")
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (b"new", 0o600)


def test_junit_names_each_case(septum, tmp_path):
    output = septum("test", "sparse:skips:noisy", "--output-junit", "out.xml", expect=1).stdout
    assert output.endswith("failed: A/Cases/test/sparse: csrmv - double\n4 passed, 2 failed, 2 skipped\n")
    root = ElementTree.parse(tmp_path / "out.xml").getroot()
    assert [root.get(name) for name in ("tests", "failures", "skipped")] == ["8", "2", "2"]
    details = {case.get("name"): [(each.tag, each.get("message")) for each in case] for case in root.iter("testcase")}
    assert details["coo2csr"] == [] and details["ellmv"] == [("skipped", "not today")]
    assert details["A/Cases/test/noisy"] == [("failure", "exit status 3")]
    assert "<a>" in root.find("testsuite/system-out").text
    assert "cannot write" in septum("test", "--output-junit", "absent/out.xml", expect=1).stderr
    assert os.listdir(tmp_path) == ["out.xml"]


CASES = {
    "A/B/test/sort": ["keys", "pairs - double", "edm::Ref"],
    "A/B/test/example-sort": [],
    "C/D/test/scan": ["keys"],
}


def select(*texts):
    """What is chosen, and the tests whose cases had to be listed."""
    listed = []

    def find_cases(tests):
        listed.extend(test.name for test in tests)
        return {test.name: CASES[test.name] for test in tests}

    chosen = filters.select([catalogue.Test(name, "program", ()) for name in CASES], texts, find_cases)
    return ["|".join([os.path.basename(test.name), *test.cases]) for test in chosen], listed


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["./a/b"], ["sort", "example-sort"]),
        (["example-sort"], ["example-sort"]),
        (["keys"], ["sort|keys", "scan"]),
        (["s*"], ["sort", "scan"]),
        (["A/*-*double*:example*"], ["sort|keys|edm::Ref"]),
        (["-sort"], ["scan"]),
        ([r"pairs \- d?uble:edm::Ref"], ["sort|pairs - double|edm::Ref"]),
        (["sort::keys", "scan"], ["sort|keys", "scan"]),
    ],
)
def test_patterns(texts, expected):
    assert select(*texts)[0] == expected


def test_a_hyphen_that_excludes_a_whole_pattern_is_pointed_out(capsys):
    assert select("scan:example-sort")[0] == ["scan"]
    assert "'example' selects no test (a '-' starts the exclusions" in capsys.readouterr().err


def test_a_pattern_that_names_a_test_builds_no_other():
    assert select("C/D")[1] == []
    assert select("scan/k*")[1] == ["C/D/test/scan"]


@pytest.mark.parametrize("texts", [["ort*"], ["scan", "nothing"], ["scan-keys"]])
def test_a_filter_that_selects_nothing_fails(texts):
    with pytest.raises(SeptumError, match=f"no test matches '{texts[-1]}'".replace("*", r"\*")):
        select(*texts)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_resource_file_reads_as_cmake_documents_it(tmp_path, encoding):
    text = spec(cpu=[{"id": "0"}, {"id": "card_1", "slots": 4}, {"id": "2", "slots": 0}], crypto_chips=[{"id": "a"}])
    (tmp_path / "r.json").write_text(text.replace(",", ",\r\n"), encoding)
    found = resource_spec.read(str(tmp_path / "r.json"))
    assert [(str(device), device.slots) for device in found] == [("cpu:0", 1), ("cpu:card_1", 4)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "line 1"),
        ("[" * 100_000, "not a resource specification"),
        (" " * 2**21, "larger than"),
        ('{"version": {"major": 2, "minor": 0}}', '"version"'),
        ('{"version": {"major": 1, "minor": 0}, "local": []}', "array of one"),
        (spec(cpu={"id": "0"}), "array of objects"),
        (spec(cpu=[{"id": 0}]), "must be a string"),
        (spec(cpu=[{"id": "0", "slots": -1}]), "whole number"),
        (spec(cpu=[{"id": "0"}, {"id": "0"}]), "twice"),
        (spec(gpus=[{"id": "0"}]), "no device"),
    ],
    ids=range(10),
)
def test_a_bad_resource_file_is_refused(tmp_path, text, cause):
    (tmp_path / "r.json").write_text(text)
    with pytest.raises(SeptumError, match=cause):
        resource_spec.read(str(tmp_path / "r.json"))


def test_cmake_arguments_stay_text():
    assert ctest_file.quoted("a]=]b]==") == "[===[a]=]b]==]===]"
