"""Turns products into steps: the files that each reads and writes, and its commands."""

import os
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property

from septum.build import alpaka, dictionaries, goals, tools
from septum.build.packages import DICTIONARY, Product
from septum.build.project import EMULATE_GPU, INSTALLED_BUILD, RUNTIME, Project
from septum.build.settings import Settings
from septum.build.stamp import files_under
from septum.build.toolchain import Command, Compilation, DeviceToolchain, Link
from septum.errors import SeptumError
from septum.workspace import BUILD, HOST, INSTALLED, ROOT

_REFRESH = "edmPluginRefresh"
_CXX_OPTIONS = ("-std=c++20", "-fPIC", "-pthread", "-Wall")
_SERIAL_KERNEL_OPTIONS = ("-fno-math-errno", "-Wno-unknown-pragmas")
_LINK_OPTIONS = (
    "-pthread",
    # Without it, a program linked against a glibc before 2.34 takes itself for single-threaded: mutexes do nothing.
    "-Wl,--no-as-needed",
    "-lpthread",
    "-Wl,--as-needed",
    "-Wl,--enable-new-dtags",  # so that LD_LIBRARY_PATH, with an area's libraries, comes before the run path
    "-Wl,--allow-shlib-undefined",  # a vendor's runtime may need a newer glibc than the environment's sysroot
    "-Wl,-z,noexecstack",
)
# Leads nowhere in a checkout. Once pip has put a product in lib/python3.x/site-packages/septum/_root/build/*/*, to lib.
_INSTALLED_RUN_PATH = "$ORIGIN/../../../../_root/../../../.."
# CMSSW's framework uses these, so its users' BuildFiles often leave them out.
_IMPLIED_IN_CMSSW = ("root", "tbb", "fmt")
CATCH2_SOURCE = f"{tools.CATCH2_HEADERS}/support.cc"


@dataclass
class Step:
    title: str
    target: str
    commands: list[Command]
    inputs: list[str]
    include_path: list[str] = field(default_factory=list)  # if given, the first input is scanned for headers
    empty_folder: str = ""  # for further output


def file_of(product: Product, variant: str) -> str:
    folder = f"{product.package.build}/{variant}"
    if product.kind == "program":
        return f"{folder}/{'test' if product.is_test else 'bin'}/{product.name}"
    if product.kind == "plugin":
        return f"{folder}/lib/plugin{product.name}.so"
    # A name for each back end lets one search path serve whichever back end a job chooses.
    return f"{folder}/lib/lib{product.name}{'' if variant == HOST else f'-{variant}'}.so"


def scratch_of(product: Product, variant: str) -> str:
    return (
        f"{product.package.build}/{variant}/obj/{product.package.name}/{product.folder}/{product.kind}-{product.name}"
    )


def fragment_of(product: Product, variant: str) -> str:
    return f"{scratch_of(product, variant)}/plugins.fragment"


def generated_python_of(product: Product, variant: str) -> str:
    return f"{scratch_of(product, variant)}/python"


