"""Rows as flat arrays, for modules that do without Awkward."""

from collections.abc import Mapping
from contextvars import ContextVar
from typing import Any, Self

import numpy

from septum.errors import did_you_mean

#: Set while a module with device arrays is called. It has `to_host(array)` and `select(table, mask)`.
device_call: ContextVar[Any] = ContextVar("device_call", default=None)


def on_host(value: Any) -> Any:
    call = device_call.get()
    return value if call is None else call.to_host(value)


class Table:
    """The rows of all events of a batch, end to end. Those of event `i` are from `offsets[i]` to `offsets[i + 1]`.

    A column is `table.pt` or `table["pt"]`. That of a plain list is called `values`.
    """

    def __init__(self, offsets: Any, columns: Mapping[str, Any] | None = None, /, **named: Any) -> None:
        self.offsets = offsets
        self.columns = {**(columns or {}), **named}

    @classmethod
    def from_counts(cls, counts: Any, columns: Mapping[str, Any] | None = None, /, **named: Any) -> Self:
        """Takes the number of rows of each event."""
        counts = numpy.asarray(on_host(counts))
        if counts.size and counts.dtype.kind not in "biu":
            raise TypeError(f"counts are whole numbers, not {counts.dtype}")
        return cls(_running_total(counts), columns, **named)

    @property
    def counts(self) -> Any:
        return self.offsets[1:] - self.offsets[:-1]

    @property
    def parents(self) -> Any:
        """The event of each row."""
        return numpy.repeat(numpy.arange(len(self)), self.counts)

    def select(self, mask: Any) -> Any:
        """The same events, with only the rows for which `mask` is true."""
        if (call := device_call.get()) is not None:
            return call.select(self, mask)
        mask = numpy.asarray(mask)
        if mask.dtype != bool or mask.shape != (self.offsets[-1],):
            raise ValueError(f"select takes a bool for each of {self.offsets[-1]} rows, not {mask.shape} {mask.dtype}")
        kept = {name: column[mask] for name, column in self.columns.items()}
        return type(self)(_running_total(mask)[self.offsets], kept)

    def __len__(self) -> int:
        """The number of events."""
        return len(self.offsets) - 1

    def __getitem__(self, name: str) -> Any:
        if name not in self.columns:
            raise KeyError(self._explain_missing(name))
        return self.columns[name]

    def __getattr__(self, name: str) -> Any:
        if name not in self.__dict__.get("columns", ()):
            raise AttributeError(self._explain_missing(name))
        return self.columns[name]

    def __repr__(self) -> str:
        return f"<Table of {len(self)} events with the columns {', '.join(self.columns)}>"

    def _explain_missing(self, name: object) -> str:
        names = self.__dict__.get("columns", ())
        return f"the table has no column {name!r}, only {', '.join(names)}{did_you_mean(str(name), names)}"


def _running_total(counts: Any) -> Any:
    offsets = numpy.zeros(len(counts) + 1, numpy.int64)
    numpy.cumsum(counts, dtype=numpy.int64, out=offsets[1:])
    return offsets
