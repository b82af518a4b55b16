"""Keeps the lanes of a warp in step at each access through a volatile pointer, array or shared variable.

`s[i]` becomes `s[(keepInStep(line, order), i)]`. Lanes that have diverged go on in the order of their steps.
"""

import re
from collections.abc import Iterator

from septum.hiprewrite._declarations import opens_function
from septum.hiprewrite._source import Source, Token

_ASSIGNMENT = re.compile(r"\s*(?:[-+*/%&|^]|<<|>>)?=(?!=)")
_BEFORE_EXPRESSION = frozenset(["return", "else", "do"])
_NO_NAMES = frozenset(["const", "volatile", "__restrict", "__restrict__"])
_NAMED_CASTS = frozenset(["static_cast", "const_cast", "reinterpret_cast"])
_JOINS = (".", "->", "::")
_POLL = "::septum::internal::pollMemory()"


def keep_lanes_in_step(source: Source) -> None:
    accesses: dict[Token, None] = {}
    for qualifier in _qualifiers(source):
        accesses |= dict.fromkeys(_accesses_through(source, qualifier))
    fences = list(source.find_in_own_files(r"__threadfence(?:_block|_system)?\b"))
    if not accesses and not fences:
        return
    steps = [*accesses, *fences]
    steps += _mark_calls(source, steps)
    conditions = []
    for keyword in source.find_in_own_files(r"\b(?:for|while)(?=\s*\()"):
        opener = source.after(keyword)
        if keyword.text == "while":
            conditions.append(range(opener.end, source.closer(opener).start))
        _mark_iterations(source, keyword, steps)
    for access in accesses:
        is_awaited = any(access.start in condition for condition in conditions)
        step = _POLL if is_awaited else _step(source, _time_of(source, access))
        if access.text == "[":
            source.insert(access.end, f"({step}, ")
            source.insert(source.closer(access).start, ")")
        elif end := _end_of_cast(source, access):
            source.insert(access.start, f"({step}, ")
            source.insert(end.end, ")")
        else:
            source.replace(access, f"({step}, {access.text})")
    for fence in fences:
        opener = source.after(fence)
        if opener.text == "(" and source.after(opener).text == ")":
            source.insert(
                opener.end, f"::septum::internal::Site::step({source.place(fence.start).line}, {fence.start})"
            )


def _step(source: Source, position: int) -> str:
    return f"::septum::internal::keepInStep(::septum::internal::Site::step({source.place(position).line}, {position}))"


def _qualifiers(source: Source) -> Iterator[Token]:
    """Each `volatile`, and each use of an alias that has it."""
    for qualifier in source.find_in_own_files(r"volatile(?<!\wvolatile)\b"):
        first = _statement_start(source, qualifier)
        if first.text not in ("using", "typedef"):
            yield qualifier
            continue
        end = _statement_end(source, qualifier)
        alias = source.after(first) if first.text == "using" else source.before(end)
        if alias.is_word:
            yield from (use for use in _uses(source, alias) if use.start > end.start)


def _accesses_through(source: Source, qualifier: Token) -> Iterator[Token]:
    """The '[' of each subscript, and otherwise the variable's name or the first token of the cast."""
    token, is_indirect = source.after(qualifier), False
    while token.is_word or token.text in ("::", "*", "&", "<"):
        is_indirect |= token.text == "*"
        token = source.over_template(token)
    name = source.before(token)
    if name.text in ("*", "&"):
        yield from _accesses_through_cast(source, token)
    elif name.is_word and name != qualifier and name.text not in _NO_NAMES and token.text != "":
        first = _statement_start(source, qualifier)
        is_shared = "__septum_shared__" in source.code(first.start, name.start)
        is_reference = source.before(name).text == "&"
        while token.text in ("[", "=", ";", ",", ")", "{"):
            is_array = is_indirect or token.text == "[" or qualifier.text != "volatile"
            if is_array or is_shared or is_reference:
                yield from _accesses_to(source, name, is_array)
            while token.text not in ("", ",", ";", ")", "}"):
                token = source.over_template(token)
            # A further declarator, as opposed to a parameter, starts with its name or its '*'.
            name = source.after(token)
            if is_indirect := name.text == "*":
                name = source.after(name)
            if token.text != "," or not name.is_word or name.text in _NO_NAMES:
                break
            token = source.after(name)


