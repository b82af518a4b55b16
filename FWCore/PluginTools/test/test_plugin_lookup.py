"""Finding and loading plugins. Faults are staged in a build folder that precedes the real ones, like an area's."""

import os
import shutil
from pathlib import Path

import pytest

from septum.testing.fixtures import run_checked

OTHER_CMS = 8001
HEADER = "septum-plugin-index 1\n"
MODULE = "CMS EDM Framework Module"
TEST_PACKAGE = "FWCore/PluginTools/test"  # The index keeps test plugins apart from their package.
BUILD_PATH = os.environ["SEPTUM_BUILD_PATH"]
MODULES, SHAPES = (f"pluginFWCorePluginToolsTest{name}.so" for name in ("Modules", "Shapes"))


def job(module):
    return f"""
        process = cms.Process("Test")
        process.options.accelerators = ["cpu"]
        process.source = cms.Source("EmptySource")
        process.maxEvents.input = 1
        process.module = cms.EDAnalyzer({module})
        process.path = cms.Path(process.module)
    """


def listing(library, name, package="My/Package"):
    return f"{HEADER}package\t{package}\nlibrary\t{library}\nplugin\t{MODULE}\t{name}\n"


def built(library):
    return Path(BUILD_PATH.split(":")[-1], "host/lib", library)


class StagedBuild:
    def __init__(self, folder):
        self.folder = folder
        self.env = {"SEPTUM_BUILD_PATH": f"{folder}:{BUILD_PATH}"}
        self.index = self.write_index(HEADER)
        self.lib = self.index.parent

    def write_index(self, text, variant="host"):
        index = self.folder / variant / "lib/plugins.index"
        index.parent.mkdir(parents=True, exist_ok=True)
        index.write_text(text, "utf-8")
        return index


@pytest.fixture
def staged(tmp_path):
    return StagedBuild(tmp_path / "mon été")


@pytest.fixture
def refusal(cmsrun, staged):
    return lambda name: cmsrun(job(repr(name)), env=staged.env, expect=OTHER_CMS).stderr


@pytest.fixture
def tool(tmp_path):
    return lambda *command, expect=0, env=None: run_checked(command, tmp_path, env, expect)


def test_a_misspelt_plugin_gets_the_nearest_name(refusal):
    message = refusal("plugintest::echoAll")
    assert "PluginNotFound" in message and "Did you mean 'plugintest::EchoAll'?" in message
    assert "its namespace: 'plugintest::EchoAll'" in refusal("EchoAll")


def test_a_cmssw_plugin_that_is_left_out_says_so(refusal):
    message = refusal("TriggerResultsFilter")
    assert "is not supported by Septum" in message and "Did you mean" not in message


def test_a_plugin_of_another_category_is_said_to_be_so(refusal):
    assert "'EmptySource' is a source, but is used as a module" in refusal("EmptySource")


@pytest.mark.parametrize("backend", ["rocm", "novel"])
def test_a_plugin_of_another_back_end_is_said_to_be_so(refusal, staged, backend):
    staged.write_index(listing("pluginMine.so", "Mine"), backend)
    assert f"built only for {backend}, and the back end in use is cpu" in refusal("Mine")


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (None, "is missing"),
        ("", "is empty"),
        ("septum-plugin-index 2\n", "is damaged or from another version"),
        (HEADER + "package\tMy/Package\nplugin\tno\tlibrary\n", "is damaged in line 3"),
        (listing("pluginMine.so", "Mine")[:-2], "is damaged: it is cut short in line 4"),
    ],
)
def test_an_unusable_index_is_named_with_the_remedy(refusal, staged, text, fault):
    if text is None:
        staged.index.unlink()
    else:
        staged.write_index(text)
    message = refusal("plugintest::EchoAll")
    assert f"{staged.index} {fault}" in message and "septum build" in message


def test_a_stale_index_is_told_from_a_missing_plugin(refusal, staged):
    staged.write_index(listing("pluginMine.so", "Mine"))
    assert f"stale: it places 'Mine' in {staged.lib}/pluginMine.so, which does not exist" in refusal("Mine")
    (staged.lib / "pluginMine.so").symlink_to(built(SHAPES))
    assert "pluginMine.so, which does not define it. Run 'septum build'" in refusal("Mine")


def test_a_damaged_library_is_named(refusal, staged):
    staged.write_index(listing("pluginMine.so", "Mine"))
    (staged.lib / "pluginMine.so").write_text("no library")
    assert f"cannot load {staged.lib}/pluginMine.so" in refusal("Mine")


