"""Outside libraries: tool files, the usual names, and an area's list of packages."""

import json
import shutil
import subprocess

import pytest

from septum.build import extras, tools, usual_tools
from septum.build.plan import Plan
from septum.build.project import Project
from septum.build.request import Request, ensure_built
from septum.build.settings import Settings
from septum.errors import SeptumError
from septum.testing.fixtures import write_files
from septum.workspace import IS_BUNDLE, ROOT, Workspace

pytestmark = pytest.mark.skipif(IS_BUNDLE, reason="a bundle cannot build")
needs_installer = pytest.mark.skipif(not extras.installer(), reason="there is no conda environment to add to")

TOOL = """<tool name="Answer" version="1.0">
  <info url="none"/>
  <lib name="answer"/>
  <client>
    <environment name="INCLUDE" default="$ANSWER_BASE/include"/>
    <environment name="LIBDIR" default="${ANSWER_BASE}/lib"/>
    <environment name="ANSWER_BASE" default="$LOCALTOP/external"/>
  </client>
  <use name="fmt"/>
  <flags CPPDEFINES="FACTOR=2" CXXFLAGS="-fno-math-errno"/>
  <runtime name="ANSWER_DATA" value="external/share" type="path"/>
</tool>
"""
EXTERNAL = {"external/include/answer.h": "int answer();\n#define OFFSET 0\n", "external/lib/libanswer.so": ""}


def program(tool, text=""):
    return {
        "A/B/bin/BuildFile.xml": f'<bin name="demo" file="main.cc">\n<use name="{tool}"/></bin>',
        "A/B/bin/main.cc": text,
    }


def plan_of(top):
    return Plan(Project(Workspace.open(str(top))), Settings({"backends": ["cpu"]}, []))


def commands(top):
    return [word for step in plan_of(top).steps.values() for word in step.commands[0]]


@pytest.fixture
def conda(tmp_path, monkeypatch):
    """A micromamba that installs libtoy.so, whatever it is asked for. Returns a function that gives its calls."""
    record = json.dumps({"name": "toy", "files": ["lib/libtoy.so", "lib/python/libother.so"]})
    script = f"""#!/bin/sh
        echo "$@" >> {tmp_path}/calls
        /bin/mkdir -p "$8/conda-meta" "$8/lib" && : > "$8/lib/libtoy.so"
        echo '{record}' > "$8/conda-meta/toy-1.0-0.json"
    """
    write_files(tmp_path, {"bin/micromamba": script, "conda-meta/history": "", "calls": ""})
    monkeypatch.setattr(extras, "PREFIX", tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return lambda: (tmp_path / "calls").read_text().splitlines()


def test_a_described_library_is_used_wherever_its_area_lies_and_changes_to_it_are_noticed(launcher, tmp_path):
    text = """
        #include <stdio.h>
        #include <stdlib.h>
        #include <answer.h>
        int main() { printf("%d %s", FACTOR * answer() + OFFSET, getenv("ANSWER_DATA")); }"""
    files = program("answer", text) | EXTERNAL | {"tools/answer.xml": TOOL, "answer.cc": "int answer() { return 21; }"}
    area = write_files(tmp_path / "one, with a space", files)
    library = ["-shared", "-fPIC", "-Wl,-soname,libanswer.so", "answer.cc", "-o", "external/lib/libanswer.so"]
    subprocess.run([tools.host_toolchain().cxx, *library], cwd=area, check=True)
    assert launcher("--area", area, "exec", "demo").stdout == f"42 {area}/external/share"
    area = shutil.move(area, tmp_path / "another")
    assert launcher("--area", area, "exec", "demo").stdout == f"42 {area}/external/share"
    assert launcher("--area", area, "build").stderr == ""
    write_files(area, {"external/include/answer.h": "int answer();\n#define OFFSET 100\n"})
    assert launcher("--area", area, "exec", "demo").stdout.startswith("142 ")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_tool_files_and_lists_read_alike_however_they_were_saved(conda, tmp_path, encoding):
    area = write_files(tmp_path / "area", program("answer") | EXTERNAL | {"tools/a.xml": ""})
    for name, text in (("tools/a.xml", TOOL), ("conda-packages.txt", "# ours\n\n toy\t>=1,<2  # why\nother=3")):
        (area / name).write_bytes(text.replace("\n", "\r\n").encode(encoding))
    words = commands(area)
    assert {f"{area}/external/include", f"{area}/external/lib/libanswer.so", "-fno-math-errno", "-lfmt"} <= set(words)
    [call] = conda()
    assert call.endswith(" other=3 toy >=1,<2")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("<lib name", "<libs name", "tools/a.xml:3: .*did you mean 'lib'"),
        ("$LOCALTOP", "$LOCALTOPP", "tools/a.xml:7: .*did you mean 'LOCALTOP'"),
        ("$LOCALTOP", "$INCLUDE", "is defined by itself"),
        ('"Answer"', '"tbb"', "tools/a.xml:1: 'tbb' cannot be replaced"),
        ("</tool>", "</tool><lib name='m'/>", "tools/a.xml:12: expected one <tool"),
        ("/include", "/inc", "BuildFile.xml:2: the tool 'answer' is not installed: tools/a.xml:5 names the folder"),
        ('"answer"', '"reply"', "not installed: tools/a.xml:3 names libreply.so, which is in none of .*external/lib"),
    ],
)
def test_a_mistake_in_a_tool_file_gets_its_line_and_cause(tmp_path, old, new, message):
    with pytest.raises(SeptumError, match=message):
        plan_of(write_files(tmp_path, program("answer") | EXTERNAL | {"tools/a.xml": TOOL.replace(old, new)}))


