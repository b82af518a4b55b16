"""Finds the names in a list of function or template parameters, without knowing which words are types."""

from itertools import pairwise
from typing import NamedTuple

from septum.hiprewrite._source import Source, Token

TAKES_PARENTHESES = frozenset(
    ["__attribute__", "__attribute", "alignas", "decltype", "__decltype", "typeof", "__typeof__", "noexcept"]
) | {"__septum_launch_bounds__"}
_MAX_DEPTH = 100
_QUALIFIERS = frozenset(["const", "volatile", "__restrict", "__restrict__", "register"])
_ELABORATIONS = frozenset(["struct", "class", "union", "enum", "typename"])
BUILTIN_TYPES = frozenset(
    ["auto", "void", "bool", "float", "double", "int", "long", "short", "signed", "unsigned", "__int128"]
) | {"char", "char8_t", "char16_t", "char32_t", "wchar_t"}


class Parameter(NamedTuple):
    name: Token  # empty, at the place where a name would stand, if it has none
    is_pack: bool


def parameters(source: Source, opener: Token, closer: Token) -> list[Parameter]:
    declarations = _split(source, opener, closer)
    if [[token.text for token in declaration] for declaration in declarations] in ([[]], [["void"]]):
        return []
    if not all(declarations):
        raise source.error(opener, "a parameter is missing in this list")
    return [_parameter(source, tokens, of_template=opener.text == "<") for tokens in declarations]


def _split(source: Source, opener: Token, closer: Token) -> list[list[Token]]:
    """Each parameter's outermost tokens, without attributes and default. A bracket appears as its two ends."""
    declarations: list[list[Token]] = [[]]
    in_default = False
    token = source.after(opener)
    while token.start < closer.start:
        last = _end_of_group(source, token, closer, in_default)
        if token.text == ",":
            declarations.append([])
            in_default = False
        elif token.text == "=":
            in_default = True
        elif token.text in ("__attribute__", "__attribute", "alignas") and source.after(token).text == "(":
            last = source.closer(source.after(token))
        elif not in_default and not (token.text == "[" and source.after(token).text == "["):
            declarations[-1] += [token] if last == token else [token, last]
        token = source.after(last)
    return declarations


def _end_of_group(source: Source, token: Token, closer: Token, in_default: bool) -> Token:
    if token.text in ("(", "[", "{"):
        return source.closer(token)
    last = source.angle_closer(token) if token.text == "<" else None
    if last is None or last.start >= closer.start:
        return token
    # In `int a = b < c, int d = e > f` they are comparisons, with the next parameter's '=' between them.
    return token if in_default and any(source.find(r"(?<![=!<>])=(?!=)", token.end, last.start)) else last


def _parameter(source: Source, tokens: list[Token], of_template: bool, depth: int = 0) -> Parameter:
    if depth > _MAX_DEPTH:
        raise source.error(tokens[0], f"this parameter's declarator is nested more than {_MAX_DEPTH} deep")
    # The name stands inside `(*name)`, or else before any `[3]` or `(int)`.
    for index, token in enumerate(tokens):
        if index > 0 and token.text in ("(", "[") and tokens[index - 1].text not in TAKES_PARENTHESES:
            if token.text == "(" and index + 1 < len(tokens):
                inner = _split(source, token, tokens[index + 1])[0]
                texts = [each.text for each in inner]
                if texts[:1] in (["*"], ["&"]) or ("::", "*") in pairwise(texts):
                    return _parameter(source, inner, of_template, depth + 1)
            tokens = tokens[:index]
            break
    *earlier, last = tokens
    no_type = _QUALIFIERS if of_template else _QUALIFIERS | _ELABORATIONS
    is_name = (
        last.is_word
        and last.text not in _QUALIFIERS | _ELABORATIONS | BUILTIN_TYPES
        and (depth > 0 or any(token.text not in no_type for token in earlier))
        and not (earlier and earlier[-1].text == "::")
    )
    return Parameter(last if is_name else Token("", last.end, last.end), any(token.text == "..." for token in tokens))
