"""The meaning of one BuildFile.xml."""

import re
import shlex
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from septum.build import alpaka
from septum.build.markup import Element, parse, read_text
from septum.errors import did_you_mean
from septum.known_backends import BACKENDS

_ARCHITECTURE = "linux_amd64_gcc"
_WRAPPERS = ("environment", "buildfile")
_CONDITIONS = ("iftool", "ifarchitecture")
_PRODUCTS = ("library", "bin", "test")
_TAGS = ("use", "flags", "lib", "include_path", "export", *_PRODUCTS, *_CONDITIONS, *_WRAPPERS)
_SWITCHES = ("EDM_PLUGIN", "NO_TESTRUN", "SEPTUM_EMULATE_GPU", "SEPTUM_NOT_FOR_RUN", "SEPTUM_UNITY")
_FLAGS = ("CXXFLAGS", "CPPDEFINES", "LDFLAGS", "ROCM_FLAGS", "ALPAKA_BACKENDS", "SEPTUM_BACKENDS", *_SWITCHES)


@dataclass(frozen=True)
class Use:
    name: str
    place: str
    source_only: bool = False
    only_for: tuple[str, ...] = ()  # "alpaka", or names such as "alpaka/cuda"

    def applies_to(self, alpaka_backend: str) -> bool:
        names = {alpaka.TOOL, f"{alpaka.TOOL}/{alpaka_backend}"} if alpaka_backend else set()
        return not self.only_for or not names.isdisjoint(self.only_for)


@dataclass
class Scope:
    """What is said at the top of a file, or inside one <library>, <bin> or <test>."""

    uses: list[Use] = field(default_factory=list)
    flags: dict[str, list[str]] = field(default_factory=dict)
    libs: list[str] = field(default_factory=list)
    include_paths: list[str] = field(default_factory=list)

    def __add__(self, inner: "Scope") -> "Scope":
        flags = {name: self.flag(name) + inner.flag(name) for name in self.flags | inner.flags}
        return Scope(self.uses + inner.uses, flags, self.libs + inner.libs, self.include_paths + inner.include_paths)

    def flag(self, name: str) -> list[str]:
        return self.flags.get(name, [])

    def switch(self, name: str, default: bool = False) -> bool:
        return self.flag(name)[-1] == "1" if self.flag(name) else default

    @property
    def is_portable(self) -> bool:
        return self.flag("ALPAKA_BACKENDS")[-1:] not in ([], [alpaka.OFF])

    def alpaka_backends(self) -> list[str]:
        return self.flag("ALPAKA_BACKENDS")[-1].split() if self.is_portable else []


@dataclass
class BuildFile:
    scope: Scope = field(default_factory=Scope)
    products: list[tuple[Element, Scope]] = field(default_factory=list)
    exports_library: bool = False
    names_products: bool = False  # even under a condition that is false
    is_disabled: bool = False  # all that it says is under conditions that are false
    warnings: list[str] = field(default_factory=list)


def read(file: Path, shown_as: str, has_tool: Callable[[str], bool]) -> BuildFile:
    elements = parse(read_text(file, shown_as), shown_as)
    result = BuildFile(names_products=_holds_product(elements))
    active = _active(elements, has_tool)
    result.is_disabled = bool(elements) and not active
    for element in active:
        if element.tag in _PRODUCTS:
            result.products.append((element, Scope()))
            for child in _active(element.children, has_tool):
                _apply(child, result.products[-1][1], result.warnings)
        elif element.tag == "export":
            for child in _active(element.children, has_tool):
                if child.tag == "lib":  # old files give the library's own name in place of 1
                    result.exports_library = True
                else:
                    _apply(child, result.scope, result.warnings)
        else:
            _apply(element, result.scope, result.warnings)
    return result


def _holds_product(elements: Iterable[Element]) -> bool:
    return any(element.tag in _PRODUCTS or _holds_product(element.children) for element in elements)


def _active(elements: Iterable[Element], has_tool: Callable[[str], bool]) -> list[Element]:
    """Replaces wrappers and conditions by those of their contents that apply."""
    result = []
    for element in elements:
        if element.tag in _WRAPPERS:
            result += _active(element.children, has_tool)
        elif element.tag in _CONDITIONS:
            result += _active(_taken_branch(element, has_tool), has_tool)
        else:
            result.append(element)
    return result


def _taken_branch(condition: Element, has_tool: Callable[[str], bool]) -> list[Element]:
    def holds(test: Element) -> bool:
        name = test.attributes.get("match") or test.attributes.get("value") or test.required("name")
        subject = name.removeprefix("!")
        try:
            found = has_tool(subject) if condition.tag == "iftool" else bool(re.search(subject, _ARCHITECTURE))
        except re.error as error:
            raise test.error(f"'{subject}' is not a regular expression: {error}") from None
        return found != name.startswith("!")

    branch = []
    taking = holds(condition)
    for child in condition.children:
        if child.tag in ("else", "elif"):
            if taking:
                break
            taking = child.tag == "else" or holds(child)
        elif taking:
            branch.append(child)
    return branch


def _apply(element: Element, scope: Scope, warnings: list[str]) -> None:
    if element.tag == "use":
        source_only = element.attributes.get("source_only", "").lower() in ("1", "true")
        users = element.attributes.get("for", "").replace(",", " ").split()
        only_for = tuple(user for user in users if user.partition("/")[0] == alpaka.TOOL)
        scope.uses.append(Use(element.required("name"), element.place, source_only, only_for))
    elif element.tag == "lib":
        scope.libs.append(element.required("name"))
    elif element.tag == "include_path":
        scope.include_paths.append(element.required("path"))
    elif element.tag == "flags":
        if "file" in element.attributes:
            raise element.error("flags for single files are not supported: put them in a <library> of their own")
        for name, value in element.attributes.items():
            if (flag := name.upper()) == "ALPAKA_BACKENDS":  # as one value, so that an inner one overrides an outer
                scope.flags.setdefault(flag, []).append(" ".join(_alpaka_backends(element, value, warnings)))
            elif flag in _FLAGS:
                scope.flags.setdefault(flag, []).extend(_flag_values(element, flag, value))
            else:
                warnings.append(f"{element.place}: ignoring the unsupported flag {flag}{did_you_mean(flag, _FLAGS)}")
    elif element.tag in (*_PRODUCTS, "export", "else", "elif"):
        raise element.error(f"<{element.tag}> is not allowed here")
    else:
        raise element.error(f"<{element.tag}> is not supported{did_you_mean(element.tag, _TAGS)}")


def _alpaka_backends(element: Element, text: str, warnings: list[str]) -> list[str]:
    words = text.replace(",", " ").split()
    if words == [alpaka.OFF]:
        return words
    if alpaka.ABSENT in words:
        warnings.append(f"{element.place}: ignoring alpaka's back end {alpaka.ABSENT}, which Septum does not have")
    try:
        return alpaka.chosen(words)
    except ValueError as error:
        raise element.error(f"{error}, not '{text}'") from None


def _flag_values(element: Element, flag: str, text: str) -> list[str]:
    try:
        values = shlex.split(text.replace(",", " ") if flag == "SEPTUM_BACKENDS" else text)
    except ValueError as error:
        raise element.error(f"in {flag}: {str(error).lower()}") from None
    allowed = BACKENDS if flag == "SEPTUM_BACKENDS" else ("0", "1") if flag in _SWITCHES else None
    if allowed and not (values and set(values) <= set(allowed)):
        raise element.error(f"{flag} takes {', '.join(allowed)}, not '{text}'")
    return values
