"""Real builds of small areas, through the launcher."""

import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from septum.testing.fixtures import write_files
from septum.workspace import BUILD, ROOT

PROGRAM = {
    "Demo/Lib/BuildFile.xml": '<export><lib name="1"/></export>',
    "Demo/Lib/aliases.toml": """
        packages = ["Old/Lib"]
        headers = {"interface/Answer.h" = ["Old/Lib/interface/Reply.h"]}
        python = {answer = ["Old.Lib.reply"]}""",
    "Demo/Lib/interface/Answer.h": "int answer();\nconstexpr int offset = 0;\n",
    "Demo/Lib/src/answer.cc": "int answer() { return 42; }\n",
    "Demo/Lib/python/answer.py": "value = 42\n",
    "Demo/App/bin/BuildFile.xml": '<bin file="main.cc" name="demo"><use name="Old/Lib"/></bin>',
    "Demo/App/bin/main.cc": """
        #include <stdio.h>
        #include "Old/Lib/interface/Reply.h"
        int main() { printf("%d", answer() + offset); }""",
    "Demo/App/bin/greet": "#!/bin/sh\necho hello\n",
}
PLUGIN = {
    "Demo/Plug/plugins/BuildFile.xml": '<use name="FWCore/PluginManager"/>',
    "Demo/Plug/plugins/thing.cc": """
        #include "FWCore/PluginManager/interface/detail/Registry.h"
        static septum::internal::PluginRegistration const thing{"Things", "AreaThing", {nullptr, nullptr, ""}};""",
}


def steps(result):
    return sorted(line.removeprefix("septum: ") for line in result.stderr.splitlines())


def snapshot(folder):
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*")}


def test_an_area_is_built_once_and_then_only_where_it_changed(launcher, tmp_path):
    area = tmp_path / "my área $x"
    source = write_files(area / "src", PROGRAM)

    def demo(**options):
        return launcher("--area", area, "exec", "demo", **options)

    with ThreadPoolExecutor() as pool:
        both = list(pool.map(lambda _: demo(), range(2)))
    assert [result.stdout for result in both] == ["42", "42"]
    assert sum(result.stderr.count("compile src/Demo/Lib/src/answer.cc") for result in both) == 1

    before = snapshot(area)
    script = "greet; python3 -c 'import Old.Lib.reply as a, Demo.Lib.answer as b; print(a is b, a.value)'"
    quiet = launcher("--area", area, "exec", "sh", "-c", script)
    assert (quiet.stdout, quiet.stderr) == ("hello\nTrue 42\n", "")
    assert snapshot(area) == before

    write_files(source, {"Demo/Lib/interface/Answer.h": "int answer();\nconstexpr int offset = 1;\n"})
    edited = demo()
    assert (edited.stdout, steps(edited)) == ("43", ["compile src/Demo/App/bin/main.cc", f"link {BUILD}/host/bin/demo"])

    (area / BUILD / "include/Old/Lib/interface/Reply.h").write_text("damaged")
    assert demo().stdout == "43"

    (source / "Demo/Lib/src/answer.cc").unlink()
    write_files(source, {"Demo/Lib/src/other.cc": "int answer() { return VALUE; }\n"})
    assert "src/Demo/Lib/src/other.cc:1" in demo(expect=1).stderr
    write_files(source, {"Demo/Lib/BuildFile.xml": '<flags CPPDEFINES="VALUE=1"/><export><lib name="1"/></export>'})
    assert demo().stdout == "2"
    write_files(source, {"Demo/Lib/BuildFile.xml": '<flags CPPDEFINES="VALUE=2"/><export><lib name="1"/></export>'})
    assert demo().stdout == "3"

    shutil.rmtree(source / "Demo/App")
    assert "cannot run 'demo'" in demo(expect=127).stderr


def test_a_unity_build_joins_the_sources_and_follows_each(launcher, tmp_path):
    joined = {
        "Demo/Lib/BuildFile.xml": '<flags SEPTUM_UNITY="1"/><export><lib name="1"/></export>',
        "Demo/Lib/src/answer.cc": "int part();\nint answer() { return part(); }\n",
        "Demo/Lib/src/part.cc": "int part() { return 1; }\n",
    }
    area = write_files(tmp_path / "area", PROGRAM | joined)
    first = launcher("--area", area, "exec", "demo")
    assert first.stdout == "1" and "compile 2 files of Demo/Lib/src" in steps(first)
    assert '"file": "Demo/Lib/src/part.cc"' in (area / BUILD / "compile_commands.json").read_text()
    write_files(area, {"Demo/Lib/src/part.cc": "int part() { return 2; }\n"})
    assert launcher("--area", area, "exec", "demo").stdout == "2"


