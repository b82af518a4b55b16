"""How the launcher provides the environment. Scripts stand in for the package managers and for sudo."""

import os
import pty
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from septum.testing.fixtures import run_checked, write_files
from septum.workspace import ROOT

MANAGER = """#!/bin/sh
echo "$@" >>"$HOME/calls"
while [ "$1" != --prefix ]; do shift; done
[ ! -e "$2" ] || exit 9
mkdir -p "$2/bin"
printf '#!/bin/sh\\necho "$0"\\n' >"$2/bin/python3"
chmod +x "$2/bin/python3"
echo progress
[ -z "$INTERRUPT" ]
"""
DEBIAN_TOOLS = {
    "bin/id": '#!/bin/sh\necho "${USER_ID:-1000}"',
    "bin/sudo": '#!/bin/sh\necho sudo >>"$HOME/calls"\nexec "$@"',
    "bin/apt-get": '#!/bin/sh\necho apt-get "$@" >>"$HOME/calls"\n[ "$2" != "${FAILING:-}" ]',
    "bin/dpkg-query": """#!/bin/sh
shift 3
for name; do
  case " $ABSENT " in *" $name "*) printf ' %s=config-files ' "$name" ;; *) printf ' %s=installed ' "$name" ;; esac
done
""",
    "usr/bin/python3": '#!/bin/sh\necho "$SEPTUM_ENV $3"',
}


@pytest.fixture
def start(tmp_path):
    """Runs a copy of the launcher with nothing on PATH but basic programs, and what the test puts in bin/."""
    write_files(tmp_path, {"one/environment.yml": "a", "two/environment.yml": "a", "three/environment.yml": "b"})
    (tmp_path / "bin").mkdir()
    for name in ("readlink", "uname", "sha256sum", "cut", "flock", "mkdir", "rm", "chmod", "env"):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    for checkout in ("one", "two", "three"):
        for name in ("septum", "debian.sh"):
            text = (ROOT / name).read_text().replace("/etc/os-release", '"$HOME/os-release"')
            write_files(tmp_path / checkout, {name: text.replace("prefix=/usr", "prefix=$HOME/usr")})

    def run(checkout="one", expect=0, command="build", typed=None, **variables):
        clean = {"PATH": f"{tmp_path}/bin", "HOME": str(tmp_path), "XDG_CACHE_HOME": "", "SEPTUM_ENV": ""}
        arguments = [tmp_path / checkout / "septum", command]
        if typed is None:
            return run_checked(arguments, tmp_path, clean | variables, expect)
        keyboard, terminal = pty.openpty()
        with open(keyboard, "wb"), open(terminal, "rb"):
            os.write(keyboard, typed.encode())
            result = subprocess.run(
                arguments, env=clean | variables, stdin=terminal, capture_output=True, text=True, timeout=60
            )
        assert result.returncode == expect, result.stderr
        return result

    return run


@pytest.fixture
def debian(tmp_path):
    """Makes this a Debian 12 with no conda tool. Returns a function that gives what has been run."""
    write_files(tmp_path, DEBIAN_TOOLS | {"os-release": 'ID=debian\nVERSION_ID="12"\n', "calls": ""})
    return lambda: (tmp_path / "calls").read_text().splitlines()


@pytest.mark.parametrize("manager", ["micromamba", "mamba", "conda"])
def test_the_environment_is_made_once_for_all_checkouts_with_the_same_file(start, tmp_path, manager):
    write_files(tmp_path, {f"bin/{manager}": MANAGER})
    with ThreadPoolExecutor() as pool:
        one, two = pool.map(start, ["one", "two"])
    assert one.stdout == two.stdout and one.stdout.startswith(f"{tmp_path}/.cache/septum/env-")
    assert "progress" in one.stderr + two.stderr
    assert start().stderr == ""
    assert len((tmp_path / "calls").read_text().splitlines()) == 1
    assert start("three").stdout != one.stdout


