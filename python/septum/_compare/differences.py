"""Compares two dumps, event by event."""

import math
import struct
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from septum._compare.dump import Column, Dump, Product
from septum._compare.matching import without_match
from septum.errors import SeptumError


class Tolerance(NamedTuple):
    """For floating-point numbers. Integers must be equal."""

    relative: float
    absolute: float

    def accepts(self, a: float, b: float) -> bool:
        return math.isclose(a, b, rel_tol=self.relative, abs_tol=self.absolute) or (math.isnan(a) and math.isnan(b))


class Difference(NamedTuple):
    event: tuple[int, ...]
    product: Product
    place: str
    values: tuple[str, str]
    is_of_order: bool = False  # both have the same rows


def differences(
    a: Dump, b: Dump, products: Sequence[Product], tolerance: Tolerance, any_order: bool = False
) -> Iterator[Difference]:
    """The first of each product in each event, in the order of the input and then of `products`."""
    if {place: event.id for place, event in a.events.items()} != {place: event.id for place, event in b.events.items()}:
        raise SeptumError("the two jobs did not process the same events, so they cannot be compared")
    for place in sorted(a.events):
        for product in products:
            event = a.events[place].id
            states = ["there" if product in dump.events[place].starts else "missing" for dump in (a, b)]
            if states[0] != states[1]:
                yield Difference(event, product, "the product", (states[0], states[1]))
            elif states[0] == "there":
                blocks = (dump.blocks(dump.events[place], product) for dump in (a, b))
                pairs = list(zip(a.columns[product], *blocks, strict=True))
                if found := _in_order(pairs, tolerance):
                    other = _in_any_order(pairs, tolerance)
                    if not any_order:
                        yield Difference(event, product, *found, is_of_order=not other)
                    elif other:
                        yield Difference(event, product, *other)


_Found = tuple[str, tuple[str, str]]
_Pair = tuple[Column, list[bytes], list[bytes]]


def _in_order(pairs: list[_Pair], tolerance: Tolerance) -> _Found | None:
    return next((found for pair in pairs if pair[1] != pair[2] for found in _in_column(*pair, tolerance)), None)


def _in_any_order(pairs: list[_Pair], tolerance: Tolerance) -> _Found | None:
    """The columns of one length are taken for one table, whose rows may move as wholes."""
    if found := _in_order([pair for pair in pairs if pair[0].depth == 0 or pair[1][0] != pair[2][0]], tolerance):
        return found
    tables: dict[bytes, list[_Pair]] = {}
    for pair in pairs:
        if pair[0].depth:
            tables.setdefault(pair[1][0], []).append(pair)
    for table in tables.values():
        ours = list(zip(*(_rows(column, left) for column, left, _ in table), strict=True))
        theirs = list(zip(*(_rows(column, right) for column, _, right in table), strict=True))
        if (row := without_match(ours, theirs, tolerance.accepts)) is not None:
            values = ", ".join(
                f"{_name(pair[0]) or 'value'}={value}" for pair, value in zip(table, ours[row], strict=True)
            )
            return f"row {row}", (values, "none like it")
    return None


def _rows(column: Column, blocks: list[bytes]) -> Sequence[Any]:
    items: Sequence[Any] = _numbers(blocks[-1], column.code)
    for block in reversed(blocks[1:-1]):
        items = [items[start:end] for start, end in pairwise(_numbers(block, "I"))]
    return items


def _numbers(block: bytes, code: str) -> tuple[Any, ...]:
    return struct.unpack(f"{len(block) // struct.calcsize(code)}{code}", block)


def _in_column(column: Column, left: list[bytes], right: list[bytes], tolerance: Tolerance) -> Iterator[_Found]:
    levels: list[tuple[int, ...]] = []
    for blocks in zip(left[:-1], right[:-1], strict=True):
        ours, theirs = (_numbers(block, "I") for block in blocks)
        if ours != theirs:
            end = next(index for index, offset in enumerate(ours) if offset != theirs[index])
            sizes = ours[end] - ours[end - 1], theirs[end] - theirs[end - 1]
            yield f"the length of {_place(column, levels, end - 1)}", (str(sizes[0]), str(sizes[1]))
            return
        levels.append(ours)
    form = {"f": ".9g", "d": ".17g"}.get(column.code, "")
    for index, (x, y) in enumerate(zip(_numbers(left[-1], column.code), _numbers(right[-1], column.code), strict=True)):
        if x != y and not (form and tolerance.accepts(x, y)):
            yield _place(column, levels, index), (format(x, form), format(y, form))


def _place(column: Column, levels: list[tuple[int, ...]], index: int) -> str:
    """Of an item that lies below those levels of lists."""
    indices: list[int] = []
    for offsets in reversed(levels):
        outer = bisect_right(offsets, index) - 1
        indices.insert(0, index - offsets[outer])
        index = outer
    words = [f"column {name}" if (name := _name(column)) else "the value"]
    return ", ".join(words + [f"{'item' if level else 'row'} {each}" for level, each in enumerate(indices)])


def _name(column: Column) -> str:
    return column.name.replace("[]", "").removeprefix("value")[1:]
