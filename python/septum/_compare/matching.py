"""Pairs the rows of two tables, whatever their order."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

_Floats = tuple[float, ...]


def without_match(a: Sequence[Any], b: Sequence[Any], agree: Callable[[float, float], bool]) -> int | None:
    """The index of a row of `a` for which `b` has none left. A row is numbers, in lists to any depth."""
    left: dict[tuple[int, ...], list[_Floats]] = {}
    for exact, floats in sorted(map(_split, b), key=_rank, reverse=True):
        left.setdefault(exact, []).append(floats)
    # Since both are sorted, a row's match is among the first that are tried.
    for index, (exact, floats) in sorted(enumerate(map(_split, a)), key=lambda each: _rank(each[1])):
        candidates = left.get(exact, [])
        matches = (at for at in reversed(range(len(candidates))) if all(map(agree, floats, candidates[at])))
        if (found := next(matches, None)) is None:
            return index
        del candidates[found]
    return None


def _split(row: Any) -> tuple[tuple[int, ...], _Floats]:
    """What must be equal, which includes the lengths of lists, and what need only be near."""
    numbers = list(_flat(row))
    return tuple(x for x in numbers if isinstance(x, int)), tuple(x for x in numbers if isinstance(x, float))


def _flat(items: Sequence[Any]) -> Iterator[float]:
    for item in items:
        yield from (len(item), *_flat(item)) if isinstance(item, (tuple, list)) else (item,)


def _rank(row: tuple[tuple[int, ...], _Floats]) -> _Floats:
    return tuple(math.inf if math.isnan(x) else x for x in row[1])
