"""Cuts a namespace or a class into its declarations, by their brackets alone."""

import re
from collections.abc import Iterator
from functools import cached_property

from septum.hiprewrite._parameters import TAKES_PARENTHESES
from septum.hiprewrite._source import Source, Token

_BOUNDARY = r"[;({]|\b(?:public|protected|private)\s*:(?!:)"
_NAMESPACE = re.compile(r'\s*(?:(?:inline\s+)?namespace\b|extern\s*"+\s*\{)')
_CLASS_KEYS = frozenset(["struct", "class", "union", "enum"])
_AFTER_PARAMETERS = frozenset(["const", "mutable", "noexcept", "constexpr", "override", "final", "->", "requires"])
_NO_FUNCTIONS = frozenset(["if", "for", "while", "switch", "catch", "constexpr", "return", "else", "do", "decltype"])
_WORD_OR_SIGN = re.compile(r"\w+|\S")


class Declaration:
    def __init__(self, source: Source, start: int, end: int) -> None:
        self.source = source
        self.start = start
        self.end = end

    @cached_property
    def key(self) -> str:
        """Equal for declarations of the same tokens."""
        return spelling_key(self.source, self.start, self.end)

    @cached_property
    def head(self) -> str:
        """The key of what stands before its body."""
        return spelling_key(self.source, self.start, self.body.start) if self.body else self.key

    @cached_property
    def first(self) -> Token:
        return self.source.after(Token("", self.start, self.start))

    @cached_property
    def outline(self) -> list[Token]:
        """Its outermost tokens, without template headers and attributes. A bracket appears as its opener."""
        source, token = self.source, self.first
        tokens: list[Token] = []
        while token.text and token.start < self.end:
            following = source.after(token)
            if token.text == "template" and following.text == "<":
                token = source.after(source.angle_closer(following) or source.after(following))
            elif token.text in TAKES_PARENTHESES and following.text == "(":
                token = source.over(following)
            elif token.text == following.text == "[":
                token = source.over(token)
            elif token.text == "<" and tokens and tokens[-1].text != "operator" and source.angle_closer(token):
                token = source.over_template(token)
            else:
                tokens.append(token)
                token = source.over(token)
        return tokens

    @cached_property
    def words(self) -> list[str]:
        return [token.text for token in self.outline]

    @cached_property
    def is_namespace(self) -> bool:
        return bool(_NAMESPACE.match(self.source.code(self.start, self.end))) and "{" in self.words

    @cached_property
    def is_class(self) -> bool:
        head = self.words[: self.words.index("{")] if "{" in self.words else []
        return not _CLASS_KEYS.isdisjoint(head) and "(" not in head and "=" not in head

    @cached_property
    def is_function(self) -> bool:
        signs = (word for word in self.words if word in ("operator", "(", "=", "{"))
        return not self.is_class and next(signs, "") in ("operator", "(") and self.words[0] != "static_assert"

    @cached_property
    def body(self) -> Token | None:
        """The brace that opens a namespace, class or function."""
        braces = [token for token in self.outline if token.text == "{"]
        if not braces or "enum" in self.words:
            return None
        return braces[0] if self.is_namespace or self.is_class else braces[-1] if self.is_function else None

    @cached_property
    def name(self) -> str:
        """Empty if it declares nothing that is known by a name."""
        if self.is_namespace or not self.words or self.words[0] in ("static_assert", "friend"):
            return ""
        if "operator" in self.words:
            return "operator"
        end = next((at for at, word in enumerate(self.words) if word in ("(", "=", "{", "[", ":", ";", ",")), 0)
        names = [token.text for token in self.outline[:end] if token.is_word and token.text != "final"]
        is_anonymous = not names or names[-1] in (*_CLASS_KEYS, "public", "protected", "private")
        return "" if is_anonymous or self.words[:2] == ["using", "namespace"] else names[-1]

    def members(self) -> list["Declaration"]:
        assert self.body
        return declarations(self.source, self.body.end, self.source.closer(self.body).start)


def spelling_key(source: Source, start: int, end: int) -> str:
    literals = (source.text(found.start, found.end) for found in source.find('"+', start, end))
    return " ".join([*_WORD_OR_SIGN.findall(source.code(start, end)), *literals])


def declarations(source: Source, start: int, end: int) -> list[Declaration]:
    found = []
    position = start
    while token := next(source.find(_BOUNDARY, position, end), None):
        position = source.closer(token).end if token.text in "({" else token.end
        if token.text != "(" and (token.text != "{" or _ends_with_brace(Declaration(source, start, position))):
            found.append(Declaration(source, start, position))
            start = position
    return found


def _ends_with_brace(so_far: Declaration) -> bool:
    source = so_far.source
    if _NAMESPACE.match(source.code(so_far.start, min(so_far.end, so_far.first.start + 200))):
        return True
    following = source.after(Token("}", so_far.end - 1, so_far.end))
    goes_on = not following.is_word and following.text not in ("", "}", "[", "~", "::")
    return not goes_on and not so_far.is_class


def inner_functions(source: Source, start: int, end: int) -> Iterator[Token]:
    """The braces that open the outermost lambdas and functions of local classes."""
    while brace := next(source.find(r"\{", start, end), None):
        start = brace.end
        if _opens_function(source, brace):
            yield brace
            start = source.closer(brace).end


def body_around(source: Source, token: Token) -> Token | None:
    """The brace that opens the innermost function or lambda that holds it."""
    return next((brace for brace in source.braces_around(token) if _opens_function(source, brace)), None)


def _opens_function(source: Source, brace: Token) -> bool:
    following, token = brace, source.before(brace)
    while token.is_word or token.text in ("::", "->", "*", "&", ">"):
        following = (source.angle_opener(token) if token.text == ">" else None) or token
        token = source.before(following)
    if token.text not in (")", "]") or (following != brace and following.text not in _AFTER_PARAMETERS):
        return False
    opener = source.opener(token)
    outside = source.before(opener)
    if token.text == "]":  # captures, unless it is an array's size or an attribute
        is_operand = (outside.is_word and outside.text != "return") or outside.text in (")", "]", ">")
        return not is_operand and source.after(opener).text != "["
    return outside.text in ("]", ")", ">") or (outside.is_word and outside.text not in _NO_FUNCTIONS)
