"""Whether code would do the same in any thread. It goes by tokens alone, and says no when in doubt."""

import re
from collections.abc import Iterator
from functools import cached_property

from septum.hiprewrite._source import Source, Token

OF_THREAD = r"\b(?:threadIdx|blockIdx)\b"
ASSIGNS = r"(?:(?:[-+*/%&|^]|<<|>>)?=(?!=)|\+\+|--)"
_FORBIDDEN = re.compile(rf"{OF_THREAD}|\b(?:__septum_shared__|static|thread_local|volatile|asm|__asm__|new|throw)\b")
_ASKS_FOR_THREAD = re.compile(
    r"threadIdx|blockIdx|cooperative_groups|this_thread_block|this_grid|coalesced_threads|keepInStep|__septum_shared__"
    r"|atomic[A-Z]\w*|__(?:lane_id|activemask|(?:sync|shfl|match_|reduce_|threadfence)\w*|(?:ballot|any|all)(?:_sync)?)"
)
_AN_OPERATOR = "operator?"  # no word, since using one operator does not name it
_STATEMENTS = ("if", "for", "while", "switch", "catch", "constexpr")
_NUMBER_TYPE = r"(?:bool|char|short|int|long|unsigned|signed|float|double|size_t|ptrdiff_t|u?int\d+_t)"
_NO_FUNCTION = re.compile(rf"{_NUMBER_TYPE}|if|for|while|return|else|constexpr|void|sizeof|(?:static|reinterpret)_cast")
_HARMLESS = re.compile(
    r"min|max|clamp|is(?:nan|inf|finite)|make_[a-z]+[1-4]|__(?:popc|clz|ffs|brev)(?:ll)?|__ldg|__\w+_(?:r[nzud]|as_\w+)"
    r"|isInKernel|__assert_fail|__(?:half|float)2(?:half|float)|__h(?:add|sub|mul|div|fma)2?"
    r"|(?:f?abs|r?sqrt|r?cbrt|r?hypot|exp(?:2|10|m1)?|log(?:2|10|1p)?|pow|a?(?:sin|cos|tan)h?|atan2|sincos|(?:sin|cos)pi"
    r"|erfc?|[lt]gamma|floor|ceil|trunc|l*round|l*rint|fmod|fma|fmin|fmax|fdim|copysign|ldexp|__saturate|_*fdivide)f?"
)
_CAST = re.compile(rf"\((?:\s*(?:{_NUMBER_TYPE}|const|std\s*::))+\s*\)")
_MAY_BIND = re.compile(rf"[\w>]\s*&(?!&)\s*\w+\s*[=({{:,)]|auto\s*&|\)\s*{ASSIGNS}|(?:\+\+|--|(?<!&)&)\s*\(")


class _Definition:
    def __init__(self, name: str, code: str, is_type: bool = False) -> None:
        self.name = name
        self.is_type = is_type
        self.words = set(re.findall(r"\w+", code))
        self.asks = any(map(_ASKS_FOR_THREAD.fullmatch, self.words))
        self.calls = set(re.findall(r"(?<![\w.])(?<!->)(?<!std::)(\w+)\s*(?:<[^;(]*>\s*)?\(", code))


