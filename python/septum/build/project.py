"""The packages that a workspace sees, and what each product needs of them."""

import difflib
import graphlib
import os
from collections.abc import Iterable
from dataclasses import dataclass, field

from septum.build import alpaka, device_libraries, goals, inference, tools
from septum.build.buildfile import Scope, Use
from septum.build.packages import DEVICE_SUFFIXES, Package, Product
from septum.build.settings import Settings
from septum.build.toolbox import Toolbox
from septum.build.tree import Tree
from septum.errors import SeptumError
from septum.known_backends import BACKENDS
from septum.workspace import BUILD, HOST, INSTALLED, Workspace

RUNTIME = "HeterogeneousCore/HIPRuntime"
_PACKAGES_OF_TOOLS = {tools.ROCM: RUNTIME, alpaka.TOOL: alpaka.PACKAGE}
_PORTABLE_MODULES = "HeterogeneousCore/AlpakaCore"
_CUDA = "cuda"
_BENCHMARK = "FWCore/Benchmark"
EMULATE_GPU = "SEPTUM_EMULATE_GPU"
INSTALLED_BUILD = f"{INSTALLED}/.build"
# In CMSSW these come with most physics packages, so users' BuildFiles often name only one of those.
_BROUGHT_BY_ABSENT_PACKAGES = ("FWCore/Framework", "FWCore/RootIO")
_BROUGHT_ONLY_IN_CMSSW = {"FWCore/ParameterSet": ("FWCore/MessageLogger", "FWCore/PluginManager")}


@dataclass
class Needs:
    """All that a product uses, directly or not."""

    packages: list[Package] = field(default_factory=list)  # each before those that it uses
    linked: set[str] = field(default_factory=set)  # those of them that are not reached through source_only alone
    tools: list[str] = field(default_factory=list)
    backends: set[str] = field(default_factory=lambda: set(BACKENDS))
    lacking: dict[str, str] = field(default_factory=dict)  # the tool for want of which a back end is left out

    def variants(self, backends: Iterable[str]) -> list[str]:
        return [backend for backend in backends if backend in self.backends] if tools.ROCM in self.tools else [HOST]


def _only_gpu(product: Product) -> str:
    """The one GPU back end that a product of a portable package is for, if there is one."""
    if product.alpaka:
        return product.alpaka if product.alpaka in alpaka.GPUS else ""
    named = {use.name.lower() for use in product.scope.uses if not use.only_for}.intersection(alpaka.GPUS)
    is_native = product.is_test or (
        named == {_CUDA} and product.folder != "src" and any(map(product.is_device_source, product.sources))
    )
    return named.pop() if len(named) == 1 and is_native and product.package.is_portable else ""


