"""Septum's histograms, filled from arrays."""

import copy
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple, Self

import numpy

from . import _awkward
from ._results import describe, is_awkward
from ._table import on_host

# Has those that have been made since the construction of the latest module began.
made: list["Histogram"] = []


class _Axis(NamedTuple):
    """`bins` is 0 unless they have equal widths. `edges` are then only the two ends."""

    bins: int
    edges: list[float]
    label: str


class Histogram:
    """An axis is a tuple `(bins, low, high)`, or a list of edges. A label may follow: `(50, 0, 100, "pT")`,
    `([0, 10, 100], "pT")`. The name is by default that of the attribute or argument that holds the histogram."""

    def __init__(self, *axes: Any, name: str = "", title: str = "", variations: Iterable[str] = ()) -> None:
        self._axes = [_axis(axis) for axis in axes]
        self._name, self._title, self._variations = name, title, list(variations)
        self._booked: Any = None
        made.append(self)

    def fill(self, *values: Any, weight: Any = None, variations: Mapping[str, Any] | None = None) -> None:
        """Takes an array for each axis. An event's weight counts for each of its rows, and a single number for all.
        `variations` has the whole weight of each. An entry that is None in any array is left out."""
        if self._booked is None:
            raise RuntimeError(
                "this Histogram belongs to no module. Make it in __init__, or let it be a class attribute or an "
                "argument's default by itself, in no dict or list"
            )
        if len(values) != len(self._axes):
            raise TypeError(f"'{self._name}' has {len(self._axes)} axes, but is given values for {len(values)}")
        weights = [] if weight is None and not variations else [1.0 if weight is None else weight]
        if variations:
            if variations.keys() != set(self._variations):
                raise ValueError(f"'{self._name}' has the variations {self._variations}, not {list(variations)}")
            weights += [variations[name] for name in self._variations]
        arrays = _flattened([*map(on_host, values), *map(on_host, weights)])
        self._booked.fill(arrays[: len(values)], arrays[len(values) :])

    def _for_new_module(self) -> Self:
        made.append(duplicate := copy.copy(self))
        return duplicate

    def _book(self, attribute: str, book: Callable[..., Any]) -> None:
        self._name = self._name or attribute.strip("_")
        if not self._name:
            raise TypeError("a Histogram that is no attribute of its module needs a name: Histogram(..., name=...)")
        self._booked = book(self._name, self._title, self._axes, self._variations)


def _axis(given: Any) -> _Axis:
    try:
        if not isinstance(given, tuple):
            return _Axis(0, list(map(float, given)), "")
        *parts, label = given if isinstance(given[-1], str) else (*given, "")
        if len(parts) == 1:
            return _Axis(0, list(map(float, parts[0])), label)
        bins, low, high = parts
        if operator.index(bins) > 0:
            return _Axis(operator.index(bins), [float(low), float(high)], label)
    except (TypeError, ValueError, IndexError):
        pass
    raise TypeError(f"an axis is a tuple (bins, low, high) or a list of edges, and may have a label; not {given!r}")


def _flattened(given: Sequence[Any]) -> list[Any]:
    """Arrays are matched from their first axis on. NumPy begins with the last, and would so give the value of each
    event the weights of all the others."""
    arrays = [each if is_awkward(each) else _numbers(each) for each in given]
    lengths = [len(each) for each in arrays if each.ndim]
    if len(set(lengths)) > 1:
        raise ValueError(
            f"a histogram is filled with arrays of one length, not of {' and '.join(map(str, lengths))}. "
            "For the rows of a Table, an event's weight is weight[table.parents]"
        )
    if any(map(is_awkward, arrays)):
        arrays = list(map(_numbers, _awkward.broadcast_flat(arrays)))
    depth = max(each.ndim for each in arrays)
    arrays = [each.reshape(each.shape + (1,) * (depth - each.ndim)) for each in arrays]
    masks = [each.mask for each in arrays if numpy.ma.is_masked(each)]
    arrays = list(numpy.broadcast_arrays(*arrays))
    if masks:
        is_present = ~numpy.broadcast_to(reduce(operator.or_, masks), arrays[0].shape)
        arrays = [each[is_present] for each in arrays]
    return [numpy.ascontiguousarray(each, numpy.float64).reshape(-1) for each in arrays]


def _numbers(value: Any) -> Any:
    array = value if isinstance(value, numpy.ma.MaskedArray) else numpy.asarray(value)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"a histogram is filled with an array of numbers, such as a column, not with {describe(value)}")
    return array
