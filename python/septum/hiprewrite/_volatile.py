"""Finds the accesses to volatile memory by following pointers from where they are declared or cast.

It goes by names, and may find too many. That costs time, and changes no result. _unfollowed.py refuses what it misses.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from septum.hiprewrite._declarations import body_around
from septum.hiprewrite._device_code import DeviceCode
from septum.hiprewrite._parameters import BUILTIN_TYPES, TAKES_PARENTHESES, parameters
from septum.hiprewrite._source import Source, Token

BEFORE_EXPRESSION = frozenset(["return", "else", "do"])
_NO_NAMES = frozenset(["const", "volatile", "__restrict", "__restrict__", "operator"])
_AFTER_PARAMETERS = _NO_NAMES | {"noexcept", "override", "final", "mutable", "requires"}
_NAMED_CASTS = frozenset(["static_cast", "const_cast", "reinterpret_cast"])
_JOINS = (".", "->", "::")
_ASSIGNMENT = re.compile(r"\s*(?:[-+*/%&|^]|<<|>>)?=(?!=)")


class Access(NamedTuple):
    """The brackets of a subscript; or else the ends of a variable, or of a pointer that is dereferenced."""

    first: Token
    last: Token


def volatile_accesses(source: Source, device_code: DeviceCode) -> Iterator[Access]:
    """The host code of tools is left alone, since a user could not mend what a wrong guess breaks there."""
    finder = _Finder(source, device_code)
    for qualifier in _qualifiers(source):
        for access in finder.through(qualifier):
            place = source.place(access.first.start)
            if not place.is_system or place in device_code:
                yield access


def exchanges_beside(source: Source, fence: Token) -> Iterator[Access]:
    """The subscripts of each array that the fence's block both writes and reads, as in `s[t] += s[t - d]; fence();`."""
    if (block := next(source.braces_around(fence), None)) is None or body_around(source, fence) is None:
        return
    subscripts = defaultdict(list)
    for name in source.find(r"\b\w+(?=\s*\[(?!\s*[\[\]]))", block.end, source.closer(block).start):
        if not _declares(source, name):
            subscripts[name.text].append(Access(opener := source.after(name), source.closer(opener)))
    for accesses in subscripts.values():
        if len(accesses) > 1 and any(is_store(source, each.first) for each in accesses):
            yield from accesses


def is_store(source: Source, token: Token) -> bool:
    """Whether an assignment follows the subscripts and members that start here."""
    while token.text in ("[", ".", "->"):
        token = source.over(token) if token.text == "[" else source.after(source.after(token))
    return bool(_ASSIGNMENT.match(source.code(token.start, token.start + 4)))


def _is_argument(source: Source, first: Token) -> bool:
    """Whether the parenthesis before this token is a call's or a statement's."""
    return _ends_operand(source.before(source.before(first)))


def end_of_statement(source: Source, token: Token) -> Token:
    while token.text not in ("", ";", ")", "]", "}"):
        token = source.over(token)
    return token


def _qualifiers(source: Source) -> Iterator[Token]:
    """Each `volatile`, and each use of an alias that has it."""
    for qualifier in source.find_in_own_files(r"volatile(?<!\wvolatile)\b"):
        first = _statement_start(source, qualifier)
        if first.text not in ("using", "typedef"):
            yield qualifier
            continue
        end = end_of_statement(source, qualifier)
        alias = source.after(first) if first.text == "using" else source.before(end)
        if alias.is_word:
            yield from (use for use in _uses(source, alias) if use.start > end.start)


