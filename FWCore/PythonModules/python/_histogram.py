"""Septum's histograms, filled from arrays."""

import copy
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy

from ._results import is_awkward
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
        """Takes an array for each axis. All arrays are broadcast, so an event's weight counts for each of its rows.
        `variations` has the whole weight of each. An entry that is None in any array is left out."""
        if self._booked is None:
            raise RuntimeError("a Histogram belongs to a module: make it in the class, in __init__, or as a default")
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


def _flattened(arrays: Sequence[Any]) -> list[Any]:
    if any(map(is_awkward, arrays)):
        import awkward

        # Broadcasting gives all of them the missing entries of each.
        arrays = awkward.broadcast_arrays(*arrays) if len(arrays) > 1 else arrays
        if any(awkward.fields(array) for array in arrays):
            raise TypeError("a histogram is filled with numbers, not with records: choose a column")
        arrays = [awkward.to_numpy(awkward.flatten(array, axis=None)) for array in arrays]
    elif any(isinstance(array, numpy.ma.MaskedArray) for array in arrays):
        masks = numpy.broadcast_arrays(*map(numpy.ma.getmaskarray, arrays))
        is_present = ~numpy.logical_or.reduce(masks)
        arrays = [array[is_present] for array in numpy.broadcast_arrays(*map(numpy.ma.getdata, arrays))]
    arrays = numpy.broadcast_arrays(*arrays)
    for array in arrays:
        if array.dtype.kind not in "biuf":
            raise TypeError(f"a histogram is filled with numbers, not with {array.dtype}")
    return [numpy.ascontiguousarray(array, numpy.float64).reshape(-1) for array in arrays]
