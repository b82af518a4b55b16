"""Help, `devices`, and how the command line finds areas and ready jobs."""

import argparse
import re
import tomllib

import pytest

from septum import cli
from septum.testing.fixtures import write_files
from septum.workspace import INSTALLED, ROOT, area_around

DOCS = "".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))
PACKAGE = {"Demo/Pkg/plugins/BuildFile.xml": ""}


@pytest.mark.parametrize("command", cli._COMMANDS)
def test_every_command_and_option_has_help_and_is_in_the_manual(command):
    parser = cli._parser(command)
    commands = next(action for action in parser._actions if isinstance(action, argparse._SubParsersAction))
    assert re.search(rf"^ +{command} ", parser.format_help(), re.MULTILINE)
    assert f"septum {command}" in (ROOT / "docs/commands.md").read_text("utf-8")
    assert commands.choices[command].format_help().startswith("usage: septum")
    for action in (*parser._actions, *commands.choices[command]._actions):
        if action is not commands and action.help != argparse.SUPPRESS:
            assert action.help, action.dest
            assert not action.option_strings or any(name in DOCS for name in action.option_strings), action.dest


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in (ROOT / "docs").glob("*.md") if f"(docs/{page.name})" not in readme] == []


def test_the_version_is_the_projects(launcher):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert launcher("--version").stdout == f"septum {version}\n"


@pytest.mark.parametrize("command, text", [("exec", "usage: septum exec"), ("run", "--trace"), ("run", "--area")])
def test_commands_that_pass_their_arguments_on_have_help_too(launcher, command, text):
    assert text in launcher(command, "--help").stdout


@pytest.mark.parametrize(
    "words, passed_on",
    [
        ("--report r.json --accelerator cpu job.py", "--report r.json job.py"),
        ("-n4 --strict --accelerator=cpu --trace=t --no-build job --area x", "-n4 --strict --trace=t job --area x"),
        ("--accelerator cpu --report --area -- --no-build", "--report --area -- --no-build"),
    ],
)
def test_the_launchers_options_may_stand_among_cmsruns(words, passed_on):
    options = cli._parse(["run", *words.split()])
    assert (options.accelerator, options.area, options.rest) == ("cpu", None, passed_on.split())


def test_a_misspelt_command_gets_the_nearest(launcher):
    assert "did you mean 'devices'" in launcher("device", expect=2).stderr


def test_devices_says_what_is_missing_or_broken(launcher, tmp_path):
    write_files(tmp_path, {"rocm/bin/hipcc": "#!/bin/sh\necho no clang here >&2; exit 3"})
    variables = {"CUDA_PATH": str(tmp_path), "ROCM_PATH": f"{tmp_path}/rocm", "SEPTUM_ACCELERATOR": ""}
    text = launcher("devices", env=variables).stdout
    assert "nvcc was not found" in text and "hipcc does not run: no clang here" in text
    assert re.search(r"^cpu \(cpu back end\): usable\n  compiler  \S*g\+\+ \d+\.\d", text, re.MULTILINE)
    assert text.count("not usable") == text.count("  because ")


def test_a_ready_job_is_found_from_any_folder_unless_that_has_its_own(launcher, tmp_path):
    assert "Begin processing" in launcher("run", "config/addition_cfg.py", "size=8").stderr
    write_files(tmp_path, {"config/addition_cfg.py": "raise ValueError('my own')"})
    assert "my own" in launcher("run", "config/addition_cfg.py", expect=None).stderr


@pytest.mark.parametrize(
    "files, here, area",
    [
        (PACKAGE, ".", "."),
        (PACKAGE, "Demo", "."),
        (PACKAGE, "Demo/Pkg/plugins", "."),
        (PACKAGE, "unrelated", None),
        (PACKAGE | {f"{INSTALLED}/link": ""}, "output/today", "."),
        ({f"{INSTALLED}/link": ""}, ".", None),
        ({"src/Demo/Pkg/BuildFile.xml": ""}, ".", "."),
        ({"src/Demo/Pkg/BuildFile.xml": ""}, "src", "."),
        ({"src/Demo/Pkg/BuildFile.xml": ""}, "src/Demo/Pkg", "."),
        ({"venv/lib/python/x.py": "", "Notes/Old/plugins/list.txt": ""}, ".", None),
        ({"home/Downloads/Pkg/BuildFile.xml": ""}, "home", None),
        ({"python/septum/workspace.py": ""} | PACKAGE, "Demo/Pkg", None),
    ],
)
def test_the_area_is_found_from_inside_it(tmp_path, monkeypatch, files, here, area):
    write_files(tmp_path, files)
    (tmp_path / here).mkdir(parents=True, exist_ok=True)
    monkeypatch.chdir(tmp_path / here)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    assert area_around() == (area and str(tmp_path.resolve()))
