"""Chooses tests, and cases within them, by `PATTERN:PATTERN-EXCLUDED:EXCLUDED`."""

import dataclasses
import re
from collections.abc import Callable, Mapping, Sequence
from fnmatch import fnmatchcase

from septum.errors import SeptumError, did_you_mean, say
from septum.testing.catalogue import Test

CaseFinder = Callable[[list[Test]], Mapping[str, Sequence[str]]]  # gives the cases' names, by test


def _plain(name: str) -> str:
    """pytest writes `file::case`, and a C++ name in a case's title must not read as two patterns."""
    return name.lower().replace("::", "/")


class _Pattern:
    def __init__(self, text: str) -> None:
        self.text = text
        self._plain = _plain(text.removeprefix("./"))
        self._is_word = not {"*", "?"} & set(text)

    def matches(self, name: str) -> bool:
        """A word may stand anywhere. Wildcards must cover the name, or its end from any slash on."""
        if self._is_word:
            return self._plain in _plain(name)
        return fnmatchcase(f"/{_plain(name)}", f"*/{self._plain.replace('[', '[[]')}")

    def may_match_cases_of(self, tests: Sequence[Test]) -> list[Test]:
        """Listing a program's cases means building it, so a pattern that names tests looks no further than those."""
        if self._is_word and any(self.matches(test.name) for test in tests):
            return []
        named = [test for test in tests if f"/{_plain(test.name).rpartition('/')[2]}/" in f"/{self._plain}"]
        return named or list(tests)


class _Filter:
    def __init__(self, text: str, tests: Sequence[Test]) -> None:
        self.text = text
        is_a_name = not text.startswith("-") and any(_plain(text) in _plain(test.name) for test in tests)
        wanted, *excluded = [text] if is_a_name else re.split(r"(?<!\\)-", text, maxsplit=1)
        self.wanted = _patterns(wanted) or [_Pattern("")]
        self.excluded = _patterns("".join(excluded))

    def may_split(self, tests: Sequence[Test]) -> list[Test]:
        """Those of which it may select only some cases."""
        found = [test for pattern in self.wanted for test in pattern.may_match_cases_of(tests)]
        return found + list(filter(self.wants_whole, tests)) if self.excluded else found

    def wants_whole(self, test: Test) -> bool:
        return _any_matches(self.wanted, test.name) and not _any_matches(self.excluded, test.name)

    def selects(self, test: Test, case: str, unsplit: Sequence[_Pattern]) -> bool:
        names = (test.name, f"{test.name}/{case}") if case else (test.name,)
        wanted = (pattern.matches(name) for pattern in self.wanted for name in names[: 1 if pattern in unsplit else 2])
        return any(wanted) and not _any_matches(self.excluded, *names)


def _patterns(text: str) -> list[_Pattern]:
    parts = re.split(r"(?<![\\:]):(?!:)", text)
    return [_Pattern(re.sub(r"\\([-:])", r"\1", part)) for part in parts if part]


def _any_matches(patterns: Sequence[_Pattern], *names: str) -> bool:
    return any(pattern.matches(name) for pattern in patterns for name in names)


def select(tests: Sequence[Test], texts: Sequence[str], find_cases: CaseFinder) -> list[Test]:
    """What any of the filters selects. Each must select something."""
    if not texts:
        return list(tests)
    filters = [_Filter(text, tests) for text in texts]
    to_split = {test.name: test for each in filters for test in each.may_split(tests)}
    cases = find_cases(list(to_split.values()))
    chosen = {choice for each in filters for choice in _apply(each, tests, cases)}
    result = []
    for test in tests:
        all_cases = cases.get(test.name) or [""]
        kept = [case for case in all_cases if (test.name, case) in chosen]
        others = [case for case in all_cases if (test.name, case) not in chosen]
        if kept and others:
            is_wanted = any(each.wants_whole(test) for each in filters)
            result.append(dataclasses.replace(test, cases=kept, left_out=others if is_wanted else ()))
        elif kept:
            result.append(test)
    return result


def _apply(each: _Filter, tests: Sequence[Test], cases: Mapping[str, Sequence[str]]) -> list[tuple[str, str]]:
    candidates = [(test, case) for test in tests for case in cases.get(test.name) or [""]]
    unsplit = [pattern for pattern in each.wanted if not pattern.may_match_cases_of(tests)]
    chosen = [(test.name, case) for test, case in candidates if each.selects(test, case, unsplit)]
    names = [name for test, case in candidates for name in (test.name, f"{test.name}/{case}")]
    idle = [pattern.text for pattern in each.wanted if not _any_matches([pattern], *names)]
    hyphen = " (a '-' starts the exclusions: write \\- for one in a name)" if each.excluded else ""
    if not chosen:
        words = {part for name in names for part in name.split("/")}
        advice = did_you_mean(idle[0].strip("*"), words) if idle else ": all that it wants is excluded"
        raise SeptumError(f"no test matches '{each.text}'{advice}{hyphen}")
    kept = [name for test, case in chosen for name in (test, f"{test}/{case}")]
    for pattern in each.wanted:
        if not _any_matches([pattern], *kept):
            say(f"warning: the pattern '{pattern.text}' selects no test{hyphen}")
    return chosen
