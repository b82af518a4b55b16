"""How one file is compiled and one product is linked, and what a back end adds to that.

Commands are argument lists, run without a shell in the top folder of the checkout or area. Paths inside that folder
are relative, so that ccache hits across checkouts. A changed command is run again.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

Command = list[str]


@dataclass(frozen=True)
class Compilation:
    source: str
    target: str  # the object file; intermediate files may add a suffix to it
    preprocessor: Sequence[str]  # -I, -isystem and -D
    options: Sequence[str]  # in g++'s spelling: -std, -O, -g, -fPIC, warnings, then the BuildFile's CXXFLAGS
    rocm_flags: Sequence[str] = ()  # the tools' and the BuildFile's ROCM_FLAGS
    cuda_flags: Sequence[str] = ()  # the tools' CUDA_FLAGS, in nvcc's spelling


@dataclass(frozen=True)
class Link:
    target: str
    scratch: str  # intermediate files add a suffix to this path
    shared: bool
    objects: Sequence[str]  # from host sources
    device_objects: Sequence[str]  # from this product's own .hip.cc files
    device_archives: Sequence[str]  # of every library that it uses, each before those that it needs
    options: Sequence[str]  # in g++'s spelling, to follow the objects: run paths, libraries, LDFLAGS


@dataclass(frozen=True)
class HostToolchain:
    prefix: str  # of the environment; /usr for the system's packages
    cxx: str
    python: str  # can import `septum`
    ccache: Sequence[str]  # put before a compiler; empty without ccache

    def compile(self, unit: Compilation) -> Command:
        # Given the list of headers, ccache need not run the preprocessor too, which adds a tenth to a first build.
        headers = ["-MD"] if self.ccache else []
        flags = [*unit.options, *unit.preprocessor, *headers]
        return [*self.ccache, self.cxx, *flags, "-c", unit.source, "-o", unit.target]

    def link(self, link: Link, extra: Sequence[str] = ()) -> Command:
        """`extra` goes between the objects and the libraries."""
        kind = ["-shared"] if link.shared else []
        return [self.cxx, *kind, "-o", link.target, *link.objects, *link.device_objects, *extra, *link.options]


class DeviceToolchain(Protocol):
    """One back end. The package `septum.build.device` provides:

    `has_compiler(backend: str) -> bool`, and
    `toolchain(backend: str, host: HostToolchain, runtime: str, architectures: Sequence[str]) -> DeviceToolchain`,
    where `runtime` is the folder of the package HeterogeneousCore/HIPRuntime and `architectures` are the back end's
    share of `--arch`, possibly none. It raises SeptumError if the compiler is missing.
    """

    architectures: list[str]  # those asked for, or the default

    def preprocessor(self) -> list[str]:
        """The -isystem and -D flags of the tool `rocm`, for host and device sources alike."""

    def libraries(self) -> list[str]:
        """The vendor's runtime, as flags for g++'s link. They are part of `Link.options`."""

    def compile(self, unit: Compilation) -> list[Command]:
        """Compiles a .hip.cc file."""

    def archive(self, objects: Sequence[str], target: str) -> list[Command]:
        """Keeps a library's device code for its dependants to link; no commands if they need none."""

    def link(self, link: Link) -> list[Command]:
        """Links a product that has device objects of its own."""