def _accesses_through_cast(source: Source, end_of_type: Token) -> Iterator[Token]:
    """For `((volatile T*)p)[i]`, `*(volatile T*)p`, `(volatile T&)x`, and an `auto` that is set to such a cast."""
    if end_of_type.text == ">" and (angle := source.angle_opener(end_of_type)):
        cast = source.before(angle)
    elif end_of_type.text == ")":
        cast = source.opener(end_of_type)
    else:
        return
    first, last = cast, _end_of_cast(source, cast)
    if last is None:
        return
    while source.before(first).text == "(" and not _is_argument(source, first):
        first = source.before(first)
        last = source.closer(first)
    previous, following = source.before(first), source.after(last)
    if following.text == "[":
        yield following
    elif previous.text == "*" or following.text == "->" or source.before(end_of_type).text == "&":
        yield cast
    elif previous.text == "=" and _is_deduced(source, previous):
        yield from _accesses_to(source, source.before(previous), is_array=True)


def _ends_operand(token: Token) -> bool:
    return token.text in ("]", ">") or (token.is_word and token.text not in _BEFORE_EXPRESSION)


def _is_argument(source: Source, first: Token) -> bool:
    """Whether the parenthesis before this token is a call's or a statement's."""
    return _ends_operand(source.before(source.before(first)))


def _is_deduced(source: Source, equals: Token) -> bool:
    return "auto" in (token.text for token in source.between(_statement_start(source, equals), equals))


def _end_of_cast(source: Source, first: Token) -> Token | None:
    """The last token of its operand. None if no cast starts here."""
    if first.text in _NAMED_CASTS:
        return source.closer(source.over_template(source.after(first)))
    if first.text != "(" or _ends_operand(source.before(first)):
        return None
    token = source.over(first)
    while token.text in ("&", "*", "::") or (token.text == "(" and source.before(source.closer(token)).text == "*"):
        token = source.over(token)
    if not (token.is_word or token.text == "(") or token.text in (
        *_NO_NAMES,
        "noexcept",
        "override",
        "final",
        "mutable",
    ):
        return None  # the parentheses hold parameters
    while True:
        following = source.over(token)
        if following.text == "<" and source.after(source.angle_closer(following) or following).text == "(":
            following = source.over_template(following)
        if token.text not in _JOINS and following.text not in (*_JOINS, "(", "["):
            return source.before(following)
        token = following


def _accesses_to(source: Source, name: Token, is_array: bool) -> Iterator[Token]:
    for use in _uses(source, name):
        previous, following = source.before(use), source.after(use)
        is_member = previous.text in (".", "->", "::")
        if previous.is_word and previous.text not in _BEFORE_EXPRESSION:
            continue  # it declares another
        if following.text == "[" and source.after(following).text != "]":
            yield following
        elif is_member:
            continue
        elif not is_array:
            if previous.text != "&" and not _initializes_member(source, use):
                yield use
        elif following.text == "->" or _is_dereferenced(source, use):
            yield use
        elif previous.text == "=" and _is_deduced(source, previous):
            yield from _accesses_to(source, source.before(previous), is_array=True)


def _initializes_member(source: Source, use: Token) -> bool:
    return source.after(use).text in ("(", "{")


def _is_dereferenced(source: Source, use: Token) -> bool:
    star = source.before(use)
    star = source.before(star) if star.text == "(" else star
    outside = source.before(star)
    return star.text == "*" and (outside.text in _BEFORE_EXPRESSION or not (outside.is_word or outside.text == ">"))


