"""Gives a kernel that is one grid-stride loop a second form, which serves many threads at once (see Sweep.h).

That form runs every thread's first iteration, then every thread's second. Each thread's iterations keep their order
and stay on one core, so it is right unless a thread has state of its own, leaves early or asks which thread it is.
State that the tokens do not show is noticed while it runs.
"""

import ast
import re
from typing import NamedTuple

from septum.hiprewrite._purity import ASSIGNS, OF_THREAD, Purity
from septum.hiprewrite._source import Source, Token

_INDEX_ALIAS = r"(?:std\s*::\s*)?(?:size_t|ptrdiff_t|u?int(?:32|64)_t)"
_INDEX_TYPE = rf"(?:(?:const|auto|int|long|unsigned|signed|uint|{_INDEX_ALIAS})\b\s*)+"
_INDEX_CAST = re.compile(rf"static_cast\s*<\s*{_INDEX_TYPE}>|\(\s*{_INDEX_TYPE}\)|\b{_INDEX_TYPE}(?=[({{])")
_DECLARATION = re.compile(
    r"\s*(?P<type>[\w\s:*<>]*[\s*>])?(?P<name>\w+)\s*(?:(?:=(?!=)|(?=\{))(?P<value>.*))?", re.DOTALL
)
_CHANGES_OR_POINTS = re.compile(rf"(?<![=!<>]){ASSIGNS}|(?:^|[^\w\s\]&])\s*&")
# Sums of products are compared by their values at a point where no two that a program might write agree.
_SAMPLE = {"threadIdx": 1_000_003, "blockIdx": 7_368_787, "blockDim": 15_485_863, "gridDim": 32_452_843}
_RANK = _SAMPLE["blockIdx"] * _SAMPLE["blockDim"] + _SAMPLE["threadIdx"]
_THREADS = _SAMPLE["gridDim"] * _SAMPLE["blockDim"]


class _Span(NamedTuple):
    start: int
    end: int


class _Loop(NamedTuple):
    start: _Span
    condition: _Span
    step: _Span
    body: _Span


def sweep_of(source: Source, purity: Purity, parameters: list[str], body: Token) -> tuple[int, str] | None:
    """The second form and its place, if the kernel can have one."""
    end = source.closer(body)
    if "gridDim" not in source.code(body.end, end.start):
        return None
    variables = _Variables(source, purity)
    token = source.after(body)
    while token.text not in ("for", "while"):
        last = source.statement_end(token)
        if last.text != ";" or not variables.declare(_Span(token.start, last.start)):
            return None
        token = source.after(last)
    loop = _loop(source, token, end)
    if loop is None or not variables.declare(loop.start, may_assign=True):
        return None
    condition = re.fullmatch(
        r"\s*(\w+)\s*<((?:static_cast\s*<[\w\s:]+>|->|[\w\s.+\-*/()\[\]])+)", source.code(*loop.condition)
    )
    if condition is None:
        return None
    index, limit = condition.groups()
    step = re.fullmatch(rf"\s*{index}\s*(?:\+=|=\s*{index}\s*\+)(.*)", source.code(*loop.step), re.DOTALL)
    if step is None or variables.values.get(index) != _RANK or variables.value_of(step[1]) != _THREADS:
        return None

    in_body, in_limit = (set(re.findall(r"\w+", code)) for code in (source.code(*loop.body), limit))
    if (
        not in_body.isdisjoint(["break", "return", "goto", *variables.of_thread - {index}])
        or not in_limit.isdisjoint(variables.of_thread)
        or _CHANGES_OR_POINTS.search(limit)
        or not all(purity.is_same_in_any_thread(*span) for span in (loop.condition, loop.body))
    ):
        return None
    code = source.code(body.end, end.start)
    held = {part: name for name in (*parameters, *variables.names) for part in _parts_used(name, code)}
    if not all(purity.only_reads(name, *loop.body) for name in (*parameters, *variables.names, *held)):
        return None
    held.pop(index, None)
    place = source.before(token).end
    form = _second_form(source, loop, index, " ".join(limit.split()), held, variables.names)
    return place, form + source.place(place).marker


def _second_form(source: Source, loop: _Loop, index: str, limit: str, held: dict[str, str], local: list[str]) -> str:
    """`held` has the variable of each variable or member that the kernel uses."""
    start, condition, step, body = (source.excerpt(*span) for span in loop)
    own = "::septum::internal::"
    save, restore, changes = "", "", ["false"]
    watchable = [f"{own}hasNoConstructor<decltype({name})>" for name in local]
    for at, name in enumerate(dict.fromkeys(held.values())):
        save += f" {own}Initial<::std::remove_reference_t<decltype({name})>> const septumInitial{at}({name});"
        restore += f" septumInitial{at}.restore({name});"
    for at, (part, name) in enumerate(held.items()):
        save += f" auto const septumState{at} = {own}stateOf({part});"
        changes.append(f"{own}stateOf({part}) != septumState{at}")
        types = f"decltype({name}), decltype({part}), ::std::remove_reference_t<decltype(({part}))>"
        watchable.append(f"{own}isWatchable<{types}>")
    has_changed = " || ".join(changes)
    return (
        f" if ({own}blocksToSweep != 0) {{ {start};{save} auto const septumLimit = {limit};"
        f" {own}Sweep septumSweep({index}, septumLimit, {' && '.join(watchable)} && !({has_changed}));"
        " while (septumSweep.next())"
        " for (auto septumIndex = septumSweep.first(); septumIndex < septumSweep.end(); ++septumIndex) {"
        f" auto {index} = septumIndex; do {{ {body} }} while (false);"
        f" if ({index} != septumIndex || {has_changed}) {{ {step};"
        " for (::std::size_t septumDone = 1;; ++septumDone) {"
        f" for (; {condition}; {step}) {{ {body} }}"
        " if (septumDone == septumSweep.threads()) return;"
        f"{restore} {index} = septumSweep.resumeAt(septumIndex, septumDone); }} }} }} return; }}"
    )


