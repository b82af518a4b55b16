"""The `cpu` back end: the host compiler, after a rewrite of HIP's own syntax."""

from collections.abc import Sequence
from dataclasses import replace

from septum.build.toolchain import Command, Compilation, HostToolchain, Link

from ._flags import AS_HIP, portable, runtime_flags

# Without -fno-semantic-interposition an exported kernel is not inlined into the loop over its block's threads.
_KERNEL_OPTIONS = ["-falign-loops=64", "-fno-semantic-interposition", "-fno-math-errno", "-Wno-unknown-pragmas"]


class CpuToolchain:
    def __init__(self, host: HostToolchain, runtime: str, architectures: Sequence[str]) -> None:
        self._host = host
        self._runtime = runtime
        self.architectures = ["x86-64"]

    def preprocessor(self) -> list[str]:
        return runtime_flags("cpu", self._runtime, self.architectures)

    def libraries(self) -> list[str]:
        return []

    def compile(self, unit: Compilation) -> list[Command]:
        host = self._host
        options = ["-O3" if option == "-O2" else option for option in unit.options] + portable(unit.rocm_flags)
        expanded, rewritten = f"{unit.target}.hip.ii", f"{unit.target}.ii"
        preprocess = [host.cxx, *options, *unit.preprocessor, *AS_HIP, "-E", "-x", "c++", unit.source]
        return [
            [*preprocess, "-o", expanded],
            [host.python, "-m", "septum.hiprewrite", expanded, rewritten, *preprocess],
            [*host.ccache, host.cxx, *_KERNEL_OPTIONS, *options, "-c", rewritten, "-o", unit.target],
            ["rm", "--", expanded, rewritten],
        ]

    def archive(self, objects: Sequence[str], target: str) -> list[Command]:
        return []  # Kernels and device functions are ordinary exported symbols.

    def link(self, link: Link) -> list[Command]:
        # An inline function may have a branch for the device only where a device source compiled it. That copy serves
        # the host too, so it must win over those of host sources, in this product and in others.
        devices_first = replace(link, objects=link.device_objects, device_objects=link.objects)
        return [self._host.link(devices_first, ["-Wl,-Bsymbolic-functions"])]
