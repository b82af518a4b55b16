"""Tokens of preprocessed C++, read on demand: only the surroundings of a few markers matter in megabytes of headers."""

import bisect
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

_LETTER = r"[\w$\\\x80-\xff]"
_FORWARD = re.compile(rf'\s*({_LETTER}+|"+|::|\.\.\.|->|\S|\Z)', re.ASCII)
_BACKWARD = re.compile(rf'\s*({_LETTER}+|"+|::|\.\.\.|>-(?!-)|\S|\Z)', re.ASCII)
_WORD = re.compile(rf"(?!\d){_LETTER}+", re.ASCII)
_OPAQUE_START = re.compile(r"[\"'#]")
_OPAQUE = re.compile(r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#.*""")
_RAW_PREFIX = re.compile(rf"(?<!{_LETTER})(?:u8|[uUL])?R\Z", re.ASCII)
_RAW_STRING = re.compile(r'"([^\s()\\]{0,16})\(.*?\)\1"', re.DOTALL)
_NUMBER_SO_FAR = re.compile(rf"(?<!{_LETTER})\d[\w.]*\Z", re.ASCII)
# It starts with the '#', and looks back for the start of the line, as that is ten times faster.
_LINE_MARKER = re.compile(r'#(?<![^\n]#) *(?:line )?(\d+) "([^"\\\n]*(?:\\.[^"\\\n]*)*)"(.*)\n')
_NESTING_FLAG = re.compile(r'^(# \d+ ".*") [12]\b', re.MULTILINE)
_BRACKET = re.compile(r"[()\[\]{}]")
_OPENERS = frozenset("([{")
_CLOSERS = frozenset(")]}")


class RewriteError(Exception):
    """Source that cannot be rewritten. The message has the compiler's form, with the user's file and line."""


class Token(NamedTuple):
    """Its text is empty at either end of the file, and all quotes for a literal."""

    text: str
    start: int
    end: int

    @property
    def is_word(self) -> bool:
        return _WORD.fullmatch(self.text) is not None


class Place(NamedTuple):
    file: str  # as in a line marker, with its escapes
    line: int
    is_system: bool

    @property
    def marker(self) -> str:
        """Makes the text after it count as being here."""
        return f'\n# {self.line} "{self.file}"{" 3" * self.is_system}\n'

    @property
    def path(self) -> str:
        return re.sub(r'\\(["\\])', r"\1", self.file)


def _mask(text: str) -> str:
    """The same text with literals turned into quotes and directives into blanks."""
    pieces = []
    copied = position = 0
    while found := _OPAQUE_START.search(text, position):
        start, position = found.span()
        if found.group() == "'" and _NUMBER_SO_FAR.search(text, max(start - 80, 0), start):
            continue  # a digit separator
        is_raw = found.group() == '"' and _RAW_PREFIX.search(text, max(start - 3, 0), start)
        if match := (_RAW_STRING if is_raw else _OPAQUE).match(text, start):
            pieces += [text[copied:start], (" " if found.group() == "#" else '"') * (match.end() - start)]
            copied = position = match.end()
    return "".join([*pieces, text[copied:]])


def files_behind(text: str) -> set[str]:
    """All that the preprocessor read."""
    return {Place(file, 0, False).path for file in {file for _, file, _ in _LINE_MARKER.findall(text)}}


class Source:
    """Preprocessed text, and the edits to be made to it. The headers of tools count as the user's own files."""

    def __init__(self, text: str, is_of_tool: Callable[[str], bool] = lambda path: False) -> None:
        self._is_of_tool = is_of_tool
        self._text = text
        self._masked = _mask(text)
        self._reversed = self._masked[::-1]
        self._edits: list[tuple[int, int, str]] = []
        self.size = len(text)
        self.warnings: list[str] = []

    def find(self, pattern: str, start: int = 0, end: int | None = None) -> Iterator[Token]:
        """Matches outside literals and directives."""
        for match in re.compile(pattern).finditer(self._masked, start, len(self._masked) if end is None else end):
            yield Token(match.group(), match.start(), match.end())

    def find_in_own_files(self, pattern: str) -> Iterator[Token]:
        """Matches outside system headers too."""
        for start, end in self._own_spans:
            yield from self.find(pattern, start, end)

    def mentions(self, word: str) -> Iterator[Token]:
        """Outside system headers."""
        return (Token(word, start, start + len(word)) for start in self._own_words.get(word, ()))

    def after(self, token: Token) -> Token:
        match = _FORWARD.match(self._masked, token.end)
        assert match
        return Token(match.group(1), *match.span(1))

    def before(self, token: Token) -> Token:
        size = len(self._masked)
        match = _BACKWARD.match(self._reversed, size - token.start)
        assert match
        return Token(match.group(1)[::-1], size - match.end(1), size - match.start(1))

    def between(self, first: Token, last: Token) -> Iterator[Token]:
        """Both included."""
        while first.text and first.start <= last.start:
            yield first
            first = self.after(first)

    def outermost(self, first: Token, last: Token) -> Iterator[Token]:
        """Like `between`, but a bracket appears as its opener."""
        while first.text and first.start <= last.start:
            yield first
            first = self.over(first)

    def closer(self, opener: Token) -> Token:
        depth = 0
        for match in _BRACKET.finditer(self._masked, opener.start):
            depth += 1 if match.group() in _OPENERS else -1
            if depth == 0:
                return Token(match.group(), *match.span())
        raise self.error(opener, f"this '{opener.text}' is never closed")

    def opener(self, closer: Token) -> Token:
        depth, size = 0, len(self._masked)
        for match in _BRACKET.finditer(self._reversed, size - closer.end):
            depth += 1 if match.group() in _CLOSERS else -1
            if depth == 0:
                return Token(match.group(), size - match.end(), size - match.start())
        raise self.error(closer, f"this '{closer.text}' was never opened")

    def over(self, token: Token) -> Token:
        """The next token, past the whole bracket if this one opens one."""
        return self.after(self.closer(token) if token.text in _OPENERS else token)

    def over_template(self, token: Token) -> Token:
        """Like `over`, and also past template arguments."""
        return self.over((self.angle_closer(token) if token.text == "<" else None) or token)

    def statement_end(self, first: Token) -> Token:
        """The last token of the statement that starts here."""
        token, open_ifs = first, 0
        while True:
            while token.text in ("if", "for", "while", "switch"):
                open_ifs += token.text == "if"
                token = self.after(token)
                token = self.over(self.after(token) if token.text == "constexpr" else token)
            if token.text == "do":
                token = self.after(self.statement_end(self.after(token)))
            if token.text == "{":
                token = self.closer(token)
            while token.text not in ("", ";", "}"):
                token = self.over(token)
            if not open_ifs or self.after(token).text != "else":
                return token
            token, open_ifs = self.after(self.after(token)), open_ifs - 1

    def braces_around(self, token: Token) -> Iterator[Token]:
        """Their openers, the innermost first."""
        positions, innermost = self._braces
        while (index := bisect.bisect_left(positions, token.start)) and (start := innermost[index - 1]) is not None:
            yield (token := Token("{", start, start + 1))

    def in_one_scope(self, earlier: Token, later: Token) -> bool:
        depth = 0
        for brace in self.find("[{}]", earlier.end, later.start):
            depth += 1 if brace.text == "{" else -1
            if depth < 0:
                return False
        return depth == 0

    def back_over(self, token: Token) -> Token:
        return self.before(self.opener(token) if token.text in _CLOSERS else token)

    def angle_closer(self, opener: Token) -> Token | None:
        """The '>' for this '<', or None if it is no bracket."""
        depth, token = 0, opener
        while token.text and token.text != ";" and token.text not in _CLOSERS:
            depth += self._angle(token)
            if depth <= 0:
                return token if token != opener else None
            token = self.over(token)
        return None

    def angle_opener(self, closer: Token) -> Token | None:
        depth, token = 0, closer
        while token.text and token.text != ";" and token.text not in _OPENERS:
            depth -= self._angle(token)
            if depth <= 0:
                return token if token != closer else None
            token = self.back_over(token)
        return None

    def _angle(self, token: Token) -> int:
        """1 for what may open template arguments, -1 for what may close them."""
        following = self._masked[token.end : token.end + 1]
        if token.text == "<":
            return int(following not in ("<", "=") and self.before(token).is_word)
        return -int(token.text == ">" and following != "=")

    def spelling(self, first: Token, last: Token) -> str:
        """The tokens from `first` to `last`, on one line."""
        pieces, end = [], first.start
        for token in self.between(first, last):
            pieces += [" " if token.start > end else "", self._text[token.start : token.end]]
            end = token.end
        return "".join(pieces)

    def code(self, start: int, end: int) -> str:
        """Without directives, and with the inside of literals hidden."""
        return self._masked[start:end]

    def text(self, start: int, end: int) -> str:
        return self._text[start:end]

    def excerpt(self, start: int, end: int) -> str:
        """Text that keeps its file and lines wherever it is put."""
        return self.place(start).marker + _NESTING_FLAG.sub(r"\1", self._text[start:end])

    def replace(self, token: Token, text: str) -> None:
        self._edits.append((token.start, token.end, text))

    def insert(self, position: int, text: str) -> None:
        self._edits.append((position, position, text))

    def erase(self, first: Token, last: Token) -> None:
        for token in self.between(first, last):
            self.replace(token, "")

    @property
    def is_edited(self) -> bool:
        return bool(self._edits)

    def edited(self) -> str:
        pieces, copied = [], 0
        for start, end, text in sorted(self._edits, key=lambda edit: edit[:2]):
            if start < copied:
                raise self.error(Token("", start, end), "this mixture of HIP's keywords and launches is not understood")
            pieces += [self._text[copied:start], text]
            copied = end
        return "".join([*pieces, self._text[copied:]])

    def error(self, token: Token, message: str) -> RewriteError:
        place = self.place(token.start)
        return RewriteError(f"{place.path}:{place.line}: error: {message}")

    def warn(self, token: Token, message: str) -> None:
        place = self.place(token.start)
        self.warnings.append(f"{place.path}:{place.line}: warning: {message}")

    def place(self, position: int) -> Place:
        start, place = self._markers[bisect.bisect_right(self._markers, position, key=lambda marker: marker[0]) - 1]
        return place._replace(line=place.line + self._text.count("\n", start, position))

    def is_own(self, place: Place) -> bool:
        return not place.is_system or self._is_of_tool(place.file)

    def by_statements(self) -> tuple[str, list[int]]:
        """The text as one file named "text" with a line for each statement, and where each line starts."""
        ends = {found.end() for found in re.finditer("\n", self._text)} | {each.end for each in self.find(";")}
        starts = [0, *sorted(ends)]
        lines = ['# 1 "text"']
        for start, end in pairwise([*starts, self.size]):
            found = _LINE_MARKER.match(self._text, start)
            line = f'# {len(lines) + 1} "text"{" 3" * ("3" in found[3])}' if found else self._text[start:end]
            lines.append(line.removesuffix("\n"))
        return "\n".join(lines), [0, *starts]

    @cached_property
    def _markers(self) -> list[tuple[int, Place]]:
        """Where each stretch of lines starts."""
        markers = [(0, Place("<input>", 1, False))]
        # Only a file's first marker tells: later ones have the flag for whatever a system header's macro expands to.
        is_system: dict[str, bool] = {}
        for found in _LINE_MARKER.finditer(self._text):
            line, file, flags = found.groups()
            markers.append((found.end(), Place(file, int(line), is_system.setdefault(file, "3" in flags))))
        return markers

    @cached_property
    def _braces(self) -> tuple[list[int], list[int | None]]:
        """Where each brace is, and which one is open after it."""
        positions: list[int] = []
        innermost: list[int | None] = []
        still_open: list[int] = []
        for brace in re.finditer("[{}]", self._masked):
            if brace.group() == "{":
                still_open.append(brace.start())
            elif still_open:
                still_open.pop()
            positions.append(brace.start())
            innermost.append(still_open[-1] if still_open else None)
        return positions, innermost

    @cached_property
    def _own_words(self) -> dict[str, list[int]]:
        words = defaultdict(list)
        for start, end in self._own_spans:
            for word in _WORD.finditer(self._masked, start, end):
                words[word.group()].append(word.start())
        return words

    @cached_property
    def _own_spans(self) -> list[tuple[int, int]]:
        spans: list[tuple[int, int]] = []
        ends = [start for start, _ in self._markers[1:]] + [len(self._text)]
        for (start, place), end in zip(self._markers, ends, strict=True):
            if self.is_own(place):
                spans.append((spans.pop()[0] if spans and spans[-1][1] == start else start, end))
        return spans