@pytest.mark.parametrize("line", ["--channel=x", "other::toy", "./toy-1.0-0.conda", "toy=2"])
def test_a_list_holds_only_packages_and_each_once(conda, tmp_path, line):
    with pytest.raises(SeptumError, match=r"conda-packages.txt:2: "):
        plan_of(write_files(tmp_path / "area", program("toy") | {"conda-packages.txt": f"toy\n{line}\n"}))
    assert conda() == []


@pytest.mark.parametrize("element", ['<use name="toy"/>', '<lib name="toy"/>', '<use name="game"/>'])
def test_a_listed_package_is_installed_once_and_linked(conda, tmp_path, element):
    files = {"A/B/src/a.cc": "", "A/B/BuildFile.xml": element, "conda-packages.txt": "toy"}
    area = write_files(tmp_path / "area", files | {"tools/game.xml": '<tool name="game"><lib name="toy"/></tool>'})
    words, prefix = commands(area), extras.prefix_of(["toy"])
    assert [word for word in words if word.startswith(str(prefix))] == [
        f"{prefix}/{each}" for each in ("include", "lib/libtoy.so", "lib")
    ]
    assert words[words.index(f"{prefix}/include") - 1] == "-idirafter"  # it must not hide the environment's headers
    assert commands(area) == words and len(conda()) == 1


def test_a_usual_tool_counts_as_present_and_planning_installs_nothing(conda, tmp_path):
    files = {"A/B/src/a.cc": "", "A/B/BuildFile.xml": '<iftool name="lhapdf"><use name="lhapdf"/></iftool>'}
    prefix = extras.prefix_of(usual_tools.LIBRARIES["lhapdf"].packages)
    assert f"{prefix}/lib/libLHAPDF.so" in commands(write_files(tmp_path / "area", files))
    assert conda() == []


def test_jobs_need_nothing_that_has_to_be_installed(monkeypatch):
    plan = Plan(Project(Workspace(ROOT)), Settings({"backends": ["cpu"]}, []))
    monkeypatch.setattr(plan.project.workspace, "top", ROOT / "where-nothing-is-built")
    assert not any(tool.packages for each in plan.wanted_builds({"jobs"}) for tool in plan.tools_of(*each).values())


def test_a_tool_that_cannot_be_installed_stops_only_a_build_that_needs_it_and_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setattr(extras, "can_provide", lambda packages: False)
    area = Workspace.open(str(write_files(tmp_path, program("lhapdf", "int main() {}"))))
    ensure_built(area, Request({"jobs"}))
    write_files(tmp_path, program("lhapdf", "#include <LHAPDF/LHAPDF.h>"))
    with pytest.raises(
        SeptumError, match=r"(?s)build failed.*'lhapdf' is not installed: put micromamba.*tools/lhapdf.xml"
    ):
        ensure_built(area, Request({"jobs"}))


def test_an_unknown_tool_says_how_to_add_it(tmp_path):
    [warning] = plan_of(write_files(tmp_path, program("geant4"))).project.warnings
    assert "conda-packages.txt" in warning and "tools/NAME.xml" in warning


@needs_installer
def test_a_buildfile_needs_only_to_name_fastjet(launcher, tmp_path):
    text = """
        #include <stdio.h>
        #include <fastjet/ClusterSequence.hh>
        #include <fastjet/contrib/SoftDrop.hh>
        int main() {
          using namespace fastjet;
          ClusterSequence::set_fastjet_banner_stream(nullptr);
          std::vector<PseudoJet> const particles{PtYPhiM(30, 0, 0), PtYPhiM(1, 0.3, 0), PtYPhiM(20, 0, 3)};
          ClusterSequence const sequence(particles, JetDefinition(antikt_algorithm, 0.4));
          for (auto const& jet : sorted_by_pt(sequence.inclusive_jets()))
            printf("%.0f %.0f ", jet.pt(), contrib::SoftDrop(0, 0.1)(jet).pt());
        }"""
    area = write_files(tmp_path / "area", program("fastjet-contrib", text))
    assert launcher("--area", area, "exec", "demo").stdout == "31 30 20 20 "


@pytest.mark.parametrize("is_asked_about", [False, True])
def test_a_rocm_without_hipcub_is_left_out_only_by_a_package_that_asks(tmp_path, monkeypatch, is_asked_about):
    monkeypatch.setenv("ROCM_PATH", str(write_files(tmp_path / "rocm", {"bin/hipcc": "#!/bin/sh\n"})))
    text = '<iftool name="hipcub"><use name="hipcub"/></iftool>' if is_asked_about else '<use name="hipcub"/>'
    area = Workspace.open(str(write_files(tmp_path / "area", {"A/B/src/a.cc": "", "A/B/BuildFile.xml": text})))

    def backends():
        project = Project(area)
        return project.needs(project.products[0]).variants(["cpu", "rocm"])

    assert backends() == (["cpu"] if is_asked_about else ["cpu", "rocm"])
    assert "libhipcub-dev" in Project(area).tool("hipcub", "rocm").missing
    write_files(tmp_path / "rocm", {"include/hipcub/hipcub.hpp": ""})
    assert backends() == ["cpu", "rocm"]
