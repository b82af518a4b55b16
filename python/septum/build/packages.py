"""What one package asks to have built."""

import glob
import os
import re
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from septum.build import alpaka, buildfile
from septum.build.buildfile import BuildFile, Scope, Use
from septum.build.markup import Element, read_text
from septum.errors import SeptumError, did_you_mean
from septum.known_backends import BACKENDS
from septum.workspace import HOST

DICTIONARY = "dictionary"  # the folder of the products that are made from src/classes.h
DEVICE_SUFFIXES = (".hip.cc", ".hip", ".cu")
SOURCE_SUFFIXES = (".cc", ".cpp", ".cxx", ".C", ".c", *DEVICE_SUFFIXES)
_PRODUCT_NAME = re.compile(r"\w[\w.+-]*")


@dataclass(eq=False)
class Product:
    package: "Package"
    folder: str  # src, plugins, bin, test or dictionary
    kind: str  # library, plugin, program or command
    name: str
    place: str
    scope: Scope
    sources: list[str] = field(default_factory=list)
    command: str = ""
    alpaka: str = ""  # the back end, if this is one of the products that ALPAKA_BACKENDS makes

    @property
    def is_test(self) -> bool:
        return self.folder == "test"

    def is_device_source(self, file: str) -> bool:
        return file.endswith(DEVICE_SUFFIXES) or (self.alpaka in alpaka.GPUS and file.endswith(alpaka.DEVICE_SUFFIX))

    def for_alpaka_backends(self) -> list["Product"]:
        scope = self.scope + Scope([Use(alpaka.TOOL, self.place)])
        names = {backend: self.name + alpaka.SUFFIXES[backend] for backend in scope.alpaka_backends()}
        return [replace(self, name=name, scope=scope, alpaka=backend) for backend, name in names.items()]


@dataclass
class Aliases:
    packages: list[str] = field(default_factory=list)
    headers: dict[str, list[str]] = field(default_factory=dict)
    python: dict[str, list[str]] = field(default_factory=dict)


