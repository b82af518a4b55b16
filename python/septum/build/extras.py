"""Packages from conda-forge that only some builds need. Each set gets a prefix of its own, beside the environment."""

import fcntl
import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from septum.errors import SeptumError, say
from septum.workspace import PREFIX

HOW_TO_ENABLE = (
    "put micromamba, mamba or conda on PATH and use Septum's conda environment, so that it is installed for you"
)
_INSTALLERS = ("micromamba", "mamba", "conda")
# What is installed later is loaded into the environment's processes, and linked with its C library.
_SHARED_WITH_ENVIRONMENT = ("libgcc", "libstdcxx")


def installer() -> str | None:
    """None if there is none, or if the compiler is the system's, whose libraries do not mix with conda-forge's."""
    return next(filter(shutil.which, _INSTALLERS), None) if (PREFIX / "conda-meta").is_dir() else None


def as_in_environment(*names: str) -> list[str]:
    """Specifications of the versions that the environment has of these packages."""
    records = (
        json.loads(file.read_bytes()) for name in names for file in PREFIX.glob(f"conda-meta/{name}-[0-9]*.json")
    )
    return [f"{record['name']}={record['version']}" for record in records]


def prefix_of(packages: Iterable[str]) -> Path:
    key = hashlib.sha256("\n".join([str(PREFIX), *sorted(packages)]).encode()).hexdigest()[:12]
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "septum", f"extra-{key}")


def marker_of(packages: Iterable[str]) -> Path:
    return prefix_of(packages) / ".complete"


def can_provide(packages: Iterable[str]) -> bool:
    return marker_of(packages).exists() or installer() is not None


def provide(packages: Iterable[str]) -> Path:
    """Their prefix, which is created on first use. It cannot be moved, so it counts only once its marker exists."""
    packages = sorted(packages)
    prefix = prefix_of(packages)
    if (prefix / ".complete").exists():
        return prefix
    names = ", ".join(packages)
    program = installer()
    if program is None:
        raise SeptumError(f"installing {names} needs a conda environment, and micromamba, mamba or conda on PATH")
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with open(f"{prefix}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (prefix / ".complete").exists():
                say(f"installing {names} in {prefix} with {program}; this happens once")
                _create(program, prefix, packages)
    except OSError as error:
        raise SeptumError(f"cannot install {names} in {prefix}: {error.strerror}") from None
    return prefix


def _create(program: str, prefix: Path, packages: list[str]) -> None:
    shutil.rmtree(prefix, ignore_errors=True)
    command = [program, "create", "--quiet", "--yes", "--override-channels", "--channel", "conda-forge"]
    command += ["--prefix", str(prefix), *packages, *as_in_environment(*_SHARED_WITH_ENVIRONMENT)]
    if subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.__stderr__).returncode != 0:
        raise SeptumError(f"{program} could not install {', '.join(packages)}; its messages are above")
    (prefix / ".complete").touch()
