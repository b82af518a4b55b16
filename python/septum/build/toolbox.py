"""All the tools that a workspace has: the environment's, its own tool files, the usual ones and its listed packages."""

import json
import os
import re
from functools import cached_property
from pathlib import Path

from septum.build import device_libraries, extras, tools, usual_tools
from septum.build.markup import read_text
from septum.build.toolfile import ToolFile
from septum.build.tools import Tool
from septum.errors import SeptumError, did_you_mean
from septum.workspace import PACKAGE_LIST, PREFIX, Workspace

HOW_TO_ADD = f"To add a library, list its conda-forge package in {PACKAGE_LIST}, or describe it in tools/NAME.xml"
# A name, and perhaps a version and a build. No channel, address or option.
_PACKAGE = re.compile(r"([a-z0-9_][\w.+-]*)([ =<>!~][\w.+*,|=<>!~ ]*)?", re.ASCII | re.IGNORECASE)


class Toolbox:
    def __init__(self, workspace: Workspace) -> None:
        self.warnings: list[str] = []
        self._top = workspace.top
        self._found: dict[str, Tool] = {}
        self._listed: dict[str, str] = {}  # name: specification
        self._files: dict[str, ToolFile] = {}
        described = workspace.tool_descriptions()
        for file in described:
            if file.name == PACKAGE_LIST:
                self._read_list(file)
        for file in described:
            if file.name != PACKAGE_LIST:
                self._read_tool(file)
        for use in (use for each in self._files.values() for use in each.uses):
            if not self.knows(name := use.required("name").lower()):
                self.warnings.append(f"{use.place}: ignoring '{name}': there is no such tool{self.hint_for(name)}")

    def knows(self, name: str) -> bool:
        return tools.is_known(name) or name in self._further_names

    def has(self, name: str) -> bool:
        """Whether it is there, or will be installed when it is needed."""
        return self.knows(name) and not self.find(name).missing

    def is_optional(self, name: str) -> bool:
        """BuildFiles often name these without need, so only the compiler can tell whether one is missed."""
        return not tools.is_known(name) and name not in self._files

    def hint_for(self, unknown: str) -> str:
        return did_you_mean(unknown, [*tools.NAMES, *self._further_names]) or f". {HOW_TO_ADD}"

    def find(self, name: str) -> Tool:
        if name not in self._found:
            self._found[name] = self._look_for(name)
        return self._found[name]

    def for_every_product(self, libraries: list[str]) -> Tool:
        """The listed packages' headers, and what to link for a BuildFile's `<lib>` elements."""
        folders = [folder for prefix in self._prefixes for folder in tools.library_folders(prefix)]
        found = {name: tools.find_library(name, folders) for name in libraries}
        files = {name: file for name, file in found.items() if file and not file.is_relative_to(PREFIX)}
        headers = (tools.header_flags(prefix / "include", is_prefix=True) for prefix in self._prefixes)
        linked = tuple(str(files.get(name, f"-l{name}")) for name in libraries)
        packages = tuple(self._listed.values()) if len(self._prefixes) > 1 else ()
        return Tool(sum(headers, ()), linked, tools.run_paths(files.values()), packages=packages)

    def runtime_variables(self) -> list[tuple[str, str, bool]]:
        return [variable for each in self._files.values() if not each.tool.missing for variable in each.runtime]

    @property
    def _further_names(self) -> list[str]:
        return [*self._files, *usual_tools.LIBRARIES, *device_libraries.VENDORS, *self._listed]

    @cached_property
    def _prefixes(self) -> list[Path]:
        """The environment comes first, since Septum is linked with its libraries."""
        packages = list(self._listed.values())
        if packages and extras.can_provide(packages):
            return [PREFIX, extras.provide(packages)]
        if packages:
            self.warnings.append(f"{PACKAGE_LIST} is not installed: {extras.HOW_TO_ENABLE}, or install its packages")
        return [PREFIX]

    def _read_list(self, file: Path) -> None:
        shown_as = os.path.relpath(file, self._top)
        for number, line in enumerate(read_text(file, shown_as).split("\n"), 1):
            if text := " ".join(line.partition("#")[0].split()):
                if not (match := _PACKAGE.fullmatch(text)):
                    raise SeptumError(f"{shown_as}:{number}: expected a package, such as 'gsl >=2.7', found {text!r}")
                if self._listed.setdefault(match[1].lower(), text) != text:
                    raise SeptumError(f"{shown_as}:{number}: {match[1]} is listed twice")

    def _read_tool(self, file: Path) -> None:
        read = ToolFile(file, self._top, self._prefixes)
        if tools.is_known(read.name):
            raise SeptumError(f"{read.place}: '{read.name}' cannot be replaced, since Septum is built with it")
        if read.name in device_libraries.VENDORS:
            raise SeptumError(f"{read.place}: '{read.name}' cannot be replaced, since each back end has its own")
        if (other := self._files.setdefault(read.name, read)) is not read:
            raise SeptumError(f"{read.place}: the tool '{read.name}' is already described by {other.place}")
        self.warnings += read.warnings

    def _look_for(self, name: str) -> Tool:
        if name == tools.ROCM:
            return Tool()
        if tools.is_known(name):
            return tools.find(name) or Tool(missing=f"{extras.HOW_TO_ENABLE}, or install it in {PREFIX}")
        if name in self._files:
            return self._files[name].tool
        if name in usual_tools.LIBRARIES:
            return usual_tools.find(name, usual_tools.LIBRARIES[name], self._prefixes)
        return Tool(uses=(tools.ROCM,)) if name in device_libraries.VENDORS else self._listed_package(name)

    def _listed_package(self, name: str) -> Tool:
        """It stands for the shared libraries that it has installed."""
        for prefix in self._prefixes:
            records = (json.loads(file.read_bytes()) for file in prefix.glob(f"conda-meta/{name}-*.json"))
            if record := next((each for each in records if each["name"] == name), None):
                files = [prefix / file for file in record["files"] if re.fullmatch(r"lib/lib[^/]+\.so", file)]
                return Tool(libraries=tuple(map(str, files)), link_options=tools.run_paths(files))
        return Tool(missing=f"{extras.HOW_TO_ENABLE}, or describe a copy of your own in tools/{name}.xml")
