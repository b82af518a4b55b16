"""Refuses device code with an access to volatile memory at which the lanes are not kept in step.

The rewrite follows names, and only the compiler knows types. So g++ lists the accesses and calls of each function.
"""

import re
import subprocess
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from septum.hiprewrite._device_code import DeviceCode
from septum.hiprewrite._headers import RUNTIME, tool_headers
from septum.hiprewrite._lockstep import ACCESS_STEP
from septum.hiprewrite._source import Source, Token

_SAYS_VOLATILE = r"volatile|\badd_cv"
_LANGUAGE_OPTION = re.compile(r"-std=|-m|-f(?!sanitize|lto|profile|dump)")
_LISTING = ["-O0", "-w", "-S", "-o", "/dev/null", "-fdump-tree-ssa-lineno-asmname=stdout", "-x", "c++-cpp-output", "-"]
_LOCATION = re.compile(r"\[text:(\d+):(\d+)[^\]]*\] ")
_FUNCTION = re.compile(r"^;; Function .* \((\S+), funcdef_no.*", re.MULTILINE)
_LOCAL = re.compile(r"^  [^\[(=\n]*? (\w+)(?:\[\w*\])*;$", re.MULTILINE)
_REFUSAL = (
    "the CPU cannot keep a warp's lanes in lockstep at this access to volatile memory. Make it through a pointer that"
    " is declared here, as in 'volatile int* p = ...; p[i]', or drop 'volatile' and put __syncwarp() between the steps"
)


class _Statement(NamedTuple):
    position: int
    code: str


def check_lockstep(text: str, preprocessor: Sequence[str]) -> str:
    """Takes the rewritten program, and the command that preprocessed it. Returns what to append to the program."""
    source = Source(text, tool_headers(preprocessor))
    if all(source.before(word).text in ("asm", "__asm__") for word in source.find_in_own_files(_SAYS_VOLATILE)):
        return ""
    command = [preprocessor[0], *filter(_LANGUAGE_OPTION.match, preprocessor[1:]), *_LISTING]
    program, line_starts = source.by_statements()  # g++ gives no columns in long lines
    listing = subprocess.run(command, input=program.encode("latin-1"), capture_output=True)
    if listing.returncode != 0:  # The compiler is about to say why, with the right lines.
        return '\n# 1 "<lockstep>"\nstatic_assert(false, "g++ must compile this file to check it for lockstep");\n'
    _, *parts = _FUNCTION.split(listing.stdout.decode("latin-1"))
    listings = zip(parts[::2], parts[1::2], strict=True)
    functions = {name: _Function(source, line_starts, code) for name, code in listings}
    if any(function.unfollowed for function in functions.values()):
        _refuse_on_device(source, functions, DeviceCode(preprocessor))
    return ""


class _Function:
    def __init__(self, source: Source, line_starts: list[int], listing: str) -> None:
        self._source = source
        self._line_starts = line_starts
        self._listing = listing

    @cached_property
    def statements(self) -> list[_Statement]:
        statements: list[_Statement] = []
        for line in self._listing.splitlines():
            if found := _LOCATION.match(line.lstrip()):
                position = self._line_starts[int(found[1])] + max(int(found[2]) - 1, 0)
                statements.append(_Statement(position, _LOCATION.sub("", line).strip()))
            elif statements:
                statements.append(_Statement(statements[-1].position, _LOCATION.sub("", line).strip()))
        return statements

    @cached_property
    def unfollowed(self) -> list[int]:
        """The positions of its accesses that lack a step."""
        if not re.search(r"=\{v\} (?!\{CLOBBER)", self._listing):
            return []
        head = self._listing.partition("<bb ")[0]
        own = {name for found in _LOCAL.finditer(head) if "static " not in found[0] for name in found.groups()}
        own |= set(re.findall(r"(\w+)[,)]", head.partition("\n{")[0]))
        accesses: dict[range, dict[str, int]] = {}
        for position, code in self.statements:
            target, is_volatile, value = code.rstrip(";").partition(" ={v} ")
            if not is_volatile or "CLOBBER" in value:
                continue
            if (place := self._source.place(position)).is_system and RUNTIME in place.file:
                continue
            for operand in (target, value):
                if _is_shared(operand, own):
                    accesses.setdefault(_statement_at(self._source, position), {})[operand] = position
        return [
            min(operands.values())
            for span, operands in accesses.items()
            if len(list(self._source.find(ACCESS_STEP, span.start, span.stop))) < self._places(operands)
        ]

    def _places(self, operands: dict[str, int]) -> int:
        """At least how many expressions they come from. `a += b` may load and store through two temporaries."""
        return len({self._spelled_out(re.sub(r"(?:\.|->).*", "", each).lstrip("*")) for each in operands})

    def _spelled_out(self, code: str, depth: int = 0) -> str:
        def value_of(temporary: re.Match[str]) -> str:
            value = self._temporaries.get(temporary[0])
            return f"({self._spelled_out(value, depth + 1)})" if value and depth < 12 else temporary[0]

        return re.sub(r"[\w.]*_\d+\b", value_of, code)

    @cached_property
    def _temporaries(self) -> dict[str, str]:
        assignments = (re.fullmatch(r"([\w.]*_\d+) =(?:\{v\})? (.*);", each.code) for each in self.statements)
        return {found[1]: found[2] for found in assignments if found}


def _is_shared(operand: str, own: set[str]) -> bool:
    """Whether it is memory that other threads can reach, unlike a number, a temporary or a local variable."""
    if operand.startswith(("*", "MEM")) or "->" in operand:
        return True
    name = re.match(r"[A-Za-z_]\w*", operand)
    is_temporary = re.fullmatch(r"[\w.]*_\d+(?:\(\w+\))*|D\.\d+.*|Inf|Nan", operand)
    return name is not None and not is_temporary and name[0] not in own


def _statement_at(source: Source, position: int) -> range:
    start, end = position, position
    while start > 0 and source.code(start - 1, start) != ";":
        start -= 1
    while end < source.size and source.code(end, end + 1) != ";":
        end += 1
    return range(start, end)


def _refuse_on_device(source: Source, functions: dict[str, _Function], device_code: DeviceCode) -> None:
    # With each function comes the last place in the user's files on the way to it.
    reached = [
        (name, function.statements[-1].position)
        for name, function in functions.items()
        if function.statements and source.place(function.statements[-1].position) in device_code
    ]
    seen = {name for name, _ in reached}
    for name, call in reached:
        for position in functions[name].unfollowed:
            position = position if source.is_own(source.place(position)) else call
            raise source.error(Token("", position, position), _REFUSAL)
        for position, code in functions[name].statements:
            for callee in re.findall(r"\w+", code):
                # The listing has one of a constructor's or destructor's two names.
                for each in (callee, re.sub(r"([CD])1(?=[EI])", r"\g<1>2", callee)):
                    if each in functions and each not in seen:
                        seen.add(each)
                        reached.append((each, position if source.is_own(source.place(position)) else call))