class Package:
    """Paths are relative to `top`, the folder in which the build runs."""

    def __init__(self, top: Path, name: str, path: str, build: str, has_tool: Callable[[str], bool]) -> None:
        self.name = name
        self.path = path
        self.build = build  # where its products are
        self.warnings: list[str] = []
        self._top = top
        self._has_tool = has_tool
        self._place = f"{path}/BuildFile.xml"
        self.asked_tools: set[str] = set()  # by its conditions
        self.absent_tools: set[str] = set()  # among those
        self.dictionary_inputs = [f"{path}/src/classes.h", f"{path}/src/classes_def.xml"]
        self.aliases = self._read_aliases()
        self.root = self._read("BuildFile.xml") or BuildFile()
        self.asked_for_library = set(self.asked_tools)
        self.library = self._library()
        self._alpaka_libraries = self._in_alpaka_folder("src", self._library_of([Use(name, self._place)]))
        self.products = [*([self.library] if self.library else []), *self._alpaka_libraries]
        for folder in ("plugins", "bin", "test"):
            self.products += self._products_in(folder)
        self.products += self._dictionaries()

    @property
    def is_portable(self) -> bool:
        return any(product.alpaka for product in self.products)

    def libraries(self, alpaka_backend: str) -> list[Product]:
        """Those that a product of that back end, or of none, links; each before those that it needs."""
        own = [library for library in self._alpaka_libraries if library.alpaka == alpaka_backend]
        return [*own, self.library] if self.library else own

    def sources_in(self, folder: str) -> list[str]:
        return [file for file in self._matches(folder, "*") if file.endswith(SOURCE_SUFFIXES)]

    def dictionary_source(self, kind: str) -> str:
        return f"{self.build}/{HOST}/obj/{self.name}/{DICTIONARY}/{'structures' if kind == 'plugin' else 'root'}.cc"

    def _matches(self, folder: str, pattern: str) -> list[str]:
        names = sorted(glob.glob(pattern, root_dir=self._top / self.path / folder))
        return [os.path.normpath(os.path.join(self.path, folder, name)) for name in names]

    def _look_for(self, tool: str) -> bool:
        self.asked_tools.add(tool.lower())
        if not (is_present := self._has_tool(tool)):
            self.absent_tools.add(tool)
        return is_present

    def _read(self, name: str) -> BuildFile | None:
        for path in (f"{self.path}/{name}", f"{self.path}/{name.removesuffix('.xml')}"):  # the second is the old name
            if (self._top / path).is_file():
                result = buildfile.read(self._top / path, path, self._look_for)
                self.warnings += result.warnings
                return result
        return None

    def _read_aliases(self) -> Aliases:
        file = self._top / self.path / "aliases.toml"
        try:
            aliases = (
                Aliases(**tomllib.loads(read_text(file, f"{self.path}/aliases.toml"))) if file.exists() else Aliases()
            )
            lists = [aliases.packages, *aliases.headers.values(), *aliases.python.values()]
        except (ValueError, TypeError, AttributeError) as error:
            raise SeptumError(f"{self.path}/aliases.toml: expected packages, [headers] and [python]: {error}") from None
        for names in lists:
            if not isinstance(names, list) or not all(re.fullmatch(r"\w+([./+-]\w+)+", str(name)) for name in names):
                raise SeptumError(f"{self.path}/aliases.toml: {names!r} is not a list of paths or dotted names")
        return aliases

    def _library(self) -> Product | None:
        for element, _ in self.root.products:
            raise element.error(f"<{element.tag}> belongs in the BuildFile.xml of plugins/, bin/ or test/")
        if self.root.is_disabled:
            return None
        sources = self.sources_in("src")
        if not sources and not any(self.sources_in(f"src/{backend}") for backend in BACKENDS):
            return None
        return replace(self._library_of([]), sources=sources)

    def _library_of(self, uses: list[Use]) -> Product:
        kind = "plugin" if self.root.scope.switch("EDM_PLUGIN") else "library"
        return Product(self, "src", kind, self.name.replace("/", ""), self._place, Scope(uses) + self.root.scope)

    def _in_alpaka_folder(self, folder: str, model: Product) -> list[Product]:
        sources = [] if self.root.is_disabled else self.sources_in(f"{folder}/{alpaka.FOLDER}")
        if sources and not model.scope.flag("ALPAKA_BACKENDS"):
            self.warnings.append(
                f'{model.place}: {folder}/{alpaka.FOLDER}/ is not built: that needs <flags ALPAKA_BACKENDS="1"/>'
            )
        return replace(model, sources=sources).for_alpaka_backends() if sources else []

    def _dictionaries(self) -> list[Product]:
        header, place = self.dictionary_inputs
        has_files = (self._top / header).is_file() and (self._top / place).is_file()
        if not has_files or self.root.is_disabled or not self._has_tool("root"):
            return []
        read_text(self._top / place, place)  # refuses what is not text, for which genreflex would only warn
        name, own = self.name.replace("/", "") + "Dictionary", self.root.scope
        uses = [Use(used, place) for used in (self.name, "FWCore/Framework", "root")]
        # The plugin reads private members, of classes of any layout.
        flags = {"CXXFLAGS": [*own.flag("CXXFLAGS"), "-fno-access-control", "-w"], "CPPDEFINES": own.flag("CPPDEFINES")}
        scope = Scope(uses, flags, include_paths=[f"../{path}" for path in own.include_paths])
        return [
            Product(self, DICTIONARY, kind, name, place, scope, [self.dictionary_source(kind)])
            for kind in ("library", "plugin")
        ]

    def _products_in(self, folder: str) -> list[Product]:
        place = f"{self.path}/{folder}/BuildFile.xml"
        declared = self._read(f"{folder}/BuildFile.xml") or BuildFile(is_disabled=self.root.is_disabled)
        shared = Scope(uses=[Use(self.name, place)]) + declared.scope
        if folder == "plugins" and not declared.names_products and not declared.is_disabled:
            name, sources = self.name.replace("/", "") + "Plugins", self.sources_in(folder)
            plugin = Product(self, folder, "plugin", name, place, shared, sources)
            return [*([plugin] if sources else []), *self._in_alpaka_folder(folder, plugin)]
        products = []
        for element, scope in declared.products:
            product = self._product(folder, element, shared + scope)
            products += product.for_alpaka_backends() if product.scope.is_portable else [product]
        return products

    def _product(self, folder: str, element: Element, scope: Scope) -> Product:
        if element.tag == "test":
            if folder != "test":
                raise element.error("<test> belongs in test/BuildFile.xml")
            name, command = _checked_name(element, element.required("name")), element.required("command")
            return Product(self, folder, "command", name, element.place, scope, command=command)
        sources = self._listed_sources(folder, element)
        name = _checked_name(element, element.attributes.get("name") or os.path.basename(sources[0]).split(".")[0])
        is_plugin = scope.switch("EDM_PLUGIN", default=folder == "plugins")
        kind = "program" if element.tag == "bin" else "plugin" if is_plugin else "library"
        return Product(self, folder, kind, name, element.place, scope, sources)

    def _listed_sources(self, folder: str, element: Element) -> list[str]:
        listed = element.required("file")
        sources: dict[str, None] = {}
        for pattern in listed.replace(",", " ").split():
            matches = self._matches(folder, pattern)
            if not matches and not glob.has_magic(pattern):
                present = map(os.path.basename, self.sources_in(folder))
                raise element.error(f"there is no file '{pattern}' in {folder}/{did_you_mean(pattern, present)}")
            sources |= dict.fromkeys(_compilable(matches, element))
        if not sources:
            raise element.error(f"no source file in {folder}/ matches '{listed}'")
        return list(sources)


def _compilable(files: Iterable[str], element: Element) -> Iterable[str]:
    for file in files:
        if file.endswith(SOURCE_SUFFIXES):
            yield file
        elif file.endswith((".f", ".F", ".f90")):
            raise element.error(f"{file} is not supported: sources are C, C++ or HIP")


def _checked_name(element: Element, name: str) -> str:
    if not _PRODUCT_NAME.fullmatch(name):
        raise element.error(f"'{name}' cannot name a product: use letters, digits and _ . + -")
    return name
