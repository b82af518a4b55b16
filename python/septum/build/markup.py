"""The syntax of BuildFiles and tool files. It is not XML: it may lack a root, quotes, and the end of a `<use>`."""

import html
import re
from dataclasses import dataclass, field
from pathlib import Path

from septum.errors import SeptumError

_MAX_BYTES = 1 << 20
_MAX_DEPTH = 32
_LEAVES = {"use", "flags", "lib", "include_path", "else", "elif"}

_IGNORED = re.compile(r"\s+|<!--.*?-->|<\?.*?\?>|<!DOCTYPE[^>]*>|#[^\n]*", re.DOTALL)
_CLOSING = re.compile(r"</\s*(\w+)\s*>")
_OPENING = re.compile(r"<\s*(\w+)")
_ATTRIBUTE = re.compile(r"""\s*([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|((?:[^\s"'<>/]|/(?!\s*>))+))(?=[\s/>])""")
_END = re.compile(r"\s*(/?)\s*>")
_ENTITY = re.compile(r"&#?\w+;")


@dataclass
class Element:
    tag: str  # in lower case, as are the attributes' names
    attributes: dict[str, str]
    place: str  # file:line
    children: list["Element"] = field(default_factory=list)

    def error(self, cause: str) -> SeptumError:
        return SeptumError(f"{self.place}: {cause}")

    def required(self, attribute: str) -> str:
        if not (value := self.attributes.get(attribute, "").strip()):
            raise self.error(f'<{self.tag}> needs {attribute}="..."')
        return value


def read_text(file: Path, shown_as: str) -> str:
    if file.stat().st_size > _MAX_BYTES:
        raise SeptumError(f"{shown_as}: such a file may hold at most 1 MiB")
    # A comment in another encoding is harmless, and a file's name keeps its bytes.
    text = file.read_text("utf-8-sig", "surrogateescape")
    if "\0" in text:
        raise SeptumError(f"{shown_as}: this is not plain text; save it as UTF-8")
    return text


def parse(text: str, file: str) -> list[Element]:
    open_elements = [Element("", {}, file)]
    position, line = 0, 1
    while position < len(text):
        place, start = f"{file}:{line}", position
        if match := _IGNORED.match(text, position):
            position = match.end()
        elif match := _CLOSING.match(text, position):
            _close(open_elements, match[1].lower(), place)
            position = match.end()
        elif match := _OPENING.match(text, position):
            element = Element(match[1].lower(), {}, place)
            position, is_closed = _read_attributes(text, match.end(), element)
            open_elements[-1].children.append(element)
            if not is_closed and element.tag not in _LEAVES:
                open_elements.append(element)
            if len(open_elements) > _MAX_DEPTH:
                raise element.error(f"elements are nested more than {_MAX_DEPTH} deep")
        elif text.startswith("<!--", position):
            raise SeptumError(f"{place}: this comment is never closed with -->")
        else:
            raise SeptumError(f"{place}: expected a tag, found {_excerpt(text, position)}")
        line += text.count("\n", start, position)
    if len(open_elements) > 1:
        unclosed = open_elements[-1]
        raise unclosed.error(f"<{unclosed.tag}> is never closed: end it with /> or add </{unclosed.tag}>")
    return open_elements[0].children


def _read_attributes(text: str, position: int, element: Element) -> tuple[int, bool]:
    while match := _ATTRIBUTE.match(text, position):
        name, value = match[1].lower(), match[2] or match[3] or match[4] or ""
        if name in element.attributes:
            raise element.error(f"<{element.tag}> has the attribute '{match[1]}' twice")
        element.attributes[name] = _ENTITY.sub(lambda entity: html.unescape(entity[0]), value)
        position = match.end()
    if not (end := _END.match(text, position)):
        raise element.error(f'in <{element.tag}>: expected name="value" or >, found {_excerpt(text, position)}')
    return end.end(), bool(end[1])


def _close(open_elements: list[Element], tag: str, place: str) -> None:
    innermost = open_elements[-1]
    if tag == innermost.tag:
        open_elements.pop()
    elif tag not in _LEAVES:
        cause = f"<{innermost.tag}> of {innermost.place} is still open" if innermost.tag else "it was never opened"
        raise SeptumError(f"{place}: unexpected </{tag}>: {cause}")


def _excerpt(text: str, position: int) -> str:
    rest = text[position : position + 60].strip().split("\n")[0]
    return repr(rest) if rest else "the end of the file"
