"""The `cpu` back end: the host compiler, after a rewrite of HIP's own syntax."""

from collections.abc import Sequence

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
        return [
            [host.cxx, *options, *unit.preprocessor, *AS_HIP, "-E", "-x", "c++", unit.source, "-o", expanded],
            [host.python, "-m", "septum.hiprewrite", expanded, rewritten],
            [*host.ccache, host.cxx, *_KERNEL_OPTIONS, *options, "-c", rewritten, "-o", unit.target],
            ["rm", "--", expanded, rewritten],
        ]

    def archive(self, objects: Sequence[str], target: str) -> list[Command]:
        return []  # Kernels and device functions are ordinary exported symbols.

    def link(self, link: Link) -> list[Command]:
        return [self._host.link(link)]
