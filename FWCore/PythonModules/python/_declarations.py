"""The inputs and outputs that a module declares."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy

from septum.errors import did_you_mean

# In the order of C++'s Number.
NUMBERS = ("bool", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "float32", "float64")


class Column(NamedTuple):
    """The column of a plain number or list has no name."""

    name: str
    type: str
    array_length: int = 0

    def __str__(self) -> str:
        return f"{self.type}[{self.array_length}]" if self.array_length else self.type


class Shape:
    """What an event has of one product."""

    def __init__(self, columns: Iterable[Column], has_one_row: bool) -> None:
        self.columns, self.has_one_row = tuple(columns), has_one_row
        if not self.columns:
            raise TypeError(f'{type(self).__name__} needs columns, as in {type(self).__name__}(pt="float32")')

    @property
    def is_plain(self) -> bool:
        return not self.columns[0].name

    def __repr__(self) -> str:
        kind = ("Value" if self.is_plain else "Row") + ("" if self.has_one_row else "s")
        return f"{kind}({', '.join(f'{each.name}={each}'.lstrip('=') for each in self.columns)})"


class Rows(Shape):
    """A table with any number of rows for each event: `Rows(pt="float32", position=("float32", 3))`."""

    def __init__(self, /, **columns: Any) -> None:
        super().__init__(map(_column, columns, columns.values()), False)


class Row(Shape):
    """A table with one row for each event."""

    def __init__(self, /, **columns: Any) -> None:
        super().__init__(map(_column, columns, columns.values()), True)


class Values(Shape):
    """A list of numbers for each event. To C++ it is a `std::vector`."""

    def __init__(self, number_type: Any) -> None:
        super().__init__([_column("", number_type)], False)


class Value(Shape):
    """One number for each event."""

    def __init__(self, number_type: Any) -> None:
        super().__init__([_column("", number_type)], True)


def _column(name: str, declared: Any) -> Column:
    try:
        dtype = None if declared is None else numpy.dtype(declared)
    except (TypeError, ValueError):
        dtype = None
    if dtype is None or dtype.base.name not in NUMBERS or len(dtype.shape) > bool(name) or 0 in dtype.shape:
        subject = f"the column '{name}'" if name else "a value"
        raise TypeError(
            f"{subject} cannot have the type {declared!r}. It takes one of {', '.join(NUMBERS)}"
            + (", or a pair of that and an array's length" if name else "")
        )
    return Column(name, dtype.base.name, *dtype.shape)


class WantedColumn(NamedTuple):
    """As its namesake in C++. A `number` is a position in NUMBERS."""

    name: str
    number: int | None = None
    array_length: int = 0
    default: float | None = None


class Input:
    """A product that a module reads. It becomes a `cms.InputTag` parameter, whose default is `tag`.

    `columns` are names, or a Rows, Row, Values or Value that also says the types. With one of those, `default` gives
    the value for what the input lacks: one for all columns, or a dict with some.
    """

    def __init__(
        self,
        tag: Any = None,
        columns: Iterable[str] | Shape | None = None,
        *,
        default: float | Mapping[str, float] | None = None,
    ) -> None:
        self.tag = tag
        self.has_one_row = columns.has_one_row if isinstance(columns, Shape) else None
        if isinstance(columns, Shape):
            self.columns = _typed(columns, default)
            return
        if default is not None:
            raise TypeError('an Input with a default must say its types, as in Input(tag, Value("float32"), default=1)')
        names = [columns] if isinstance(columns, str) else list(columns or ())
        if isinstance(columns, Mapping) or not all(name and isinstance(name, str) for name in names):
            raise TypeError(f"an Input's columns are a list of names, or a Rows, Row, Values or Value; not {columns!r}")
        self.columns = [WantedColumn(name) for name in dict.fromkeys(names)]


def _typed(shape: Shape, default: float | Mapping[str, float] | None) -> list[WantedColumn]:
    names = [column.name for column in shape.columns]
    defaults = default if isinstance(default, Mapping) else dict.fromkeys(() if default is None else names, default)
    for name in defaults.keys() - set(names):
        raise ValueError(f"there is a default for '{name}', which is no column of {shape}{did_you_mean(name, names)}")
    return [
        WantedColumn(each.name, NUMBERS.index(each.type), each.array_length, _default(each, defaults.get(each.name)))
        for each in shape.columns
    ]


def _default(column: Column, value: Any) -> float | None:
    if value is None:
        return None
    if not column.type.startswith("float"):
        low, high = (0, 1) if column.type == "bool" else (numpy.iinfo(column.type).min, numpy.iinfo(column.type).max)
        if not (low <= value <= high and float(value) == int(value)):
            raise ValueError(f"the default {value!r} does not fit {column.type}")
    return float(value)
