"""Compares two dumps, event by event."""

import math
import struct
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from septum._compare.dump import Column, Dump, Event, Product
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


def differences(a: Dump, b: Dump, products: Sequence[Product], tolerance: Tolerance) -> Iterator[Difference]:
    """The first of each product in each event, in the order of the input and then of `products`."""
    if {place: event.id for place, event in a.events.items()} != {place: event.id for place, event in b.events.items()}:
        raise SeptumError("the two jobs did not process the same events, so they cannot be compared")
    for place in sorted(a.events):
        for product in products:
            if found := next(_in_product(a, a.events[place], b, b.events[place], product, tolerance), None):
                yield Difference(a.events[place].id, product, *found)


_Found = tuple[str, tuple[str, str]]


def _in_product(a: Dump, in_a: Event, b: Dump, in_b: Event, product: Product, tolerance: Tolerance) -> Iterator[_Found]:
    states = ["there" if product in event.starts else "missing" for event in (in_a, in_b)]
    if states[0] != states[1]:
        yield "the product", (states[0], states[1])
    elif product in in_a.starts:
        for column, left, right in zip(
            a.columns[product], a.blocks(in_a, product), b.blocks(in_b, product), strict=True
        ):
            if left != right:
                yield from _in_column(column, left, right, tolerance)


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
    name = column.name.replace("[]", "").removeprefix("value")[1:]
    words = [f"column {name}" if name else "the value"]
    return ", ".join(words + [f"{'item' if level else 'row'} {each}" for level, each in enumerate(indices)])