class Plan:
    def __init__(self, project: Project, settings: Settings) -> None:
        self.project = project
        self.settings = settings
        self.backends = settings.backends()
        self.host = tools.host_toolchain()
        self.steps: dict[str, Step] = {}
        self.editor_commands: dict[str, Command] = {}
        self.unity_files: dict[str, str] = {}  # path: text
        self._sources: dict[str, list[str]] = {}  # of each object
        self._is_area = project.workspace.installation is not None
        self._devices: dict[str, DeviceToolchain] = {}
        self._tools: dict[tuple[Product, str], dict[str, tools.Tool]] = {}
        possible = [
            (product, variant)
            for product in project.products
            if product.kind != "command"
            for variant in project.needs(product).variants(self.backends)
        ]
        linked = {library for each in possible if not _is_on_demand(*each) for library in self._libraries(*each)}
        self.builds = [each for each in possible if not _is_on_demand(*each) or each in linked]
        for product, variant in self.builds:
            self._add_product(product, variant)

    def is_wanted(self, product: Product, variant: str, wanted: Collection[str]) -> bool:
        if _is_on_demand(product, variant):
            return False
        is_test_plugin = product.is_test and product.kind == "plugin"
        goal = goals.tests_of(product.package.name) if product.is_test else product.package.name
        here = goals.on_any_backend(wanted) if variant in (HOST, "cpu") else wanted
        if product.package.name == goals.INFERENCE and not self._is_area and not self._is_built(product, variant):
            return goal in here or goals.tests_of(goals.INFERENCE) in here
        is_benchmark = goals.BENCHMARKS in here and self.project.serves_benchmarks(product)
        if not product.is_test and self._is_for_jobs(product, variant, here):
            return True
        return goals.is_among(goal, here) or (is_test_plugin and goals.TEST_PLUGINS in here) or is_benchmark

    def wanted_builds(self, wanted: Collection[str]) -> list[tuple[Product, str]]:
        return [each for each in self.builds if self.is_wanted(*each, wanted)]

    def targets(self, wanted: Collection[str]) -> list[str]:
        """What SCons must make to meet the goals."""
        files = (name(*each) for each in self.wanted_builds(wanted) for name in (file_of, fragment_of, _archive_of))
        result = [target for target in files if target in self.steps]
        # SCons starts targets in this order, and a long compilation that starts last leaves the other cores idle.
        units = {
            unit: self._size(unit) for target in result for unit in self.steps[target].inputs if unit in self._sources
        }
        return sorted(units, key=lambda unit: -units[unit]) + result

    def architectures(self, backend: str) -> list[str]:
        return self._device(backend).architectures

    def _is_for_jobs(self, product: Product, variant: str, wanted: Collection[str]) -> bool:
        if not self._is_area and self.project.uses_alpaka(product):
            if goals.PORTABLE in wanted:
                return True
            if not self._has_portable_plugins:
                return False
        return goals.FOR_AREAS in wanted or (goals.RUNNING in wanted and not product.scope.switch("SEPTUM_NOT_FOR_RUN"))

    @cached_property
    def _has_portable_plugins(self) -> bool:
        return any(each.alpaka and each.kind == "plugin" and self._is_built(each, where) for each, where in self.builds)

    def _is_built(self, product: Product, variant: str) -> bool:
        return (self.project.workspace.top / file_of(product, variant)).exists()

    def _size(self, unit: str) -> int:
        written = (source for source in self._sources[unit] if source not in self.steps)
        return sum(os.path.getsize(self.project.workspace.top / source) for source in written)

    def _device(self, backend: str) -> DeviceToolchain:
        from septum.build import device

        if backend not in self._devices:
            runtime = self.project.packages[RUNTIME].path
            self._devices[backend] = device.toolchain(backend, self.host, runtime, self.settings.architectures(backend))
        return self._devices[backend]

    def _add(self, step: Step) -> str:
        self.steps[step.target] = step
        return step.target

    def _add_product(self, product: Product, variant: str) -> None:
        sources = _sources_of(product, variant)
        host_sources = [file for file in sources if not product.is_device_source(file)]
        joined = [file for file in host_sources if product.scope.switch("SEPTUM_UNITY") and not file.endswith(".c")]
        groups = ([joined] if joined else []) + [[file] for file in host_sources if file not in joined]
        objects = [self._add_object(product, variant, group) for group in groups]
        device_objects = [self._add_object(product, variant, [file]) for file in sources if file not in host_sources]
        libraries = self._libraries(product, variant)
        files = [file_of(*library) for library in libraries]
        if product.kind == "program" and tools.CATCH2 in self.project.needs(product).tools:
            files.append(self._catch2_support())
        archives = [_archive_of(*library) for library in libraries if device_objects and self._has_archive(*library)]
        target = file_of(product, variant)
        link = Link(
            target=target,
            scratch=f"{scratch_of(product, variant)}/link",
            shared=product.kind != "program",
            objects=objects,
            device_objects=device_objects,
            device_archives=archives,
            options=self._link_options(product, variant, files),
        )
        commands = self._device(variant).link(link) if device_objects else [self.host.link(link)]
        rules = self._device_rules() if device_objects else []
        files += [file for tool in self.tools_of(product, variant).values() for file in tool.library_files]
        self._add(Step(f"link {target}", target, commands, [*objects, *device_objects, *archives, *files, *rules]))
        if product.folder == "src" and self._has_archive(product, variant):
            archive = _archive_of(product, variant)
            commands = self._device(variant).archive(device_objects, archive)
            self._add(Step(f"archive {archive}", archive, commands, [*device_objects, *rules]))
        if product.kind == "plugin":
            self._add_fragment(product, variant)

    def _libraries(self, product: Product, variant: str) -> list[tuple[Product, str]]:
        needs = self.project.needs(product)
        return [
            (library, variant if tools.ROCM in self.project.needs(library).tools else HOST)
            for package in needs.packages
            for library in package.libraries(product.alpaka)
            if library is not product and package.name in needs.linked
            if package.root.exports_library or (package is product.package and library.kind == "library")
        ]

    def _has_archive(self, library: Product, variant: str) -> bool:
        has_device_code = any(map(library.is_device_source, _sources_of(library, variant)))
        return has_device_code and bool(self._device(variant).archive(["any.o"], "any.a"))

    def _link_options(self, product: Product, variant: str, libraries: list[str]) -> list[str]:
        roots = ["../..", f"../../{os.path.relpath(INSTALLED_BUILD, BUILD)}"] if self._is_area else ["../.."]
        run_path = [f"$ORIGIN/{root}/{each}/lib" for root in roots for each in dict.fromkeys((variant, HOST))]
        run_path += [] if self._is_area else [_INSTALLED_RUN_PATH]
        used = self.tools_of(product, variant).values()
        # A plugin with an unresolved symbol fails here, where the cause is plain, and not when a job loads it.
        kind = ["-rdynamic"] if product.kind == "program" else ["-Wl,-z,defs"]
        if product.kind != "program":
            kind.append(f"-Wl,-soname,{os.path.basename(file_of(product, variant))}")
        return [
            *self.settings.sanitizer_flags,
            *_LINK_OPTIONS,
            *kind,
            f"-Wl,-rpath,{':'.join(run_path)}",
            *libraries,
            *product.scope.flag("LDFLAGS"),
            *dict.fromkeys(flag for tool in used for flag in tool.libraries),
            *(flag for tool in used for flag in tool.link_options),
            *(self._device(variant).libraries() if variant != HOST else []),
            "-ldl",
            "-lrt",
        ]

    def tools_of(self, product: Product, variant: str) -> dict[str, tools.Tool]:
        """By name. The first has none: it is what a BuildFile gets without a `<use>`."""
        if (product, variant) not in self._tools:
            needs, toolbox = self.project.needs(product), self.project.toolbox
            scopes = [product.scope, *(each.root.scope for each in needs.packages if each.name in needs.linked)]
            is_users_module = self._is_area and "FWCore/Framework" in needs.linked
            names = [*needs.tools, *filter(toolbox.has, _IMPLIED_IN_CMSSW if is_users_module else ())]
            unnamed = toolbox.for_every_product([name for scope in scopes for name in scope.libs])
            self._tools[product, variant] = {"": unnamed} | {name: self.project.tool(name, variant) for name in names}
        return self._tools[product, variant]

    def _add_object(self, product: Product, variant: str, sources: list[str]) -> str:
        folder = f"{product.package.path}/{product.folder}"
        source = sources[0]
        options = self._options(product, variant, source)
        target = f"{scratch_of(product, variant)}/{os.path.relpath(source, folder).replace('../', '__/')}.o"
        title = f"compile {source}"
        if len(sources) > 1:
            source = f"{scratch_of(product, variant)}/all-sources.cc"
            target, title = f"{source}.o", f"compile {len(sources)} files of {folder}"
            names = (os.path.relpath(file, self.project.source) for file in sources)
            self.unity_files[source] = "".join(f'#include "{name}"\n' for name in names)
            options.append("-Wno-subobject-linkage")  # g++ takes the included sources for headers
        self._sources[target] = sources
        include_path = [self.project.source, *([INSTALLED] if self._is_area else []), f"{BUILD}/include"]
        base = product.package.path if product.folder == "src" else folder
        include_path += [os.path.normpath(os.path.join(base, path)) for path in product.scope.include_paths]
        preprocessor = [f"-I{path}" for path in include_path]
        used = dict.fromkeys(self.tools_of(product, variant).values())
        preprocessor += [flag for tool in used for flag in tool.preprocessor]
        preprocessor += [f"-D{name.removeprefix('-D')}" for name in product.scope.flag("CPPDEFINES")]
        preprocessor += [f"-D{name}" for name in alpaka.macros(product.alpaka, source)]
        include_path += [tools.CATCH2_HEADERS, *(folder for tool in used for folder in tool.header_folders)]
        inputs = [source, *(file for tool in used if tool.input_folder for file in self._files_in(tool.input_folder))]
        if variant != HOST:
            preprocessor += self._device(variant).preprocessor()
            # Whole folders, since the scanner sees neither the implicit include nor an #include_next.
            headers = f"{self.project.packages[RUNTIME].path}/interface"
            include_path.append(f"{headers}/{variant}")
            inputs += self._files_in(f"{headers}/{variant}")
        if product.folder == DICTIONARY and source not in self.steps:
            inputs += self._add_dictionary_source(product, variant, preprocessor, include_path)
        rocm_flags = [*(flag for tool in used for flag in tool.rocm_flags), *product.scope.flag("ROCM_FLAGS")]
        cuda_flags = [flag for tool in used for flag in tool.cuda_flags]
        unit = Compilation(source, target, preprocessor, options, rocm_flags, cuda_flags)
        if product.is_device_source(source):
            commands = self._device(variant).compile(unit)
            inputs += self._files_in(headers) + self._device_rules()
        else:
            commands = [self.host.compile(unit)]
        if variant == "cpu" or not product.is_device_source(source):
            for file in sources:
                self.editor_commands.setdefault(file, self.host.compile(replace(unit, source=file)))
        title += "" if variant == HOST else f" for {variant}"
        return self._add(Step(title, target, commands, list(dict.fromkeys(inputs)), include_path))

    def _add_dictionary_source(self, product: Product, variant: str, flags: list[str], path: list[str]) -> list[str]:
        """Returns the other files that must be made with it."""
        package, source = product.package, product.sources[0]
        library = file_of(replace(product, kind="library"), variant)
        inputs = [*package.dictionary_inputs, dictionaries.SCRIPT]
        inputs += [package.dictionary_source("library")] if product.kind == "plugin" else []
        command = dictionaries.command(package, product.kind, library, self.project.workspace.top, flags)
        self._add(Step(f"generate {source}", source, [command], inputs, path))
        copies = dictionaries.companions(package, library) if product.kind == "library" else {}
        return [
            self._add(Step(f"copy {to}", to, [["cp", made, to]], [*inputs, source], path))
            for to, made in copies.items()
        ]

    def _options(self, product: Product, variant: str, source: str) -> list[str]:
        options = [*_CXX_OPTIONS[1:], "-xc"] if source.endswith(".c") else [*_CXX_OPTIONS]
        if self._is_area:
            options += ["-O2", "-g1"]  # line tables, for stack traces
        else:
            options += ["-Wextra", "-O2" if not product.is_test else "-O0" if product.kind == "program" else "-O1"]
        if product.alpaka == alpaka.SERIAL and source.endswith(alpaka.DEVICE_SUFFIX):
            options = [*("-O3" if option == "-O2" else option for option in options), *_SERIAL_KERNEL_OPTIONS]
        if not product.is_device_source(source):
            options.append("-fno-semantic-interposition")
        if variant == "cpu" or not product.is_device_source(source):  # a GPU's compiler may not know this processor
            options += self.settings.tuning_flags
        if self.settings.sanitizer_flags:
            options = ["-O1" if option in ("-O2", "-O3") else option for option in options]  # keeps more frames
            options += [*self.settings.sanitizer_flags, "-g1", "-fno-omit-frame-pointer"]
        options += [flag for tool in self.tools_of(product, variant).values() for flag in tool.options]
        return [*options, *self.settings.cxxflags, *product.scope.flag("CXXFLAGS")]

    def _files_in(self, folder: str) -> list[str]:
        top = self.project.workspace.top
        return [os.path.relpath(file, top) for file in files_under(top / folder)]

    def _device_rules(self) -> list[str]:
        """Python that the device commands may run."""
        return [file for name in ("hiprewrite", "build/device") for file in files_under(ROOT / "python/septum" / name)]

    def _catch2_support(self) -> str:
        """The test runner's reporter. For version 2 it comes with a main, in an archive so that a test's own wins."""
        unit, archive = f"{BUILD}/{HOST}/obj/catch2/support.o", f"{BUILD}/{HOST}/obj/catch2/libsupport.a"
        command = self.host.compile(Compilation(CATCH2_SOURCE, unit, [], _CXX_OPTIONS))
        self._add(Step("compile Catch2's reporter", unit, [command], [CATCH2_SOURCE], [tools.CATCH2_HEADERS]))
        if tools.catch2_version() != 2:
            return unit
        return self._add(Step(f"archive {archive}", archive, [["ar", "rcs", archive, unit]], [unit]))

    def _add_fragment(self, product: Product, variant: str) -> None:
        programs = (each for package in self.project.packages.values() for each in package.products)
        refresh = next((file_of(each, HOST) for each in programs if each.name == _REFRESH), None)
        if refresh is None:
            raise SeptumError(f"{product.place}: plugins need {_REFRESH}, which FWCore/PluginTools does not build")
        library, fragment = file_of(product, variant), fragment_of(product, variant)
        python = generated_python_of(product, variant)
        command = [refresh, library, "--index", fragment, "--python", python]
        # A description may come from a library that the plugin links, which can change while the plugin does not.
        linked = [file_of(*each) for each in self._libraries(product, variant)]
        self._add(Step(f"index {library}", fragment, [command], [library, refresh, *linked], empty_folder=python))


def _is_on_demand(product: Product, variant: str) -> bool:
    """A library is built for the emulated GPU only if it, or something that links it, asks for that."""
    return product.alpaka == "rocm" and variant == "cpu" and not product.scope.switch(EMULATE_GPU)


def _sources_of(product: Product, variant: str) -> list[str]:
    for_backend = product.folder == "src" and variant != HOST and not product.alpaka
    return product.sources + (product.package.sources_in(f"src/{variant}") if for_backend else [])


def _archive_of(library: Product, variant: str) -> str:
    return f"{library.package.build}/{variant}/lib/lib{library.name}_{variant}.a" if library.folder == "src" else ""
