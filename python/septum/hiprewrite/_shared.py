"""A block has its thread of the operating system to itself, so its __shared__ variables are thread-local.

`extern __shared__ T name[];` becomes a thread-local reference to that thread's buffer.
"""

from collections import defaultdict

from septum.hiprewrite._source import Source, Token


class SharedVariables:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._declared: dict[str, list[Token]] = defaultdict(list)

    def rewrite(self, marker: Token) -> None:
        source = self._source
        *declaration, end = self._declaration(marker)
        storage = [token for token in declaration if token.text in ("extern", "static")]
        # __shared__ is an attribute to the GPU compilers, so alignas may follow it; it may not follow a keyword.
        place = source.after(marker)
        while place in storage or place.text in ("alignas", "(", "["):
            place = source.over(place)
        for token in [marker, *storage]:
            source.replace(token, "")
        source.insert(place.start, "static thread_local ")
        if all(token.text != "extern" for token in storage):
            return
        ends = [token for token in declaration if token.text == ","] + [end]
        names = [source.before(token) for token in declaration if token.text == "[" and source.after(token).text == "]"]
        if len(names) != len(ends):
            raise source.error(marker, "an extern __shared__ variable must be an array without a size, like 'name[]'")
        for name, end in zip(names, ends, strict=True):
            source.replace(name, f"(&{self._fresh_name(name)})")
            source.insert(end.start, " = ::septum::internal::DynamicShared()")

    def _declaration(self, marker: Token) -> list[Token]:
        """Its outermost tokens, up to the semicolon."""
        source, token = self._source, marker
        while (previous := source.before(token)).text not in ("", ";", "{", "}", ":", "(", "["):
            token = source.opener(previous) if previous.text in (")", "]") else previous
        tokens = [token]
        while token.text not in ("", ";", "}", ")"):
            token = source.over_template(token)
            tokens.append(token)
        return tokens

    def _fresh_name(self, name: Token) -> str:
        """An extern declaration may be repeated in its scope, and the definition that it becomes may not."""
        earlier = self._declared[name.text]
        if any(self._source.in_one_scope(other, name) for other in earlier):
            return f"septumRepeated{name.start} [[maybe_unused]]"
        earlier.append(name)
        return name.text
