"""The devices on which tests can run, and how a test is confined to one."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from septum import allowance, backends
from septum.errors import SeptumError, did_you_mean, say
from septum.known_backends import GPUS, LABEL_OF

CPU = "cpu"
TARGETS_VARIABLE = "AMDGPU_TEST_TARGETS"
_LISTED_GPU = re.compile(r"^ *(\d+) +(\S+) +(.*?)( \(unsupported\))?$", re.MULTILINE)
_MOST_CPU_DEVICES = 16
_BYTES_PER_TEST = 3 << 29  # some run the compiler


@dataclass(frozen=True)
class Device:
    target: str  # an architecture, such as gfx90a or sm_90, or cpu; to CTest, a type of resource
    id: str
    slots: int = 1
    name: str = ""

    @property
    def backend(self) -> str:
        return backend_of(self.target) or CPU

    def __str__(self) -> str:
        return f"{self.target}:{self.id}"


def backend_of(target: str) -> str | None:
    gpus = (name for name, gpu in GPUS.items() if re.fullmatch(f"{gpu.architecture_prefix}[0-9a-f]+", target))
    return CPU if target == CPU else next(gpus, None)


def default_parallelism() -> int:
    return allowance.tasks_at_once(_BYTES_PER_TEST, max(2, allowance.cores()))


def _cpu_name() -> str:
    return backends.devices(CPU, ())[0]


def _cpu_devices(slots_if_alone: int) -> list[Device]:
    """Several stand in for as many GPUs, so they have a slot each."""
    text = os.environ.get("SEPTUM_CPU_DEVICES") or "1"
    if not (text.isascii() and text.isdecimal() and 1 <= int(text) <= _MOST_CPU_DEVICES):
        raise SeptumError(f"SEPTUM_CPU_DEVICES is '{text}', but must be from 1 to {_MOST_CPU_DEVICES}")
    count = int(text)
    return [Device(CPU, str(n), slots_if_alone if count == 1 else 1, _cpu_name()) for n in range(count)]


def _gpus(build_path: Sequence[str]) -> list[Device]:
    """Those that the built code suits. Any other gets a warning."""
    return [device for backend in filter(_is_allowed, GPUS) for device in _gpus_of(backend, build_path)]


def _is_allowed(backend: str) -> bool:
    return (os.environ.get("SEPTUM_ACCELERATOR") or LABEL_OF[backend]) == LABEL_OF[backend]


def _gpus_of(backend: str, build_path: Sequence[str]) -> list[Device]:
    try:
        listing = backends.probe(backend, build_path, "rocmComputeCapabilities")
    except backends.UnavailableAccelerator as cause:
        if backends.has_driver(backend):
            say(f"warning: not using {LABEL_OF[backend]}: {cause}")
        return []
    found = []
    for index, target, name, is_unsupported in _LISTED_GPU.findall(listing):
        if is_unsupported:
            say(f"warning: not using {target}:{index} ({name}): add {target} to septum build --arch")
        else:
            found.append(Device(target, index, 1, name))
    return found


def parse_targets(text: str | None) -> list[str]:
    """From the option if it is given, else from the variable. Features, as in gfx90a:xnack-, do not count."""
    words = re.split(r"[\s,;]+", os.environ.get(TARGETS_VARIABLE, "") if text is None else text)
    targets = [word.partition(":")[0].lower() for word in words if word]
    return list(dict.fromkeys(CPU if target in ("x86-64", "x86_64") else target for target in targets))


def find(build_path: Sequence[str], targets: Sequence[str], cpu_slots: int) -> list[Device]:
    """This machine's GPUs. The CPU counts if there is none, or if it is asked for."""
    found = [] if list(targets) == [CPU] else _gpus(build_path)
    if CPU in targets or not found:
        found += _cpu_devices(cpu_slots)
    return _keep(found, targets, "this machine has")


def check(listed: Sequence[Device], build_path: Sequence[str], targets: Sequence[str], file: str) -> list[Device]:
    """The wanted ones of a file's devices. Its GPUs must be this machine's; the CPU presents any number of devices."""
    wanted = _keep(listed, targets, f"{file} lists")
    present = {str(gpu): gpu for gpu in _gpus(build_path)} if any(each.target != CPU for each in wanted) else {}
    if absent := [str(each) for each in wanted if each.target != CPU and str(each) not in present]:
        raise SeptumError(
            f"{file} lists {', '.join(absent)}, but the usable GPUs here are: {', '.join(present) or 'none'}. "
            "Write it again with generate_resource_spec, or choose with --targets"
        )
    return [replace(each, name=_cpu_name() if each.target == CPU else present[str(each)].name) for each in wanted]


def _keep(devices: Sequence[Device], targets: Sequence[str], owner: str) -> list[Device]:
    allowed = [device for device in devices if _is_allowed(device.backend)]
    if not allowed:
        raise backends.UnavailableAccelerator(f"{owner} no usable device for {os.environ['SEPTUM_ACCELERATOR']}")
    known = list(dict.fromkeys(device.target for device in allowed))
    for target in targets:
        if target not in known:
            raise SeptumError(
                f"--targets or {TARGETS_VARIABLE} names '{target}', but {owner} only {', '.join(known)}"
                f"{did_you_mean(target, known)}"
            )
    return [device for device in allowed if device.target in targets or not targets]


def by_target(devices: Sequence[Device]) -> dict[str, list[Device]]:
    families: dict[str, list[Device]] = {}
    for device in devices:
        families.setdefault(device.target, []).append(device)
    return families


def confine(environment: dict[str, str], device: Device | None) -> dict[str, str]:
    """The variables with which a test, and each job that it starts, sees this device alone; for None, the CPU."""
    inherited = ("CTEST_RESOURCE_GROUP", "SEPTUM_CPU_DEVICES", "SEPTUM_TEST_DEVICE", TARGETS_VARIABLE)
    result = {name: value for name, value in environment.items() if not name.startswith(inherited)}
    backend = device.backend if device else CPU
    preferred = list(LABEL_OF)[: list(LABEL_OF).index(backend)]
    # Only where it is needed, since it overrides the accelerators that a test's configuration asks for.
    if "SEPTUM_ACCELERATOR" in result or any(map(backends.has_driver, preferred)):
        result["SEPTUM_ACCELERATOR"] = LABEL_OF[backend]
    if device is None:
        return result
    if backend != CPU:
        result |= backends.only_gpu(backend, int(device.id), environment)
    return result | {
        "SEPTUM_TEST_DEVICE": str(device),
        "CTEST_RESOURCE_GROUP_COUNT": "1",
        "CTEST_RESOURCE_GROUP_0": device.target,
        f"CTEST_RESOURCE_GROUP_0_{device.target.upper()}": f"id:{device.id},slots:1",
    }