class Project:
    def __init__(self, workspace: Workspace, settings: Settings | None = None) -> None:
        """Without `settings`, the remembered ones hold."""
        self.workspace = workspace
        self._settings = settings or Settings.load(workspace.layers[-1])
        self.source = os.path.relpath(workspace.source, workspace.top)
        self.own: list[Package] = []
        self.hidden: list[str] = []
        self.packages: dict[str, Package] = {}
        self.warnings: list[str] = []
        self._needs: dict[Product, Needs] = {}
        self.toolbox = Toolbox(workspace)
        self._load()
        self._meanings: dict[str, list[Package]] = {name: [package] for name, package in self.packages.items()}
        for package in self.packages.values():
            for alias in package.aliases.packages:
                self._meanings.setdefault(alias, []).append(package)
        self._order = self._dependants_first()
        self._check()

    @property
    def products(self) -> list[Product]:
        return [product for package in self.own for product in package.products]

    def needs(self, product: Product) -> Needs:
        if product not in self._needs:
            self._needs[product] = self._collect(product)
        return self._needs[product]

    def tool(self, name: str, variant: str) -> tools.Tool:
        tool = self.toolbox.find(name)
        return (
            tool if variant == HOST else device_libraries.on_backend(name, tool, variant, self.packages[RUNTIME].path)
        )

    def uses_alpaka(self, product: Product) -> bool:
        return any(used.name == alpaka.PACKAGE for used in self.needs(product).packages)

    def serves_benchmarks(self, product: Product) -> bool:
        """Whether it is among the tests' products that are shipped, since `bench` and a replayed log need them."""
        if not product.is_test or (product.kind != "plugin" and product.package.name != _BENCHMARK):
            return False
        return any(used.name == _BENCHMARK for each in product.package.products for used in self.needs(each).packages)

    def why_left_out(self, package: Package) -> str:
        """Empty unless the whole package wants a library that could not be installed."""
        absent = sorted(name.lower() for name in package.absent_tools) if package.root.is_disabled else []
        for name in absent:
            if self.toolbox.knows(name) and self.toolbox.is_optional(name):
                return f"{package.name} is left out, for want of the tool '{name}': {self.toolbox.find(name).missing}"
        return ""

    def installed_dependants(self, name: str) -> list[str]:
        installed = (package for package in self.packages.values() if package not in self.own)
        return [
            package.name
            for package in installed
            if any(self.packages[name] in self.needs(each).packages for each in package.products if not each.is_test)
        ]

    def _load(self) -> None:
        top, installation = self.workspace.top, self.workspace.installation
        own = list(self.workspace.package_names())
        installed = list(installation.package_names()) if installation else []

        def has_tool(name: str) -> bool:
            package = _PACKAGES_OF_TOOLS.get(name.lower())
            return package in own + installed if package else self.toolbox.has(name.lower())

        def read(name: str, path: str, build: str) -> Package:
            package = Package(top, name, path, build, has_tool)
            # Only for a portable package is cuda a tool. What others keep under that condition needs CMSSW's CUDACore.
            if package.is_portable and _CUDA in package.asked_tools and _CUDA in self._settings.backends():
                return Package(top, name, path, build, lambda tool: tool.lower() == _CUDA or has_tool(tool))
            return package

        self.own = [read(name, os.path.normpath(f"{self.source}/{name}"), BUILD) for name in own]
        self.packages = {package.name: package for package in self.own}
        self.hidden = [name for name in installed if name in own]
        if installation:
            links = Tree(top / INSTALLED)
            links.link(".build", installation.build)
            visible = [name for name in installed if name not in own]
            for name in visible:
                links.link(name, installation.source / name)
            links.write()
            rebuilt = [goals.INFERENCE] if inference.is_built_by(self.workspace) else []
            for name in visible:
                build = BUILD if name in rebuilt else INSTALLED_BUILD
                package = self.packages[name] = read(name, f"{INSTALLED}/{name}", build)
                if name in rebuilt:
                    package.products = [product for product in package.products if not product.is_test]
                    self.own.append(package)
                    self.hidden.append(name)

    def _uses(self, package: Package, scope: Scope, sources: Iterable[str]) -> list[Use]:
        """Device sources, and the runtime itself, imply the tool rocm."""
        implied = package.name == RUNTIME or any(source.endswith(DEVICE_SUFFIXES) for source in sources)
        return [*scope.uses, Use(tools.ROCM, package.path)] if implied else scope.uses

    def _library_uses(self, package: Package, alpaka_backend: str = "") -> list[Use]:
        sources = (source for library in package.libraries(alpaka_backend) for source in library.sources)
        return self._uses(package, package.root.scope, sources)

    def _implied_in_portable_package(self, product: Product) -> list[Use]:
        names = [tools.ROCM] if _only_gpu(product) else []
        if self.workspace.installation and product.kind == "plugin" and product.package.is_portable:
            # Their BuildFiles count on getting the headers of the module macros unasked.
            names += ["FWCore/Framework", *([_PORTABLE_MODULES] if product.alpaka else [])]
        return [Use(name, product.place) for name in names]

    def _packages_meant(self, use: Use) -> list[Package]:
        return self._meanings.get(_PACKAGES_OF_TOOLS.get(use.name.lower(), use.name), [])

    def _brought_in_cmssw(self, use: Use) -> list[Package]:
        """What users' packages count on beyond what the name means here. Linking is --as-needed, so it is free."""
        is_absent = "/" in use.name and use.name not in self._meanings
        names = _BROUGHT_BY_ABSENT_PACKAGES if is_absent else _BROUGHT_ONLY_IN_CMSSW.get(use.name, ())
        return [package for package in map(self.packages.get, names) if package and package not in self.own]

    def _dependants_first(self) -> list[Package]:
        graph = {
            name: [
                used.name
                for use in self._library_uses(package)
                for used in self._packages_meant(use)
                if used is not package
            ]
            for name, package in self.packages.items()
        }
        try:
            return [self.packages[name] for name in graphlib.TopologicalSorter(graph).static_order()][::-1]
        except graphlib.CycleError as error:
            cycle = error.args[1][::-1]
            first, second = self.packages[cycle[0]], self.packages[cycle[1]]
            place = next(use.place for use in self._library_uses(first) if second in self._packages_meant(use))
            raise SeptumError(f"{place}: packages may not use each other in a cycle: {' -> '.join(cycle)}") from None

    def _collect(self, product: Product) -> Needs:
        needs = Needs()
        scopes = [product.scope]
        reached: set[str] = set()
        direct = self._uses(product.package, product.scope, product.sources)
        pending = [(use, True) for use in (*direct, *self._implied_in_portable_package(product))]
        for use, linking in pending:
            if not use.applies_to(product.alpaka):
                continue
            if self.toolbox.knows(name := use.name.lower()) and name not in needs.tools:
                needs.tools.append(name)
                pending += [(Use(inner, use.place), True) for inner in self.toolbox.find(name).uses]
            links = linking and not use.source_only
            brought = self._brought_in_cmssw(use) if product.package in self.own else []
            for package in self._packages_meant(use) + brought:
                is_itself = package.library is product
                if is_itself or package.name in (needs.linked if links else reached):
                    continue
                reached.add(package.name)
                if links:
                    needs.linked.add(package.name)
                scopes.append(package.root.scope)
                pending += [(inner, links) for inner in self._library_uses(package, product.alpaka)]
        needs.packages = [package for package in self._order if package.name in reached]
        for scope in scopes:
            needs.backends &= set(scope.flag("SEPTUM_BACKENDS") or BACKENDS)
        if gpu := _only_gpu(product):
            # HIP runs on the CPU too. Any library may be needed there, by a product that asks for it.
            may_emulate = product.alpaka == "rocm" and (product.folder == "src" or product.scope.switch(EMULATE_GPU))
            needs.backends &= {gpu, "cpu"} if may_emulate else {gpu}
        # <iftool> is answered before a back end is known, and some tools are there for only some.
        asked = product.package.asked_tools.union(*(package.asked_for_library for package in needs.packages))
        for name in sorted(asked.intersection(needs.tools)) if tools.ROCM in needs.tools else ():
            if self.toolbox.has(name):
                needs.lacking |= {backend: name for backend in needs.backends if self.tool(name, backend).missing}
        needs.backends -= needs.lacking.keys()
        return needs

    def _check(self) -> None:
        for package in self.own:
            self.warnings += package.warnings
            uses = [*self._library_uses(package)]
            uses += [use for each in package.products for use in self._uses(package, each.scope, each.sources)]
            for use in dict.fromkeys(uses):
                self._check_use(package, use)
        places: dict[tuple[str, str], str] = {}
        for package in reversed(self.packages.values()):
            for product in package.products:
                if product.kind != "command" and (package in self.own or not product.is_test):
                    if other := places.get((product.kind, product.name)):
                        raise SeptumError(f"{product.place}: the name '{product.name}' is already taken by {other}")
                    places[product.kind, product.name] = product.place

    def _check_use(self, user: Package, use: Use) -> None:
        """An unknown name is only a warning, since BuildFiles often list CMSSW packages that they do not need."""
        name = use.name.lower()
        if meant := self._packages_meant(use):
            for package in meant:
                if package is not user and (reason := self.why_left_out(package)):
                    self.warnings.append(f"{use.place}: {reason}")
                has_library = any(each.folder == "src" and each.kind == "library" for each in package.products)
                unexported = has_library and not package.root.exports_library
                if unexported and package is not user and not use.source_only:
                    self.warnings.append(
                        f'{use.place}: {package.name} is not linked: it lacks <export><lib name="1"/></export>'
                    )
        elif name == _CUDA and user.is_portable:  # its headers and library come with that back end
            return
        elif self.toolbox.knows(name):
            if not self.toolbox.is_optional(name) and (missing := self.toolbox.find(name).missing):
                raise SeptumError(
                    f"{use.place}: the tool '{use.name}' is not installed: {missing}. "
                    f'To do without, wrap what needs it in <iftool name="{use.name}">'
                )
        elif slip := self._slip_for(use.name):
            raise SeptumError(f"{use.place}: there is no package or tool '{use.name}'; did you mean '{slip}'?")
        else:
            hint = "" if "/" in name else self.toolbox.hint_for(name)
            self.warnings.append(f"{use.place}: ignoring '{use.name}': there is no such package or tool here{hint}")

    def _slip_for(self, name: str) -> str | None:
        """A known name that differs by a letter or two, or by case."""
        for known in (*self._meanings, *tools.NAMES):
            blocks = difflib.SequenceMatcher(None, name.lower(), known.lower()).get_matching_blocks()
            differing = len(name) + len(known) - 2 * sum(block.size for block in blocks)
            if differing <= (2 if "/" in known else 1):
                return known
        return None
