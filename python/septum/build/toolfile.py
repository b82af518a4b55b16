"""The meaning of one tool file, which describes a library that is neither Septum's nor one of the usual."""

import os
import re
import shlex
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from septum.build import tools
from septum.build.markup import Element, parse, read_text
from septum.build.tools import Tool
from septum.errors import SeptumError, did_you_mean

_TAGS = ("client", "environment", "lib", "use", "flags", "runtime", "info")
_FLAGS = ("CXXFLAGS", "CPPFLAGS", "CPPDEFINES", "LDFLAGS", "ROCM_FLAGS", "CUDA_FLAGS")
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)\}|\((\w+)\))")


class ToolFile:
    """Relative paths start at `top`. `prefixes` hold what the file does not place; the last is `$CONDA_PREFIX`."""

    def __init__(self, file: Path, top: Path, prefixes: Sequence[Path]) -> None:
        self.warnings: list[str] = []
        self.uses: list[Element] = []
        self.runtime: list[tuple[str, str, bool]] = []  # name, value, and whether it is added to a search path
        self._top = top
        self._prefixes = prefixes
        self._given = {"LOCALTOP": top, "CMSSW_BASE": top, "HOME": Path.home(), "CONDA_PREFIX": prefixes[-1]}
        self._flags: dict[str, list[str]] = defaultdict(list)
        self._folders: dict[str, list[Path]] = {"INCLUDE": [], "LIBDIR": []}
        self._libraries: list[Element] = []
        self._faults: list[str] = []
        shown_as = os.path.relpath(file, top)
        roots = parse(read_text(file, shown_as), shown_as)
        if [root.tag for root in roots] != ["tool"]:
            raise SeptumError(f'{roots[-1].place if roots else shown_as}: expected one <tool name="...">...</tool>')
        self.name, self.place = roots[0].required("name").lower(), roots[0].place
        elements = [each for child in roots[0].children for each in (child, *child.children)]
        self._variables = {each.required("name"): each for each in elements if each.tag == "environment"}
        for element in elements:
            self._apply(element)
        self.tool = self._tool()

    def _apply(self, element: Element) -> None:
        if element.tag not in _TAGS:
            raise element.error(f"<{element.tag}> is not supported in a tool file{did_you_mean(element.tag, _TAGS)}")
        if element.tag == "lib":
            self._libraries.append(element)
        elif element.tag == "use":
            self.uses.append(element)
        elif element.tag == "flags":
            self._add_flags(element, element.attributes)
        elif element.tag == "runtime":
            name, value = element.required("name"), self._value_of(element)
            is_path = element.attributes.get("type") == "path"
            self.runtime.append((name, os.path.normpath(self._top / value) if is_path else value, is_path))
        elif element.tag == "environment" and (name := element.required("name")) in self._folders:
            folder = Path(os.path.normpath(self._top / self._value_of(element)))
            self._folders[name].append(folder)
            if not folder.is_dir():
                self._faults.append(f"{element.place} names the folder {folder}, which does not exist")

    def _add_flags(self, element: Element, flags: Mapping[str, str]) -> None:
        for name, text in flags.items():
            if (flag := name.upper()) not in _FLAGS:
                self.warnings.append(
                    f"{element.place}: ignoring the unsupported flag {flag}{did_you_mean(flag, _FLAGS)}"
                )
                continue
            try:
                self._flags[flag] += [self._expanded(element, word) for word in shlex.split(text)]
            except ValueError as error:
                raise element.error(f"in {flag}: {str(error).lower()}") from None

    def _value_of(self, element: Element, outer: Sequence[str] = ()) -> str:
        value = element.attributes.get("value") or element.required("value" if element.tag == "runtime" else "default")
        return self._expanded(element, value, outer)

    def _expanded(self, element: Element, text: str, outer: Sequence[str] = ()) -> str:
        def value(match: re.Match[str]) -> str:
            name = match[1] or match[2] or match[3]
            if name in outer:
                raise element.error(f"${name} is defined by itself")
            if name in self._variables:
                return self._value_of(self._variables[name], (*outer, name))
            if name not in self._given:
                known = [*self._variables, *self._given]
                raise element.error(f"${name} is none of {', '.join(known)}{did_you_mean(name, known)}")
            return str(self._given[name])

        return _VARIABLE.sub(value, text)

    def _library_files(self) -> list[Path]:
        defaults = [folder for prefix in self._prefixes for folder in tools.library_folders(prefix)]
        folders = self._folders["LIBDIR"] + defaults
        files = []
        for element in self._libraries:
            if file := tools.find_library(name := element.required("name"), folders):
                files.append(file)
            else:
                places = ", ".join(str(folder) for folder in folders if folder.is_dir())
                self._faults.append(f"{element.place} names lib{name}.so, which is in none of {places}")
        return files

    def _tool(self) -> Tool:
        files = self._library_files()
        if self._faults:
            return Tool(missing=f"{self._faults[0]}. Put it there, or list its package in conda-packages.txt")
        headers, flags = self._folders["INCLUDE"], self._flags
        whole = [prefix / "include" for prefix in (*self._prefixes, Path("/usr"))]
        preprocessor = [word for folder in headers for word in tools.header_flags(folder, is_prefix=folder in whole)]
        preprocessor += [*flags["CPPFLAGS"], *(f"-D{name.removeprefix('-D')}" for name in flags["CPPDEFINES"])]
        return Tool(
            preprocessor=tuple(preprocessor),
            libraries=tuple(map(str, files)),
            link_options=(*tools.run_paths(files), *flags["LDFLAGS"]),
            options=tuple(flags["CXXFLAGS"]),
            rocm_flags=tuple(flags["ROCM_FLAGS"]),
            cuda_flags=tuple(flags["CUDA_FLAGS"]),
            uses=tuple(use.required("name").lower() for use in self.uses),
            header_folders=tuple(str(folder) for folder in headers if not any(map(folder.is_relative_to, whole))),
            library_files=tuple(map(str, files)),
        )
