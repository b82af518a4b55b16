"""What BuildFiles mean, judged by the plan that they lead to. Nothing is compiled."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from septum.build import markup
from septum.build.plan import Plan
from septum.build.project import Project
from septum.build.settings import Settings
from septum.errors import SeptumError
from septum.testing.fixtures import write_files
from septum.workspace import IS_BUNDLE, Workspace

pytestmark = pytest.mark.skipif(IS_BUNDLE, reason="a bundle cannot build")

EXPORT = '<export><lib name="1"/></export>'


@pytest.fixture
def plan(tmp_path):
    def make(files):
        return Plan(Project(Workspace.open(str(write_files(tmp_path, files)))), Settings({"backends": ["cpu"]}, []))

    return make


def products(plan):
    return sorted(target.split("/", 1)[1] for target in plan.steps if "/obj/" not in target)


def command(plan, ending):
    (step,) = (step for target, step in plan.steps.items() if target.endswith(ending))
    return step.commands[0]


def links(plan, ending, library):
    return any(word.endswith(f"/{library}") for word in command(plan, ending))


CLEAN = '<use name="fmt"/>\n<library file="a.cc" name="Mine">\n<flags EDM_PLUGIN="1" CXXFLAGS="-O1"/>\n</library>\n'


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace('"', "").encode(),
        CLEAN.replace('"', "'").replace("=", " = ").encode(),
        CLEAN.replace("/>", ">").encode(),
        CLEAN.replace('"fmt"/>', '"fmt"></use>').encode(),
        CLEAN.replace("use name", "USE NAME").replace("library", "Library").replace("CXXFLAGS", "cxxflags").encode(),
        f'<?xml version="1.0"?>\n<buildfile><environment>{CLEAN}</environment></buildfile>'.encode(),
        f'<!-- caf\xe9\n<use name="tbb"/> -->\n#<use name="tbb"/>\n{CLEAN}'.encode("latin-1"),
        f'<iftool name="cuda"><use name="cuda"/><else/>{CLEAN}</iftool>'.encode(),
        f'<iftool name="geant4"><use name="tbb"/><elif name="tbb"/>{CLEAN}<else/><use name="tbb"/></iftool>'.encode(),
        f'<iftool name="!cuda"><ifarchitecture name="_amd64_">{CLEAN}</ifarchitecture></iftool>'.encode(),
    ],
    ids=range(13),
)
def test_a_buildfile_as_people_write_it_means_what_a_clean_one_does(plan, tmp_path, content):
    expected = plan({"A/B/plugins/a.cc": "", "A/B/plugins/BuildFile.xml": CLEAN})
    assert "-lfmt" in command(expected, "pluginMine.so")
    (tmp_path / "A/B/plugins/BuildFile.xml").write_bytes(content)
    assert plan({}).steps == expected.steps


def test_a_buildfile_in_utf16_is_refused(plan, tmp_path):
    plan({"A/B/plugins/a.cc": "", "A/B/plugins/BuildFile.xml": CLEAN})
    (tmp_path / "A/B/plugins/BuildFile.xml").write_text(CLEAN, "utf-16")
    with pytest.raises(SeptumError, match="A/B/plugins/BuildFile.xml: .* save it as UTF-8"):
        plan({})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<use name="FWCore/Utilites"/>', "did you mean 'FWCore/Utilities'"),
        ('<use name="fwcore/utilities"/>', "did you mean 'FWCore/Utilities'"),
        ("<use/>", "needs name="),
        ('<use name="tbb/>\n<use name="fmt"/>', "expected name="),
        ('<use name="tbb" name="fmt"/>', "twice"),
        ('<libary file="a.cc"/>', "did you mean 'library'"),
        ('<library file="a.cc">', "never closed"),
        ("</library>", "never opened"),
        ('<iftool name="tbb"><library file="a.cc"></iftool>', "still open"),
        ("<!-- forgotten", "never closed"),
        ("use tbb", "expected a tag"),
        ('<library file="aa.cc"/>', "did you mean 'a.cc'"),
        ('<library file="*.cpp"/>', "no source file"),
        ('<library file="*"/>', "k.f is not supported"),
        ('<library file="a.cc" name="../x"/>', "cannot name a product"),
        ('<library file="a.cc"/><library file="a.cc"/>', "already taken by A/B/plugins/BuildFile.xml:3"),
        ('<flags EDM_PLUGIN="yes"/>', "takes 0, 1"),
        ('<flags SEPTUM_BACKENDS="amd"/>', "takes cpu, cuda, rocm"),
        ('<flags CXXFLAGS="-D\'X"/>', "no closing quotation"),
        ('<test name="t" command="true"/>', "belongs in test/"),
        ("<environment>" * 100, "nested more than"),
    ],
)
def test_a_mistake_gets_its_file_line_and_cause(plan, text, cause):
    with pytest.raises(SeptumError) as error:
        plan({"A/B/plugins/a.cc": "", "A/B/plugins/k.f": "", "A/B/plugins/BuildFile.xml": f"<!--\n-->\n{text}"})
    assert str(error.value).startswith("A/B/plugins/BuildFile.xml:3: ")
    assert cause in str(error.value)


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from([*"<>/=\"' \n#&", "use", "bin", "name", "<!--", "-->", "<bin>", "</bin>"])))
def test_any_text_is_read_or_refused_with_a_line(pieces):
    text = "".join(pieces)
    try:
        places = [element.place for element in markup.parse(text, "F")]
    except SeptumError as error:
        places = [str(error)]
    assert all(1 <= int(place.split(":")[1]) <= text.count("\n") + 1 for place in places)


def test_what_septum_lacks_is_a_warning(plan):
    text = '<use name="DataFormats/TrackReco"/>\n<use name="geant4"/>\n<flags GENREFLEX_ARGS="--"/>'
    result = plan({"A/B/plugins/a.cc": "", "A/B/plugins/BuildFile.xml": text})
    assert products(result) == ["host/lib/pluginABPlugins.so"]
    for line, name in enumerate(["DataFormats/TrackReco", "geant4", "GENREFLEX_ARGS"], 1):
        assert any(f"BuildFile.xml:{line}: " in each and name in each for each in result.project.warnings)


def test_a_package_without_a_subsystem_is_refused(plan):
    with pytest.raises(SeptumError, match="move it to Subsystem/Mine"):
        plan({"Mine/plugins/BuildFile.xml": CLEAN, "Mine/plugins/a.cc": ""})


def test_a_cycle_is_refused(plan):
    files = {f"A/{one}/BuildFile.xml": f'<use name="A/{two}"/>' for one, two in ("XY", "YZ", "ZX")}
    with pytest.raises(SeptumError, match=r"A/X/BuildFile.xml:1: .* cycle: A/X -> A/Y -> A/Z -> A/X"):
        plan(files)


def test_use_is_transitive_and_source_only_does_not_link(plan):
    result = plan(
        {
            "A/Low/BuildFile.xml": f'<use name="tbb"/><lib name="m"/>{EXPORT}',
            "A/Mid/BuildFile.xml": f'<use name="A/Low"/><use name="A/Headers" source_only="true"/>{EXPORT}',
            "A/Headers/BuildFile.xml": EXPORT,
            "A/Private/BuildFile.xml": "",
            "A/Top/BuildFile.xml": '<use name="A/Mid"/><use name="A/Private"/>',
        }
        | {f"A/{name}/src/x.cc": "" for name in ("Low", "Mid", "Headers", "Private", "Top")}
    )
    linked = [name for name in ("Low", "Mid", "Headers", "Private") if links(result, "libATop.so", f"libA{name}.so")]
    assert linked == ["Low", "Mid"]
    assert {"-ltbb", "-lm"} <= set(command(result, "libATop.so"))
    assert "A/Private is not linked" in result.project.warnings[0]


def test_what_uses_rocm_is_built_for_each_back_end_that_it_allows(plan):
    result = plan(
        {
            "A/Gpu/BuildFile.xml": f'<iftool name="rocm"><use name="rocm"/>{EXPORT}</iftool>',
            "A/Gpu/src/cpu/here.cc": "",
            "A/Gpu/src/cuda/there.cc": "",
            "A/User/plugins/BuildFile.xml": '<library file="*.cc *.hip.cc" name="P"><use name="A/Gpu"/></library>',
            "A/User/plugins/k.hip.cc": "",
            "A/Amd/BuildFile.xml": f'<use name="rocm"/><flags SEPTUM_BACKENDS="rocm"/>{EXPORT}',
            "A/Amd/src/x.cc": "",
            "A/Amd/plugins/y.cc": "",
            "A/Nvidia/BuildFile.xml": f'<iftool name="cuda"><use name="cuda"/>{EXPORT}</iftool>',
            "A/Nvidia/src/x.cc": "",
        }
    )
    assert products(result) == ["cpu/lib/libAGpu-cpu.so", "cpu/lib/pluginP.so"]
    objects = sorted(target.rsplit("/", 1)[1] for target in result.steps if target.endswith(".o"))
    assert objects == ["here.cc.o", "k.hip.cc.o"]
    assert "-D__HIPCC__" in command(result, "k.hip.cc.o")


@pytest.mark.parametrize("name", ["k.hip", "k.cu"])
def test_other_names_of_device_sources_are_built_alike(plan, name):
    result = plan({f"A/B/plugins/{name}": ""})
    assert products(result) == ["cpu/lib/pluginABPlugins.so"]
    assert "-D__HIPCC__" in command(result, f"{name}.o")


def test_flags_reach_their_own_product_alone(plan):
    text = """<flags CPPDEFINES="ALL"/>
        <bin file="one.cc"><flags CPPDEFINES="'NAME=a b'" CXXFLAGS="-O3 -DX=&lt;" LDFLAGS="-s"/></bin>
        <bin file="two.cc"/>"""
    result = plan({"A/B/bin/BuildFile.xml": text, "A/B/bin/one.cc": "", "A/B/bin/two.cc": ""})
    one, two = set(command(result, "one.cc.o")), set(command(result, "two.cc.o"))
    assert {"-DNAME=a b", "-O3", "-DX=<"} <= one - two
    assert {"-DALL", "-O2", "-g1"} <= one & two
    assert not {"-Werror", "-DNDEBUG"} & (one | two)
    assert "-s" in command(result, "bin/one") and "-s" not in command(result, "bin/two")


def test_src_may_be_a_plugin_and_hold_dictionary_files(plan):
    files = {f"A/B/src/{name}": "" for name in ("x.cc", "classes.h", "classes_def.xml")}
    made = products(plan(files | {"A/B/BuildFile.xml": '<flags EDM_PLUGIN="1"/>'}))
    # There is a dictionary only where ROOT is installed.
    assert [name for name in made if "Dictionary" not in name] == ["host/lib/pluginAB.so"]


def test_a_buildfile_may_have_its_old_name(plan):
    files = {"A/B/src/x.cc": "", "A/B/BuildFile": "<use name=FWCore/Framework>\n<flags EDM_PLUGIN=1>"}
    assert products(plan(files)) == ["host/lib/pluginAB.so"]


def test_a_physics_package_that_is_not_here_still_brings_the_framework(plan):
    result = plan({"A/B/plugins/a.cc": "", "A/B/plugins/BuildFile.xml": '<use name="PhysicsTools/PatAlgos"/>'})
    assert links(result, "pluginABPlugins.so", "libFWCoreFramework.so")


def test_parameters_bring_the_logger_as_in_cmssw(plan):
    result = plan({"A/B/src/a.cc": "", "A/B/BuildFile.xml": '<use name="FWCore/ParameterSet"/>'})
    assert links(result, "libAB.so", "libFWCoreMessageLogger.so")


def test_jobs_need_no_tests(plan):
    result = plan({"A/B/test/BuildFile.xml": '<bin file="t.cc"/>', "A/B/test/t.cc": "", "A/B/plugins/p.cc": ""})
    assert [target for target in result.targets({"jobs"}) if "/test/" in target] == []
    assert result.targets({"A/B/test"})[-1].endswith("/host/test/t")


@pytest.mark.parametrize("text", ["packages = 3", "headers = []", "oops", '[headers]\n"a.h" = ["../../x.h"]'])
def test_a_bad_alias_table_is_named(plan, text):
    with pytest.raises(SeptumError, match="A/B/aliases.toml: "):
        plan({"A/B/BuildFile.xml": "", "A/B/aliases.toml": text})
