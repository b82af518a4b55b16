"""Chooses the back end of a process. Every job imports this, so it imports little."""

from __future__ import annotations

import os

from septum.known_backends import GPUS, LABEL_OF

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

NAMES = {label: name for name, label in LABEL_OF.items()}
LABELS = tuple(NAMES)  # in order of preference

_PROBE_SECONDS = 120


class UnavailableAccelerator(Exception):
    """None of the allowed accelerators can be used here."""


class Choice:
    def __init__(self, label: str, devices: list[str], warnings: list[str]) -> None:
        self.name = NAMES[label]
        self.label = label
        self.devices = devices
        self.warnings = warnings


def has_driver(backend: str) -> bool:
    return any(os.path.exists(file) for file in GPUS[backend].driver_files)


def inherited_build_path() -> list[str]:
    """The build folders that `septum run`, `exec` or `env` has named for this process."""
    return [folder for folder in os.environ.get("SEPTUM_BUILD_PATH", "").split(":") if folder]


def only_gpu(backend: str, position: int, environment: Mapping[str, str]) -> dict[str, str]:
    """The variable that hides all others. `position` counts the visible ones: a batch system may have hidden some."""
    variables = GPUS[backend].visibility_variables
    visible = next((environment[name].split(",") for name in variables if environment.get(name)), None)
    return {variables[0]: visible[position].strip() if visible else str(position)}


def choose(patterns: Sequence[str], build_path: Sequence[str] | None = None) -> Choice:
    """The first usable back end that the shell-style `patterns` allow; SEPTUM_ACCELERATOR overrides them."""
    if build_path is None:
        build_path = inherited_build_path()
    if forced := os.environ.get("SEPTUM_ACCELERATOR"):
        patterns = [forced]
    warnings: list[str] = []
    reasons: list[str] = []
    for label in _allowed(patterns):
        try:
            return Choice(label, devices(label, build_path), warnings)
        except UnavailableAccelerator as cause:
            reasons.append(f"{label}: {cause}")
            if has_driver(NAMES[label]):
                warnings.append(f"not using {label}: {cause}")
    reasons = reasons or [f"the known accelerators are {', '.join(LABELS)}"]
    raise UnavailableAccelerator("\n  ".join([f"no usable accelerator matches {list(patterns)}", *reasons]))


def devices(label: str, build_path: Sequence[str]) -> list[str]:
    """The names of that accelerator's devices. Raises UnavailableAccelerator, with the cause, if it cannot be used."""
    if label == "cpu":
        return [_cpu_name()]
    if not has_driver(NAMES[label]):
        raise UnavailableAccelerator("this machine has no such GPU, or its driver is not loaded")
    return probe(NAMES[label], build_path, "rocmIsEnabled", "--describe").splitlines()


def how_to_build(names: Iterable[str]) -> str:
    from septum.workspace import IS_BUNDLE, IS_WHEEL, launcher_command

    if IS_WHEEL:
        return f"install Septum again with pip install -C backends={','.join(names)}"
    command = f"build --backends {','.join(names)}"
    return f"run ./septum {command} and make the bundle again" if IS_BUNDLE else f"run {launcher_command()} {command}"


def _allowed(patterns: Sequence[str]) -> Sequence[str]:
    if "*" in patterns:
        return LABELS
    from fnmatch import fnmatchcase

    return [label for label in LABELS if any(fnmatchcase(label, pattern) for pattern in patterns)]


def _cpu_name() -> str:
    try:
        with open("/proc/cpuinfo", encoding="utf-8") as lines:
            return next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")), "CPU")
    except OSError:
        return "CPU"


def probe(backend: str, build_path: Sequence[str], name: str, *arguments: str) -> str:
    """Asks another process, so that a vendor's runtime is never loaded into a job that does not use it."""
    # A job would otherwise end well on the GPU, with none of the checks that it has asked for.
    if (checking := os.environ.get("SEPTUM_CPU_CHECK", "")).strip("0"):
        raise UnavailableAccelerator(f"SEPTUM_CPU_CHECK is {checking}, and only the CPU has the checking mode")
    programs = (os.path.join(folder, backend, "bin", name) for folder in build_path)
    program = next(filter(os.path.exists, programs), None)
    if program is None:
        raise UnavailableAccelerator(
            f"a GPU is present, but the {backend} back end is not built; {how_to_build(['cpu', backend])}"
        )
    import subprocess

    try:
        answer = subprocess.run(
            [program, *arguments], capture_output=True, text=True, errors="replace", timeout=_PROBE_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as failure:
        raise UnavailableAccelerator(str(failure)) from None
    if answer.returncode != 0 or not answer.stdout.strip():
        raise UnavailableAccelerator(answer.stderr.strip() or f"{program} found no device (status {answer.returncode})")
    return answer.stdout
