"""How the launcher provides the environment. A script stands in for the package manager."""

import shutil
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


@pytest.fixture
def start(tmp_path):
    """Runs a copy of the launcher with nothing on PATH but basic programs, and what the test puts in bin/."""
    write_files(tmp_path, {"one/environment.yml": "a", "two/environment.yml": "a", "three/environment.yml": "b"})
    (tmp_path / "bin").mkdir()
    for name in ("readlink", "uname", "sha256sum", "cut", "flock", "mkdir", "rm", "chmod"):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    for checkout in ("one", "two", "three"):
        shutil.copy(ROOT / "septum", tmp_path / checkout)

    def run(checkout="one", expect=0, **variables):
        clean = {"PATH": f"{tmp_path}/bin", "HOME": str(tmp_path), "XDG_CACHE_HOME": "", "SEPTUM_ENV": ""}
        return run_checked([tmp_path / checkout / "septum", "build"], tmp_path, clean | variables, expect)

    return run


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


def test_without_a_package_manager_it_says_what_to_install(start):
    assert "needs micromamba, mamba or conda" in start(expect=1).stderr


def test_an_existing_environment_may_be_named(start, tmp_path):
    assert "SEPTUM_ENV must name" in start(SEPTUM_ENV="mine", expect=1).stderr
    write_files(tmp_path, {"mine/bin/python3": "#!/bin/sh\necho mine"})
    assert start(SEPTUM_ENV="mine").stdout == "mine\n"
