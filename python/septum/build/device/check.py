"""Inspects what was built for GPUs, without running it: `python -m septum.build.device.check BUILD_FOLDER`."""

import re
import struct
import sys
from collections.abc import Iterator
from pathlib import Path

from septum.errors import say
from septum.known_backends import GPUS

from . import _elf
from ._elf import Elf

_STUB = "__device_stub__"
_MUST_BE_LOCAL = re.compile(rf".*{_STUB}|__hip_|__fatbinwrap_|__cudaRegisterLinkedBinary")
_BUNDLE_MAGIC = b"__CLANG_OFFLOAD_BUNDLE__"
_BUNDLE_ENTRY = struct.Struct("<QQQ")


def amd_kernels(elf: Elf) -> dict[str, set[str]]:
    """The mangled names of the kernels in each AMD code object, by architecture."""
    sections = [section for section in elf.sections if elf.section_name(section) == ".hip_fatbin"]
    bundle = elf.data(sections[0]) if sections else b""
    if not bundle.startswith(_BUNDLE_MAGIC):
        return {}
    (count,) = struct.unpack_from("<Q", bundle, len(_BUNDLE_MAGIC))
    position = len(_BUNDLE_MAGIC) + 8
    kernels = {}
    for _ in range(count):
        offset, size, name_size = _BUNDLE_ENTRY.unpack_from(bundle, position)
        position += _BUNDLE_ENTRY.size + name_size
        _, is_amd, architecture = bundle[position - name_size : position].decode().partition("amdhsa--")
        if is_amd:
            names = (symbol.name for symbol in Elf(bundle[offset : offset + size]).symbols())
            kernels[architecture] = {name.removesuffix(".kd") for name in names if name.endswith(".kd")}
    return kernels


def faults(elf: Elf, backend: str) -> Iterator[str]:
    if elf.has_executable_stack():
        yield "asks for an executable stack"
    defined = [symbol for symbol in elf.symbols() if symbol.section != _elf.SHN_UNDEF]
    for symbol in defined:
        if symbol.binding != _elf.STB_LOCAL and not symbol.visibility and _MUST_BE_LOCAL.match(symbol.name):
            yield f"exports {symbol.name}"
    stubs = sorted(symbol.name for symbol in defined if _STUB in symbol.name)
    if backend == "rocm" and stubs:
        kernels = amd_kernels(elf)
        if not kernels:
            yield "launches kernels but has no AMD code object"
        for architecture, names in kernels.items():
            present = set(map(_comparable, names))
            yield from (f"has no {architecture} code for {stub}" for stub in stubs if _comparable(stub) not in present)


def _comparable(name: str) -> str:
    """Drops what differs between a stub and its kernel: a prefix, the length that counts it, and a unique suffix."""
    return re.sub(rf"\d+|{_STUB}|(\.|__(static|intern)__).*", "", name)


def _binaries(folder: Path) -> Iterator[tuple[Path, Elf]]:
    for path in sorted(path for part in ("lib", "bin", "test") for path in (folder / part).rglob("*")):
        if path.is_file() and (content := path.read_bytes()).startswith(b"\x7fELF"):
            yield path, Elf(content)


def _check(folder: Path) -> bool:
    found, files, kernels = [], 0, 0
    for path, elf in _binaries(folder):
        files += 1
        kernels += sum(map(len, amd_kernels(elf).values()))
        try:
            found += [f"{path} {fault}" for fault in faults(elf, folder.name)]
        except ValueError as error:
            found.append(f"{path}: {error}")
    if folder.name == "rocm" and kernels == 0:
        found.append(f"{folder} holds no kernels")
    for fault in found:
        say(fault)
    in_code_objects = f", {kernels} kernels in AMD code objects" if kernels else ""
    print(f"{folder.name}: {files} files{in_code_objects}, {len(found)} faults")
    return not found


def _main(arguments: list[str]) -> int:
    if len(arguments) != 1:
        say("usage: python -m septum.build.device.check BUILD_FOLDER")
        return 2
    folders = [folder for backend in GPUS if any(_binaries(folder := Path(arguments[0], backend)))]
    if not folders:
        say(f"neither the rocm nor the cuda back end is built in {arguments[0]}")
        return 1
    results = [_check(folder) for folder in folders]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(_main(sys.argv[1:]))
