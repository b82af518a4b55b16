"""Keeps the lanes of a warp in step at each access through a volatile pointer, array or shared variable.

`s[i]` becomes `s[(keepInStep(line, order), i)]`. Lanes that have diverged go on in the order of their steps.
"""

from bisect import bisect_left

from septum.hiprewrite._declarations import body_around
from septum.hiprewrite._device_code import DeviceCode
from septum.hiprewrite._source import Source, Token
from septum.hiprewrite._volatile import (
    BEFORE_EXPRESSION,
    Access,
    end_of_statement,
    exchanges_beside,
    is_store,
    volatile_accesses,
)

ACCESS_STEP = r"Site::step\(\d+, \d+\)\), |pollMemory\(\), "
_POLL = "::septum::internal::pollMemory()"


def keep_lanes_in_step(source: Source, device_code: DeviceCode) -> None:
    fences = list(source.find_in_own_files(r"__threadfence(?:_block|_system)?\b"))
    exchanges = [access for fence in fences for access in exchanges_beside(source, fence)]
    accesses = list(dict.fromkeys([*volatile_accesses(source, device_code), *exchanges]))
    if not accesses and not fences:
        return
    steps = [*(access.first for access in accesses), *fences]
    steps += _mark_calls(source, steps)
    positions = sorted(step.start for step in steps)
    conditions = []
    for keyword in source.find_in_own_files(r"\b(?:for|while)(?=\s*\()"):
        opener = source.after(keyword)
        if keyword.text == "while":
            conditions.append(range(opener.end, source.closer(opener).start))
        _mark_iterations(source, keyword, positions)
    for access in accesses:
        is_awaited = any(access.first.start in condition for condition in conditions)
        step = _POLL if is_awaited else _step(source, _time_of(source, access))
        first, last = access
        source.insert(first.end if first.text == "[" else first.start, f"({step}, ")
        source.insert(last.start if first.text == "[" else last.end, ")")
    for fence in fences:
        opener = source.after(fence)
        if opener.text == "(" and source.after(opener).text == ")":
            source.insert(
                opener.end, f"::septum::internal::Site::step({source.place(fence.start).line}, {fence.start})"
            )


def _step(source: Source, position: int) -> str:
    return f"::septum::internal::keepInStep(::septum::internal::Site::step({source.place(position).line}, {position}))"


def _waypoint(source: Source, position: int) -> str:
    """A step at no access, spelled so that ACCESS_STEP does not match it."""
    return f"void({_step(source, position)})"


def _time_of(source: Source, access: Access) -> int:
    """A store comes after all that its statement reads."""
    first, token = access.first, source.after(access.last)
    while first.text != "[" and token.text == ")" and source.before(first).text in ("(", "*"):
        first = source.before(first)
        if first.text == "(":
            token = source.after(token)
    return end_of_statement(source, token).start if is_store(source, token) else access.first.start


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
        for use in source.mentions(name.text):
            opener = source.after(use)
            opener = source.over_template(opener) if opener.text == "<" else opener
            previous = source.before(use)
            is_call = previous.text in BEFORE_EXPRESSION or previous.text in (";", "{", "}", ")", "(", "=", "+")
            if use.start > name.start and opener.text == "(" and is_call and use not in calls:
                calls[use] = None
                pending.append(use)
                source.insert(use.start, f"({_waypoint(source, use.start)}, ")
                source.insert(source.closer(opener).end, ")")
    return list(calls)


def _function_around(source: Source, token: Token) -> Token | None:
    """Its name, unless it is a lambda, a constructor or an operator."""
    if (body := body_around(source, token)) is None:
        return None
    token = source.before(body)
    while token.text not in ("", ")", "]") or (token.text == ")" and source.back_over(token).text == "noexcept"):
        token = source.back_over(token) if token.text == ")" else source.before(token)
    name = source.back_over(token)
    result = source.before(name)
    has_result = result.text in ("*", "&", ">") or (result.is_word and result.text not in ("inline", "explicit"))
    return name if name.is_word and has_result and result.text != "operator" else None


def _mark_iterations(source: Source, keyword: Token, steps: list[int]) -> None:
    """Lanes that have nothing to do in one iteration must not run ahead into the next."""
    opener = source.after(keyword)
    closer = source.closer(opener)
    previous = source.before(keyword)
    if keyword.text == "while" and previous.text == "}" and source.back_over(previous).text == "do":
        start, end = source.opener(previous).start, previous.start
    else:
        start, end = closer.end, source.statement_end(source.after(closer)).start
    if bisect_left(steps, start) == bisect_left(steps, end):
        return
    step = _waypoint(source, end + 1)
    first = source.after(opener)
    if keyword.text == "while":
        if not (first.is_word and (source.after(first).is_word or first.text == "auto")):  # unless it declares
            source.insert(opener.end, f"{step}, ")
    elif (semicolon := end_of_statement(source, first)).text == ";":
        if (semicolon := end_of_statement(source, source.after(semicolon))).text == ";":
            source.insert(semicolon.end, step + ("" if source.after(semicolon) == closer else ", "))