@pytest.mark.skipif(not shutil.which("g++"), reason="no compiler")
def test_an_unresolved_symbol_is_named_readably(refusal, staged, tool, tmp_path):
    (tmp_path / "mine.cc").write_text("namespace my { int absent(double); }\nint use() { return my::absent(1); }\n")
    tool("g++", "-shared", "-fPIC", "mine.cc", "-o", staged.lib / "pluginMine.so")
    staged.write_index(listing("pluginMine.so", "Mine"))
    assert "undefined symbol: my::absent(double)" in refusal("Mine")
    result = tool("edmPluginRefresh", staged.lib / "pluginMine.so", "--index", "fragment", expect=1)
    assert "undefined symbol: my::absent(double)" in result.stderr
    assert not (tmp_path / "fragment").exists()


def test_one_name_in_two_libraries_names_both(refusal, staged, tool):
    staged.write_index(listing("pluginMine.so", "plugintest::EchoAll"))
    message = refusal("plugintest::EchoAll")
    assert "pluginMine.so (package My/Package)" in message and f"{MODULES} (package {TEST_PACKAGE})" in message
    both = f"  plugintest::EchoAll\n    {staged.lib}/pluginMine.so\n    {built(MODULES)}\n"
    assert both in tool("edmPluginDump", "--all_files", env=staged.env).stdout


def test_an_earlier_package_hides_all_plugins_of_its_namesake(cmsrun, refusal, staged):
    shutil.copy(built(MODULES), staged.lib / "pluginMine.so")
    staged.write_index(listing("pluginMine.so", "plugintest::EchoAll", package=TEST_PACKAGE))
    assert "ptMin" in cmsrun(job("'plugintest::EchoAll'"), env=staged.env).stdout
    assert "cannot find a module named 'plugintest::MakeShape'" in refusal("plugintest::MakeShape")


def test_only_the_libraries_that_a_job_names_are_loaded(cmsrun):
    loaded = cmsrun(job("'plugintest::EchoAll'"), env={"LD_DEBUG": "files"}).stderr
    assert MODULES in loaded and SHAPES not in loaded


def test_a_factory_loads_its_plugin_from_several_threads(cmsrun):
    assert (
        cmsrun(job("'plugintest::MakeShape', shape=cms.string('TestSquare')")).stdout == "tried 4 4 4 4\nmade 9 of 1\n"
    )


def test_for_an_unknown_name_try_to_create_gives_null_and_create_throws(cmsrun):
    result = cmsrun(job("'plugintest::MakeShape', shape=cms.string('TestSqare')"), expect=OTHER_CMS)
    assert result.stdout.startswith("tried -1 -1 -1 -1\n")
    assert "a plugin of the factory 'Test shapes' named 'TestSqare'. Did you mean 'TestSquare'?" in result.stderr


def test_refresh_lists_a_librarys_plugins(tool, tmp_path):
    tool("edmPluginRefresh", built(SHAPES), "--index", "fragment")
    assert (tmp_path / "fragment").read_text() == f"library\t{SHAPES}\nplugin\tTest shapes\tTestSquare\n"
    assert "cannot write" in tool("edmPluginRefresh", built(SHAPES), "--index", "/dev/full", expect=1).stderr


def test_dump_lists_plugins_by_category(tool):
    assert "Category Test shapes:\n  TestSquare\n" in tool("edmPluginDump").stdout
    assert f"  TestSquare\n    {built(SHAPES)}\n" in tool("edmPluginDump", "-f").stdout
    assert "SEPTUM_BUILD_PATH is not set" in tool("edmPluginDump", env={"SEPTUM_BUILD_PATH": ""}, expect=1).stderr


def test_help_shows_types_defaults_and_comments(tool):
    text = tool("edmPluginHelp", "-p", "plugintest::EchoAll", "-w", "50").stdout
    assert "    cuts: PSet\n      ptMin: double = 0.1\n        # The lowest transverse momentum that a\n" in text
    assert "    file: FileInPath (optional)\n" in text
    assert "      if 1: slope: double = 2.0\n" in text
    assert "#" not in tool("edmPluginHelp", "-p", "plugintest::EchoAll", "-b").stdout
    assert "numberOfThreads" in tool("edmPluginHelp", "-t", "options").stdout


def test_help_selects_by_library_and_label(tool):
    heading = f"plugintest::EchoAll (EDAnalyzer) in {MODULES}\n"
    assert tool("edmPluginHelp", "-l", MODULES, "-m", "echoTight", "-o").stdout == heading + "  label echoTight\n"
    assert tool("edmPluginHelp", "-l", MODULES, "-q").stdout.count("\n") == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "one of -p, -l, -a and -t is needed"),
        (["-p", "TestSqare"], "Did you mean 'TestSquare'?"),
        (["-a", "-w", "wide"], "('wide') for option '--lineWidth' is invalid"),
        (["-a", "-w", "0"], "the line width must be a positive number"),
        (["-t", "option"], "there are options"),
        (["--colour"], "usage:"),
    ],
)
def test_help_exits_with_1_on_a_bad_request(tool, arguments, message):
    assert message in tool("edmPluginHelp", *arguments, expect=1).stderr