class Purity:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._functions: dict[str, bool] = {}
        self._takes_references: set[str] = set()

    def is_same_in_any_thread(self, start: int, end: int) -> bool:
        source = self._source
        if _FORBIDDEN.search(source.code(start, end)) or self._hidden_users.search(source.code(start, end)):
            return False
        return all(self._is_harmless_call(opener) for opener in source.find(r"\(", start, end))

    def only_reads(self, name: str, start: int, end: int) -> bool:
        """Whether this code leaves a variable as it is, given that it is a number or a pointer."""
        source = self._source
        for use in source.find(rf"\b{re.escape(name)}\b", start, end):
            previous, following = source.before(use), source.after(use)
            if previous.text in (".", "->", "::") or following.text in ("[", "->"):
                continue
            if following.text == "(":
                return False  # it is not the function of that name
            before, after = (
                source.code(previous.start - 1, previous.end),
                source.code(following.start, following.start + 3),
            )
            if (
                after.startswith(("++", "--"))
                or before in ("++", "--", ">>")
                or (previous.text == "&" and before != "&&")
            ):
                return False
            if re.match(ASSIGNS, after) and previous.text != "*":
                return False
            is_whole = previous.text in "(,=?:{)" and following.text in "),;:}"
            if is_whole and (previous.text == "{" or following.text == "}" or self._may_bind(start, end)):
                return False
        return True

    def _may_bind(self, start: int, end: int) -> bool:
        code = self._source.code(start, end)
        return bool(_MAY_BIND.search(code)) or not self._takes_references.isdisjoint(re.findall(r"\w+", code))

    def _is_harmless_call(self, opener: Token) -> bool:
        source = self._source
        callee = source.before(opener)
        if callee.text == ">" and (angle := source.angle_opener(callee)):
            callee = source.before(angle)
        if callee.text == ")":
            first = source.opener(callee)
            is_condition = source.before(first).text in ("if", "for", "while")
            return is_condition or bool(_CAST.fullmatch(source.code(first.start, callee.end)))
        if not callee.is_word or _NO_FUNCTION.fullmatch(callee.text):
            return callee.text not in ("]", "}")
        if callee.text not in self._functions:
            self._functions[callee.text] = False  # in case it calls itself
            self._functions[callee.text] = self._is_harmless(callee.text)
        return self._functions[callee.text]

    def _is_harmless(self, name: str) -> bool:
        """Whether that holds of every function of this name that the user declares."""
        source = self._source
        is_known = bool(_HARMLESS.fullmatch(name))
        for use in source.find_in_own_files(rf"\b{re.escape(name)}(?=\s*\()"):
            result = source.before(use)
            opener = source.after(use)
            body = self._body_after(opener)
            if body is None:
                if result.is_word and result.text not in ("return", "else", "do"):
                    return False  # defined elsewhere, or a variable
                continue
            if not self.is_same_in_any_thread(opener.end, source.closer(body).end):
                return False
            if "&" in source.code(opener.end, body.start):
                self._takes_references.add(name)
            is_known = True
        return is_known

    def _body_after(self, opener: Token) -> Token | None:
        token = self._source.over(opener)
        while token.text in ("const", "noexcept"):
            token = self._source.after(token)
        return token if token.text == "{" else None

    @cached_property
    def _hidden_users(self) -> re.Pattern[str]:
        """Matches code that may ask for its thread with no call to be seen: by a constructor or an operator."""
        definitions = list(self._definitions())
        functions = {each.name for each in definitions if each.asks and not each.is_type}
        while more := {each.name for each in definitions if each.calls & functions and not each.is_type} - functions:
            functions |= more
        if _AN_OPERATOR in functions:
            return re.compile("")
        types = {each.name for each in definitions if each.is_type and (each.asks or each.calls & functions)}
        while more := {each.name for each in definitions if each.is_type and each.words & types} - types:
            types |= more
        return re.compile(rf"\b(?:{'|'.join(types)})\b" if types else "(?!)")

    def _definitions(self) -> Iterator[_Definition]:
        source = self._source

        for head in source.find_in_own_files(r"\boperator\b(?!\s*\(\s*\))[^(]*\(|\b\w+\s*\("):
            opener = Token("(", head.end - 1, head.end)
            name = re.findall(r"\w+", head.text)[0]
            if name not in _STATEMENTS and (body := self._body_after(opener)):
                code = source.code(opener.start, source.closer(body).end)
                yield _Definition(_AN_OPERATOR if name == "operator" else name, code)
        for head in source.find_in_own_files(r"\b(?:struct|class)\s+\w+\s*(?:final\s*)?(?::[^;{()]*)?\{"):
            end = source.closer(Token("{", head.end - 1, head.end))
            yield _Definition(re.findall(r"\w+", head.text)[1], source.code(head.start, end.end), is_type=True)
        for alias in source.find_in_own_files(r"\busing\s+\w+\s*=[^;]*|\btypedef\b[^;]*\w"):
            names = re.findall(r"\w+", alias.text)
            yield _Definition(names[1 if names[0] == "using" else -1], alias.text, is_type=True)
