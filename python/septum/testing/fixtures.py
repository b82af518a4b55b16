"""A pytest plugin, loaded for the project's tests and for an area's."""

import os
import subprocess
import textwrap
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import pytest

from septum.workspace import IS_BUNDLE, ROOT

_JOB_SECONDS = 240

# For a job that is to be checked when the CPU is tested, and to stay on the GPU when that is.
CHECKING_ON_CPU = {"SEPTUM_CPU_CHECK": "1" if os.environ.get("SEPTUM_BACKEND", "cpu") == "cpu" else "0"}

Job = Callable[..., subprocess.CompletedProcess[str]]


def pytest_configure() -> None:
    if "SEPTUM_BUILD_PATH" not in os.environ:
        raise pytest.UsageError("run the tests with ./septum test, or with ./septum exec pytest")


def run_checked(
    command: Sequence[object], cwd: Path, env: Mapping[str, str] | None, expect: int | None
) -> subprocess.CompletedProcess[str]:
    """Runs a program with `env` added to the environment, and asserts its exit status unless `expect` is None."""
    __tracebackhide__ = True
    result = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env={**os.environ, **(env or {})},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=_JOB_SECONDS,
    )
    # A shell sees exit codes modulo 256; a negative one is a signal.
    if expect is not None and result.returncode != (expect % 256 if expect >= 0 else expect):
        pytest.fail(
            f"exit status {result.returncode}, not {expect}, from {result.args}\n{result.stdout}{result.stderr}"
        )
    return result


@pytest.fixture
def cmsrun(tmp_path: Path) -> Job:
    """Runs a configuration, given as text or as a path, in tmp_path. `options` are cmsRun's; `args` the file's."""

    def run(
        config: str | Path,
        *args: object,
        options: Sequence[object] = (),
        env: Mapping[str, str] | None = None,
        expect: int | None = 0,
    ) -> subprocess.CompletedProcess[str]:
        __tracebackhide__ = True
        if isinstance(config, str) and ("\n" in config or not config.endswith(".py")):
            text, config = textwrap.dedent(config), tmp_path / "job_cfg.py"
            config.write_text(f"import FWCore.ParameterSet.Config as cms\n{text}", "utf-8")
        return run_checked(["cmsRun", *options, config, *args], tmp_path, env, expect)

    return run


@pytest.fixture
def launcher(tmp_path: Path) -> Job:
    """Runs ./septum in tmp_path."""
    if IS_BUNDLE:
        pytest.skip("a bundle cannot build")

    def run(
        *args: object, env: Mapping[str, str] | None = None, expect: int | None = 0
    ) -> subprocess.CompletedProcess[str]:
        __tracebackhide__ = True
        return run_checked([ROOT / "septum", *args], tmp_path, env, expect)

    return run


def write_files(folder: Path, files: Mapping[str, str]) -> Path:
    """Makes a tree, such as an area. A text that starts with #! becomes executable."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text), "utf-8")
        if text.startswith("#!"):
            (folder / name).chmod(0o755)
    return folder