class _Finder:
    def __init__(self, source: Source, device_code: DeviceCode) -> None:
        self._source = source
        self._device_code = device_code
        self._followed: set[Token] = set()

    def through(self, qualifier: Token) -> Iterator[Access]:
        source = self._source
        token, is_indirect = source.after(qualifier), False
        while token.is_word or token.text in ("::", "*", "&", "<") or _closes_view(source, token):
            is_indirect |= token.text in ("*", ">")
            token = source.over_template(token)
        name = source.before(token)
        if token.text == "(" and source.after(token).text in ("*", "&") and source.over(token).text == "[":
            yield from self._through_variable(source.before(source.closer(token)), is_array=True)  # (*rows)[64]
        elif name.text in ("*", "&"):
            yield from self._through_cast(token)
        elif not name.is_word or name == qualifier or name.text in _AFTER_PARAMETERS:
            return
        elif token.text == "(":
            if is_indirect or qualifier.text != "volatile" or source.before(name).text == "&":
                yield from self._through_result(name)
                yield from self._through_variable(name, is_array=True)  # if the parentheses hold its value
        else:
            yield from self._through_declarators(qualifier, name, is_indirect)

    def _through_declarators(self, qualifier: Token, name: Token, is_indirect: bool) -> Iterator[Access]:
        source, token = self._source, self._source.after(name)
        is_shared = "__septum_shared__" in source.code(_statement_start(source, qualifier).start, name.start)
        is_reference = source.before(name).text == "&"
        while token.text in ("[", "=", ";", ",", ")", "{"):
            is_array = is_indirect or token.text == "[" or qualifier.text != "volatile"
            if is_array or is_shared or is_reference:
                yield from self._through_variable(name, is_array)
            elif name.is_word:
                uses = _uses_from_afar(source, name)
                yield from (use for use in uses if source.place(use.last.start) in self._device_code)
            while token.text not in ("", ",", ";", ")", "}"):
                token = source.over_template(token)
            # A further declarator, as opposed to a parameter, starts with its name or its '*'.
            name = source.after(token)
            if is_indirect := name.text == "*":
                name = source.after(name)
            if token.text != "," or not name.is_word or name.text in _NO_NAMES:
                break
            token = source.after(name)

    def _through_cast(self, end_of_type: Token) -> Iterator[Access]:
        source = self._source
        if end_of_type.text == ">" and (angle := source.angle_opener(end_of_type)):
            first = source.before(angle)
        elif end_of_type.text == ")":
            first = source.opener(end_of_type)
        else:
            return
        if last := _end_of_cast(source, first):
            is_reference = source.before(end_of_type).text == "&"
            yield from [Access(first, last)] if is_reference else self._through_pointer(first, last)

    def _through_result(self, function: Token) -> Iterator[Access]:
        source = self._source
        for use in source.mentions(function.text):
            if use != function and (opener := _opener_after(source, use)) and not _declares(source, use):
                call = Access(_start_of_path(source, use), source.closer(opener))
                if source.before(function).text != "&":
                    yield from self._through_pointer(*call)
                elif source.before(call.first).text != "&" and body_around(source, use):
                    yield call

    def _through_variable(self, name: Token, is_array: bool) -> Iterator[Access]:
        source = self._source
        if name in self._followed or not name.is_word:
            return
        self._followed.add(name)
        for use in _uses(source, name):
            previous = source.before(use)
            if _declares(source, use) or source.after(use).text in ("(", "{"):  # or it initializes a member
                continue
            if is_array or source.after(use).text == "[":
                yield from self._through_pointer(_start_of_path(source, use), use)
            elif previous.text not in (*_JOINS, "&") and not _is_captured(source, use):
                yield Access(use, use)

    def _through_pointer(self, first: Token, last: Token) -> Iterator[Access]:
        """Follows the value of the expression between these tokens."""
        source = self._source
        previous, following = source.before(first), source.after(last)
        if following.text == "[":
            if source.after(following).text != "]":
                yield Access(following, source.closer(following))
            if previous.text == "&" and source.before(previous).text in ("=", "(", ","):
                yield from self._through_receiver(previous)
            elif previous.text == "=" and source.before(name := source.before(previous)).text == "&":
                yield from self._through_variable(name, is_array=False)
            elif previous.text in ("(", ",") and source.over(following).text in (",", ")"):
                for name in _parameters_given(source, first):
                    if source.before(name).text == "&":
                        yield from self._through_variable(name, is_array=False)
        elif following.text == "->" or _dereferences(source, previous):
            yield Access(first, last)
        elif previous.text != ")":  # a cast
            yield from self._through_receiver(first)

    def _through_receiver(self, first: Token) -> Iterator[Access]:
        """Follows a pointer into the parentheses, variable or parameter that its expression goes to."""
        source = self._source
        outline = list(source.outermost(_statement_start(source, first), first))
        opener = source.before(outline[0])
        texts = [token.text for token in outline]
        if "=" in texts and "auto" in texts:
            equals = [token for token in outline if token.text == "="][-1]
            yield from self._through_variable(source.before(equals), is_array=True)
        elif opener.text == "(" and not _is_argument(source, outline[0]):
            yield from self._through_pointer(opener, source.closer(opener))
        else:
            for name in _parameters_given(source, first):
                yield from self._through_variable(name, is_array=True)


def _uses_from_afar(source: Source, name: Token) -> Iterator[Access]:
    """Those of a volatile number, outside the function that declares it: it is a global, a member or captured."""
    if source.after(name).text == ")" or source.before(_statement_start(source, name)).text == "(":
        return
    home = body_around(source, name)
    for use in _uses(source, name):
        first = _start_of_path(source, use)
        previous = source.before(first)
        if (
            body_around(source, use) not in (None, home)
            and first.text not in (".", "->")  # a designator
            and previous.text != "&"
            and not (previous.text == "(" and source.before(previous).text in TAKES_PARENTHESES)
            and source.after(use).text not in ("(", "{", "::")
            and not _declares(source, use)
            and not _is_captured(source, use)
        ):
            yield Access(first, use)


def _parameters_given(source: Source, argument: Token) -> Iterator[Token]:
    """Its parameter in each definition of the function or lambda that is called."""
    first = _statement_start(source, argument)
    if (call := source.before(first)).text != "(":
        return
    index = sum(token.text == "," for token in source.outermost(first, argument))
    callee = source.before(call)
    if callee.text == ">" and (angle := source.angle_opener(callee)):
        callee = source.before(angle)
    if not callee.is_word or callee.text in ("if", "for", "while", "switch", "catch", "constexpr"):
        return
    for name in source.mentions(callee.text):
        opener = source.after(name)
        if opener.text == "=" and source.after(opener).text == "[":
            opener = source.over(source.after(opener))
        elif source.before(name).text not in ("*", "&", ">") and not _declares(source, name):
            continue
        if opener.text == "(" and source.over(opener).text in ("{", "->", *_AFTER_PARAMETERS):
            yield from (each.name for each in parameters(source, opener, source.closer(opener))[index : index + 1])