def _uses(source: Source, name: Token) -> Iterator[Token]:
    """From its declaration to the end of its scope. A member's, or a global's, is the rest of the file."""
    token = name
    while token.text not in ("", ")", "}"):
        token = source.over(token)
    if token.text == ")":  # a parameter, or a loop's variable
        while token.text not in ("", "{", ";"):
            token = source.over(token) if token.text != ")" else source.after(token)
        token = source.closer(token) if token.text == "{" else token
    is_member = token.text == "}" and source.after(token).text == ";"
    for use in source.find_in_own_files(rf"{re.escape(name.text)}(?<!\w{re.escape(name.text)})\b"):
        if name.start < use.start < token.start:
            yield use
        elif is_member and use.start > token.start and source.before(use).text in (".", "->"):
            yield use


def _statement_start(source: Source, token: Token) -> Token:
    while (previous := source.before(token)).text not in ("", ";", "{", "}", "(", "["):
        token = source.opener(previous) if previous.text in (")", "]") else previous
    return token


def _statement_end(source: Source, token: Token) -> Token:
    while token.text not in ("", ";", ")", "]", "}"):
        token = source.over(token)
    return token


def _time_of(source: Source, access: Token) -> int:
    """A store comes after all that its statement reads."""
    token = source.after(_end_of_cast(source, access) or access) if access.text != "[" else access
    while access.text != "[" and source.before(access).text == "(" and not _is_argument(source, access):
        access = source.before(access)
        token = source.over(access)
    while token.text in ("[", ".", "->"):
        token = source.over(token) if token.text == "[" else source.after(source.after(token))
    is_store = _ASSIGNMENT.match(source.code(token.start, token.start + 4))
    return _statement_end(source, token).start if is_store else access.start


def _mark_calls(source: Source, steps: list[Token]) -> list[Token]:
    """Lanes enter a function together, since its steps count as earlier than those of its callers, which follow it."""
    calls: dict[Token, None] = {}
    functions = set()
    pending = list(steps)
    for step in pending:
        name = _function_around(source, step)
        if name is None or name in functions:
            continue
        functions.add(name)
        for use in source.find_in_own_files(rf"\b{re.escape(name.text)}\b"):
            opener = source.after(use)
            opener = source.over_template(opener) if opener.text == "<" else opener
            previous = source.before(use)
            is_call = previous.text in _BEFORE_EXPRESSION or previous.text in (";", "{", "}", ")", "(", "=", "+")
            if use.start > name.start and opener.text == "(" and is_call and use not in calls:
                calls[use] = None
                pending.append(use)
                source.insert(use.start, f"({_step(source, use.start)}, ")
                source.insert(source.closer(opener).end, ")")
    return list(calls)


def _function_around(source: Source, token: Token) -> Token | None:
    """Its name, unless it is a lambda, a constructor or an operator."""
    while token.text and not (token.text == "{" and opens_function(source, token)):
        token = source.back_over(token)
    while token.text not in ("", ")", "]"):
        token = source.before(token)
    name = source.back_over(token)
    result = source.before(name)
    has_result = result.text in ("*", "&", ">") or (result.is_word and result.text not in ("inline", "explicit"))
    return name if name.is_word and has_result and result.text != "operator" else None


def _mark_iterations(source: Source, keyword: Token, steps: list[Token]) -> None:
    """Lanes that have nothing to do in one iteration must not run ahead into the next."""
    opener = source.after(keyword)
    closer = source.closer(opener)
    previous = source.before(keyword)
    if keyword.text == "while" and previous.text == "}" and source.back_over(previous).text == "do":
        start, end = source.opener(previous).start, previous.start
    else:
        start, end = closer.end, source.statement_end(source.after(closer)).start
    if not any(start <= step.start < end for step in steps):
        return
    step = _step(source, end + 1)
    first = source.after(opener)
    if keyword.text == "while":
        if not (first.is_word and (source.after(first).is_word or first.text == "auto")):  # unless it declares
            source.insert(opener.end, f"{step}, ")
    elif (semicolon := _statement_end(source, first)).text == ";":
        if (semicolon := _statement_end(source, source.after(semicolon))).text == ";":
            source.insert(semicolon.end, step + ("" if source.after(semicolon) == closer else ", "))