def test_a_half_made_environment_is_made_again(start, tmp_path):
    write_files(tmp_path, {"bin/micromamba": MANAGER})
    assert "could not create the environment" in start(INTERRUPT="1", expect=1).stderr
    assert "creating the environment" in start().stderr


@pytest.mark.parametrize(
    "release", [None, "ID=almalinux\nVERSION_ID=9.4", "ID=debian\nVERSION_ID=11", "ID=ubuntu\nVERSION_ID=22.04"]
)
def test_without_a_conda_tool_other_systems_are_told_what_to_install(start, debian, tmp_path, release):
    (tmp_path / "os-release").unlink()
    write_files(tmp_path, {"os-release": release} if release else {})
    message = start(expect=1).stderr
    assert "needs micromamba, mamba or conda" in message and "libtbb-dev" in message and debian() == []


@pytest.mark.parametrize(
    "release, boost",
    [
        ("ID=debian\nVERSION_ID=12", "libboost1.81-dev"),
        ("ID=debian\nVERSION_ID=13", "libboost-dev"),
        ("ID=debian", "libboost-dev"),
        ("ID=ubuntu\nVERSION_ID=24.04", "libboost-dev"),
    ],
)
def test_after_a_yes_the_missing_packages_are_installed_with_sudo(start, debian, tmp_path, release, boost):
    write_files(tmp_path, {"os-release": release})
    result = start(typed="y\n", ABSENT="scons libboost-dev libboost1.81-dev")
    assert result.stdout == "system build\n"
    assert "ROOT and Parquet are left out" in result.stderr and "with sudo apt-get? [y/N]" in result.stderr
    install = f"apt-get -qq install --no-install-recommends scons {boost}"
    assert debian() == ["sudo", "apt-get -qq update", "sudo", install]


@pytest.mark.parametrize(
    "typed, user", [("n\n", "1000"), ("\n", "1000"), ("\x04", "1000"), (None, "1000"), ("n\n", "0")]
)
def test_without_a_yes_nothing_is_installed_and_the_command_is_shown(start, debian, typed, user):
    result = start(typed=typed, expect=1, ABSENT="g++ scons", USER_ID=user)
    assert "apt-get install --no-install-recommends g++ scons\n" in result.stderr and debian() == []


def test_root_without_a_terminal_needs_no_sudo_and_no_answer(start, debian):
    assert start(ABSENT="scons", USER_ID="0", FAILING="update").stdout == "system build\n"
    assert debian() == ["apt-get -qq update", "apt-get -qq install --no-install-recommends scons"]
    assert "could not be installed" in start(ABSENT="scons", USER_ID="0", FAILING="install", expect=1).stderr


def test_without_sudo_it_says_what_to_ask_for(start, debian, tmp_path):
    (tmp_path / "bin/sudo").unlink()
    assert "administrator" in start(typed="y\n", expect=1, ABSENT="scons").stderr


def test_once_built_from_the_systems_packages_it_is_silent(start, debian, tmp_path):
    assert "ROOT and Parquet are left out" in start().stderr
    os.utime(tmp_path / "one/debian.sh", (0, 0))
    write_files(tmp_path, {"one/build/system/stamp.json": ""})
    assert start().stderr == "" and debian() == []


@pytest.mark.parametrize("option", ["--help", "--version"])
def test_asking_for_help_installs_nothing(start, debian, tmp_path, option):
    write_files(tmp_path, {"bin/micromamba": MANAGER, "bin/python3": '#!/bin/sh\n[ "$2" = -c ] || echo "$3"'})
    assert start(command=option).stdout == f"{option}\n" and debian() == []


def test_an_existing_environment_may_be_named(start, tmp_path):
    assert "SEPTUM_ENV must name" in start(SEPTUM_ENV="mine", expect=1).stderr
    write_files(tmp_path, {"mine/bin/python3": "#!/bin/sh\necho mine"})
    assert start(SEPTUM_ENV="mine").stdout == "mine\n"