def _opener_after(source: Source, name: Token) -> Token | None:
    token = source.after(name)
    token = source.over_template(token) if token.text == "<" else token
    return token if token.text == "(" else None


def _start_of_path(source: Source, name: Token) -> Token:
    """The `a` of `a.b[i]->name`."""
    while (join := source.before(name)).text in _JOINS:
        name = source.before(join)
        while name.text in (")", "]") and _ends_operand(source.back_over(name)):
            name = source.back_over(name)
        if name.text == ">" and (angle := source.angle_opener(name)):
            name = source.before(angle)
        if name.text == ")":
            return source.opener(name)
        if not name.is_word or name.text in BEFORE_EXPRESSION:
            return join
    return name


def _closes_view(source: Source, token: Token) -> bool:
    """As in `span<volatile int> name`."""
    return token.text == ">" and source.after(token).is_word and source.before(token).text not in ("*", "&")


def _declares(source: Source, use: Token) -> bool:
    previous = source.before(use)
    if previous.text in ("*", ">"):
        # Only the types could tell `T* x` from `a * x`, but people space them differently.
        outside = source.before(previous)
        is_lopsided = (outside.end == previous.start) != (previous.end == use.start)
        is_type = outside.text in BUILTIN_TYPES or (is_lopsided and _ends_operand(outside))
        return is_type and source.after(use).text in ("=", ",", ")", ";")
    return previous.is_word and previous.text not in BEFORE_EXPRESSION


def _is_captured(source: Source, use: Token) -> bool:
    """Or is a structured binding, or the name of an operand of assembly."""
    opener = source.before(_statement_start(source, use))
    outside = source.before(opener)
    return opener.text == "[" and (outside.text == "auto" or not (_ends_operand(outside) or outside.text == ")"))


def _ends_operand(token: Token) -> bool:
    return token.text in ("]", ">") or (token.is_word and token.text not in BEFORE_EXPRESSION)


def _dereferences(source: Source, sign: Token) -> bool:
    """As opposed to being part of a type."""
    first = sign
    while (outside := source.before(first)).text == "*" and outside.end == first.start:
        first = outside
    is_comparison = outside.text == ">" and source.angle_opener(outside) is None
    return sign.text == "*" and (is_comparison or not _ends_operand(outside))


def _end_of_cast(source: Source, first: Token) -> Token | None:
    """The last token of its operand. None if no cast starts here."""
    if first.text in _NAMED_CASTS:
        return source.closer(source.over_template(source.after(first)))
    if first.text != "(" or _ends_operand(source.before(first)):
        return None
    token = source.over(first)
    while token.text in ("&", "*", "::") or (token.text == "(" and source.before(source.closer(token)).text == "*"):
        token = source.over(token)
    if not (token.is_word or token.text == "(") or token.text in _AFTER_PARAMETERS:
        return None
    while True:
        following = _opener_after(source, token) if token.is_word else None
        following = following or source.over(token)
        if token.text not in _JOINS and following.text not in (*_JOINS, "(", "["):
            return source.before(following)
        token = following


def _uses(source: Source, name: Token) -> Iterator[Token]:
    """From its declaration to the end of its scope. A global's is the rest of the file; a member's, its class too."""
    token = source.after(name)
    if token.text == ")" and source.after(token).text == "[":
        token = source.after(token)
    while token.text not in ("", ")", "}"):
        token = source.over(token)
    is_parameter = token.text == ")"  # or a loop's variable
    if is_parameter:
        while token.text not in ("", "{", ";"):
            token = source.over(token) if token.text != ")" else source.after(token)
        token = source.closer(token) if token.text == "{" else token
    body = body_around(source, name)
    is_local = body is not None
    is_member = not is_parameter and token.text == "}" and source.after(token).text == ";"
    is_member = is_member and body != source.opener(token)
    start = source.opener(token).start if is_member else name.start
    for use in source.mentions(name.text):
        if start < use.start < token.start and use != name:
            yield use
        elif use.start > token.start and not is_parameter:
            join = source.before(use).text
            if (join in _JOINS or _in_method(source, use)) if is_member else (join == "::" and not is_local):
                yield use


def _in_method(source: Source, use: Token) -> bool:
    """Whether it is subscripted in a function that is defined outside its class."""
    if source.after(use).text != "[" or (token := body_around(source, use)) is None:
        return False
    while token.text not in ("", ")"):
        token = source.before(token)
    return source.before(source.back_over(token)).text == "::"


def _statement_start(source: Source, token: Token) -> Token:
    while (previous := source.before(token)).text not in ("", ";", "{", "}", "(", "["):
        token = source.opener(previous) if previous.text in (")", "]") else previous
    return token