def test_a_damaged_index_or_library_is_made_again(launcher, tmp_path):
    area = write_files(tmp_path / "area", PLUGIN)
    launcher("--area", area, "build")
    index, library = area / BUILD / "host/lib/plugins.index", area / BUILD / "host/lib/pluginDemoPlugPlugins.so"
    good = index.read_text(), library.read_bytes()
    assert "plugin\tThings\tAreaThing\n" in good[0]
    for damage in (index.unlink, lambda: index.write_text(""), library.unlink, lambda: library.write_text("cut")):
        damage()
        launcher("--area", area, "build")
        assert (index.read_text(), library.read_bytes()) == good

    (area / "Demo/Plug/plugins/thing.cc").unlink()
    assert "AreaThing" not in launcher("--area", area, "exec", "edmPluginDump").stdout


def test_keep_going_builds_the_rest_and_an_unresolved_symbol_is_named(launcher, tmp_path):
    broken = {"Demo/Bad/plugins/bad.cc": "int missing();\nint call() { return missing(); }\n"}
    area = write_files(tmp_path / "area", PROGRAM | broken)
    launcher("--area", area, "build", "Demo/Lib")
    assert not (area / BUILD / "host/bin/demo").exists()
    assert "undefined reference to `missing()'" in launcher("--area", area, "build", "-k", "-j1", expect=1).stderr
    assert launcher("--area", area, "--no-build", "exec", "demo").stdout == "42"


def test_a_package_hides_the_installed_one(launcher, tmp_path):
    files = {
        "FWCore/Services/python/mine.py": "",
        "FWCore/PythonUtilities/python/mine.py": "",
        "FWCore/ServiceRegistry/BuildFile.xml": "",
    }
    area = write_files(tmp_path / "area", files)
    assert "SimpleMemoryCheck" in launcher("exec", "edmPluginDump").stdout
    dump = launcher("--area", area, "exec", "edmPluginDump")
    assert "SimpleMemoryCheck" not in dump.stdout

    imports = "import FWCore.ParameterSet.Config, FWCore.PythonUtilities.mine, FWCore.PythonUtilities.LumiList"
    failure = launcher("--area", area, "exec", "python3", "-c", imports, expect=1)
    assert "No module named 'FWCore.PythonUtilities.LumiList'" in failure.stderr

    write_files(area, {"A/B/plugins/x.cc": '#include "FWCore/ServiceRegistry/interface/Service.h"\n'})
    assert "Service.h: No such file" in launcher("--area", area, "build", expect=1).stderr


def test_a_changed_header_is_refused_while_installed_packages_have_the_old_one(launcher, tmp_path):
    header = "FWCore/ServiceRegistry/interface/Service.h"
    area = write_files(tmp_path / "area", {header: (ROOT / header).read_text()})
    launcher("--area", area, "build")
    write_files(area, {header: "struct Other;"})
    refusal = launcher("--area", area, "build", expect=1).stderr
    assert f"has changed {header}" in refusal and "FWCore/Random" in refusal


def test_a_plugin_may_have_the_name_of_one_that_exists_only_for_tests(launcher, tmp_path):
    index = (ROOT / BUILD / "host/lib/plugins.index").read_text()
    category, name = re.search(r"^package\t.*/test\nlibrary.*\nplugin\t(.*)\t(.*)$", index, re.MULTILINE).groups()
    files = {file: text.replace("Things", category).replace("AreaThing", name) for file, text in PLUGIN.items()}
    area = write_files(tmp_path / "area", files)
    lines = launcher("--area", area, "exec", "edmPluginDump", "--all_files").stdout.splitlines()
    libraries = " ".join(lines[lines.index(f"  {name}") + 1 :][:2])
    assert "pluginDemoPlugPlugins.so" in libraries and libraries.count(".so") == 1


def test_installed_programs_use_the_library_of_the_area(launcher, tmp_path):
    files = {"FWCore/Utilities/BuildFile.xml": '<export><lib name="1"/></export>', "FWCore/Utilities/src/x.cc": ""}
    area = write_files(tmp_path / "area", files)
    libraries = launcher("--area", area, "exec", "sh", "-c", 'ldd "$(command -v edmPluginDump)"').stdout
    assert f"libFWCoreUtilities.so => {area / BUILD}/host/lib/" in libraries


