"""`kernel<<<grid, block>>>(a, b)` becomes `(PendingLaunch(grid, block), kernel(a, b))`."""

from collections.abc import Iterator

from septum.hiprewrite._source import Source, Token

_BEFORE_EXPRESSION = frozenset(["return", "else", "do", "co_return", "constexpr", "if", "for", "while", "switch"])


def launches(source: Source, start: int = 0, end: int | None = None) -> Iterator[Token]:
    # Some editors break the brackets up with a space, which the GPU compilers accept.
    for chevrons in source.find(r"<< ?<", start, end):
        if source.before(chevrons).text != "operator":
            yield chevrons


def rewrite_launch(source: Source, chevrons: Token) -> None:
    last = source.before(chevrons)
    first = _kernel_start(source, last)
    if first is None:
        raise source.error(chevrons, "expected a kernel before '<<<'")
    *closing, arguments = _closing_chevrons(source, chevrons)
    source.erase(first, last)
    source.replace(chevrons, " (::septum::internal::PendingLaunch(")
    for token, text in zip(closing, [")", ", ", source.spelling(first, last)], strict=True):
        source.replace(token, text)
    source.insert(source.closer(arguments).end, ")")


def _is_name(token: Token) -> bool:
    return token.is_word and token.text not in _BEFORE_EXPRESSION


def _kernel_start(source: Source, last: Token) -> Token | None:
    """The first token of the postfix expression that ends at `last`."""
    start = None
    token = last
    while True:
        if token.text in (")", "]"):
            opener = source.opener(token)
            outside = source.before(opener)
            is_condition = token.text == ")" and outside.text in ("if", "for", "while", "switch", "constexpr")
            is_other = source.after(opener).text == ("void" if token.text == ")" else "[")  # a cast or attribute
            if is_condition or is_other:
                return start
            start, token = opener, outside
            continue
        if token.text == ">" and (angle := source.angle_opener(token)):
            token = source.before(angle)
        if not _is_name(token):
            return start
        start, token = token, source.before(token)
        if token.text == "template":
            token = source.before(token)
        if token.text not in ("::", ".", "->"):
            return start
        start, token = token, source.before(token)


def _closing_chevrons(source: Source, chevrons: Token) -> list[Token]:
    """The three '>' and the '(' after them. The last such, since `f<g<h<int>>>(x)` may be part of the configuration."""
    found: list[Token] = []
    recent: list[Token] = []
    token = source.after(chevrons)
    while token.text not in ("", ";", ")", "]", "}") and not any(launches(source, token.start, token.start + 4)):
        recent = [*recent[-3:], token]
        if [each.text for each in recent] == [">", ">", ">", "("]:
            found = recent
        token = source.over(token)
    if not found:
        raise source.error(chevrons, "expected '>>>' and the kernel's arguments after this '<<<'")
    return found