def _parts_used(name: str, code: str) -> list[str]:
    """The data members of a variable that this code names, or the variable itself if it is used in any other way."""
    uses = re.findall(rf"(?<![\w.])(?<!->|::){re.escape(name)}\b((?:\.(?!template|operator)\w+)*)\s*([(<.]?)", code)
    if all(members and not sequel for members, sequel in uses):
        return sorted({name + members for members, _ in uses})
    return [name]


def _loop(source: Source, keyword: Token, end_of_kernel: Token) -> _Loop | None:
    """None unless it is the kernel's last statement."""
    opener = source.after(keyword)
    closer = source.closer(opener)
    first = source.after(closer)
    last = source.statement_end(first)
    if opener.text != "(" or source.after(last) != end_of_kernel:
        return None
    if keyword.text == "for":
        parts = _split(source, _Span(opener.end, closer.start), ";")
        return _Loop(parts[0], parts[1], parts[2], _Span(first.start, last.end)) if len(parts) == 3 else None
    if first.text != "{" or source.before(last).text != ";" or any(source.find(r"\bcontinue\b", first.end, last.start)):
        return None
    step = source.after(first)
    while source.after(end_of_step := source.statement_end(step)).start < last.start:
        step = source.after(end_of_step)
    condition = _Span(opener.end, closer.start)
    return _Loop(
        _Span(opener.end, opener.end), condition, _Span(step.start, end_of_step.start), _Span(first.end, step.start)
    )


def _split(source: Source, span: _Span, separator: str) -> list[_Span]:
    parts, start = [], span.start
    token = source.after(Token("", start, start))
    while token.text and token.start < span.end:
        if token.text == separator:
            parts.append(_Span(start, token.start))
            start = token.end
        token = source.over(token)
    return [*parts, _Span(start, span.end)]


class _Variables:
    """Those that a kernel declares before its loop."""

    def __init__(self, source: Source, purity: Purity) -> None:
        self.names: list[str] = []
        self.of_thread: set[str] = set()  # that may differ among threads
        self.values: dict[str, int | None] = {}  # of those that can hold an index, at the sample point
        self._source = source
        self._purity = purity

    def declare(self, statement: _Span, may_assign: bool = False) -> bool:
        """False if the statement may do more than that."""
        source, declared_type = self._source, None
        for part in _split(source, statement, ",") if source.code(*statement).strip() else ():
            found = _DECLARATION.fullmatch(source.code(*part))
            if found is None:
                return False
            name, value = found["name"], found["value"] or ""
            declared_type = (found["type"] or "").strip() or declared_type
            if re.search(
                r"\b(?:return|goto|do|try|static|volatile|extern|using|typedef|__septum_\w+)\b", declared_type or ""
            ):
                return False
            if not (declared_type or (may_assign and name in self.values)) or not self._is_pure(part, value):
                return False
            self.names.append(name)
            if re.search(OF_THREAD, value) or not self.of_thread.isdisjoint(re.findall(r"\w+", value)):
                self.of_thread.add(name)
            if declared_type is None or self._holds_an_index(declared_type):
                self.values[name] = self.value_of(value)
            else:
                self.values.pop(name, None)
        return True

    def _holds_an_index(self, declared_type: str) -> bool:
        if re.fullmatch(_INDEX_TYPE, declared_type):
            return True
        alias = re.escape(re.sub(r"\bconst\b", "", declared_type).strip())
        declarations = rf"(?:using|typename|class|struct|enum)\s+{alias}\b[^;]*|typedef\b[^;]*\b{alias}(?=\s*;)"
        of_index = re.compile(rf"using\s+{alias}\s*=\s*{_INDEX_TYPE}|typedef\s+{_INDEX_TYPE}{alias}")
        return {bool(of_index.fullmatch(each.text)) for each in self._source.find_in_own_files(declarations)} == {True}

    def _is_pure(self, declarator: _Span, value: str) -> bool:
        if self.value_of(value) is not None:
            return True
        has_call = re.search(r"[\w>]\s*\(", _INDEX_CAST.sub("", value))
        # A function might change what it is given.
        return not has_call and not _CHANGES_OR_POINTS.search(value) and self._purity.is_same_in_any_thread(*declarator)

    def value_of(self, expression: str) -> int | None:
        """None unless it is a sum of products of the launch's indices and sizes in x."""
        plain = " ".join(_INDEX_CAST.sub("", expression).replace("{", "(").replace("}", ")").split())
        try:
            return self._evaluate(ast.parse(plain, mode="eval").body) if re.fullmatch(r"[\w .+*()]+", plain) else None
        except (SyntaxError, ValueError, RecursionError):
            return None

    def _evaluate(self, node: ast.expr) -> int:
        match node:
            case ast.BinOp(left, ast.Add(), right):
                return self._evaluate(left) + self._evaluate(right)
            case ast.BinOp(left, ast.Mult(), right):
                return self._evaluate(left) * self._evaluate(right)
            case ast.Attribute(ast.Name(name), "x") if name in _SAMPLE:
                return _SAMPLE[name]
            case ast.Name(name) if (value := self.values.get(name)) is not None:
                return value
        raise ValueError