def test_the_runner_counts_every_kind_of_test(launcher, tmp_path):
    files = {
        "A/B/test/BuildFile.xml": """
            <bin file="old.cc" name="oldCatch"><use name="catch2"/></bin>
            <bin file="crash.cc"/>
            <bin file="crash.cc" name="helper"><flags NO_TESTRUN="1"/></bin>
            <test name="finds" command="test -e ${LOCALTOP}/src/A/B/test/old.cc &amp;&amp; script.sh"/>
            <test name="skips" command="echo no network; exit 77"/>
            <test name="fails" command="echo the reason; exit 3"/>
            <test name="job" command="echo ----- Begin Fatal Exception; exit 77"/>""",
        "A/B/test/old.cc": """
            #define CATCH_CONFIG_MAIN
            #include <catch.hpp>
            TEST_CASE("passes") { CHECK(0.1 + 0.2 == Approx(0.3)); }
            TEST_CASE("skips") { SKIP("no such device"); }""",
        "A/B/test/crash.cc": "int main() { __builtin_abort(); }",
        "A/B/test/script.sh": "#!/bin/sh\n",
        "A/B/test/test_cfg.py": "process = None",
        "A/B/test/test_three.py": """
            import pytest
            def test_passes(cmsrun): pass
            def test_fails(): assert False
            def test_skips(): pytest.skip("no data")""",
    }
    area = write_files(tmp_path / "an area", files)
    lines = launcher("--area", area, "--accelerator", "cpu", "test", expect=1).stdout.splitlines()
    assert lines[0].startswith("Testing on the cpu back end: ")
    assert lines[-5:] == [
        "failed: A/B/test/crash: Aborted",
        "failed: A/B/test/fails: exit status 3",
        "failed: A/B/test/job: exit status 77",
        "failed: A/B/test/test_three.py: test_fails",
        "3 passed, 4 failed, 3 skipped",
    ]
    assert {"the reason", "skipped: no network", "skipped: no data", "skipped: no such device"} <= set(
        map(str.strip, lines)
    )
    assert launcher("--area", area, "test", "FINDS").stdout.endswith("\n1 passed, 0 failed\n")
    assert "did you mean 'oldCatch'" in launcher("--area", area, "test", "oldCach", expect=1).stderr


def test_a_test_that_hangs_fails(launcher, tmp_path):
    area = write_files(tmp_path / "area", {"A/B/test/BuildFile.xml": '<test name="hangs" command="sleep 1000"/>'})
    output = launcher("--area", area, "test", "--timeout", 1, expect=1).stdout
    assert output.endswith("hangs: no result within 1 s\n0 passed, 1 failed\n")


def test_env_gives_a_shell_what_exec_gives_a_command(launcher, tmp_path):
    area = write_files(tmp_path / "it's $(an) área", {"A/B/python/x.py": "print('found')"})
    exports = launcher("--area", area, "env").stdout
    script = 'eval "$1"; python3 -c "import A.B.x"; command -v edmPluginDump'
    shell = subprocess.run(["sh", "-c", script, "sh", exports], env={}, capture_output=True, text=True)
    assert shell.stdout == f"found\n{ROOT / BUILD}/host/bin/edmPluginDump\n"


def test_libraries_of_another_installation_do_not_get_in_the_way(launcher, tmp_path):
    write_files(tmp_path, {"other/libstdc++.so.6": "not a library"})
    assert "Category" in launcher("exec", "edmPluginDump", env={"LD_LIBRARY_PATH": f"{tmp_path}/other"}).stdout


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("--area nowhere build", 1, "is not a folder"),
        ("--area . build", 1, "has no package"),
        ("build FWCore/Utilites", 1, "did you mean 'FWCore/Utilities'"),
        ("build --backends cpu,cdua", 1, "did you mean 'cuda'"),
        ("build --arch h100", 1, "not a GPU architecture"),
        ("build --tune fast", 1, "--tune takes native"),
        ("build -j0", 2, "not a positive"),
        ("run --accelerator tpu x.py", 2, "gpu-amd, gpu-nvidia, cpu"),
        ("exec", 1, "needs a command"),
        ("bundle out.zip", 1, ".tar.gz"),
        ("bundle nowhere/out.tar.gz", 1, "cannot write"),
    ],
)
def test_a_bad_command_line_names_the_cause(launcher, arguments, status, cause):
    assert cause in launcher(*arguments.split(), expect=status).stderr


def test_pytest_under_exec_has_the_fixtures_in_an_area(launcher, tmp_path):
    area = write_files(tmp_path, {"A/B/python/test_x.py": "def test_x(cmsrun):\n    assert callable(cmsrun)\n"})
    assert "1 passed" in launcher("--area", area, "exec", "pytest", area / "A/B/python/test_x.py").stdout


def test_what_follows_exec_is_the_commands_own(launcher):
    result = launcher("-j", 1, "exec", "--accelerator=cpu", "sh", "-c", 'echo "$@"; exit 7', "sh", "-j", "-h", expect=7)
    assert result.stdout == "-j -h\n"


def test_a_header_that_the_area_begins_to_hide_is_compiled_in(launcher, tmp_path):
    source = """
        #include "FWCore/Benchmark/interface/Benchmark.h"
        #ifndef STATUS
        #define STATUS 3
        #endif
        int main() { return STATUS; }
    """
    files = {"Demo/Tool/bin/BuildFile.xml": '<bin name="status" file="status.cc"/>', "Demo/Tool/bin/status.cc": source}
    area = write_files(tmp_path / "hiding", files)
    # ccache does not remember files that were changed within the last moments.
    os.utime(area / "Demo/Tool/bin/status.cc", (0, 0))
    launcher("--area", area, "exec", "status", expect=3)
    write_files(area, {"FWCore/Benchmark/interface/Benchmark.h": "#define STATUS 4\n"})
    launcher("--area", area, "exec", "status", expect=4)
