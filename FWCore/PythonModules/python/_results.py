"""Checks of what a module returns, which need only the shapes and types of its arrays."""

from collections.abc import Collection
from typing import Any

import numpy

from septum.errors import did_you_mean

from ._declarations import NUMBERS, Column


class InvalidResult(Exception):
    """Its message continues a sentence about one of a module's results."""


def is_awkward(value: object) -> bool:
    return any(kind.__module__.startswith("awkward.") for kind in type(value).__mro__)


def describe(value: object) -> str:
    if is_awkward(value) and hasattr(value, "type"):
        return f"an Awkward array of the type {value.type}"
    if hasattr(value, "shape") and hasattr(value, "dtype"):
        return f"an array of {value.dtype} with the shape {tuple(value.shape)}"
    if isinstance(value, list | tuple) and value:
        return f"a Python {type(value).__name__} of {' and '.join(sorted({type(each).__name__ for each in value}))}"
    return "None" if value is None else f"an object of the type {type(value).__name__}"


def require_names(given: Collection[Any], declared: Collection[str], noun: str) -> None:
    for name in declared:
        if name not in given:
            offered = f"only {', '.join(map(repr, given))}" if given else "nor any other"
            raise InvalidResult(f"it has no {noun} '{name}', {offered}")
    for name in given:
        if name not in declared:
            raise InvalidResult(f"its {noun} {name!r} is not declared{did_you_mean(str(name), declared)}")


def subject_of(column: Column) -> str:
    return f"its column '{column.name}'" if column.name else "it"


def require_fit(array: Any, column: Column, rows: int, each: str) -> None:
    """`each` is what a row stands for, such as "events"."""
    subject, shape = subject_of(column), tuple(array.shape)
    if not shape or shape[0] != rows:
        found = f"has {shape[0]} values" if shape else "is a single number"
        raise InvalidResult(f"{subject} {found}, but the batch has {rows} {each}")
    if rows and shape[1:] != ((column.array_length,) if column.array_length else ()):
        wanted = f"arrays of {column.array_length}" if column.array_length else "single numbers"
        raise InvalidResult(f"{subject} has the shape {shape}, where {rows} {wanted} are expected")
    found_type = numpy.dtype(array.dtype)
    # The type of nothing is often float64, whatever it would have been.
    if rows and not _widens(found_type, numpy.dtype(column.type)):
        advice = f"Declare it as {found_type.name}, or convert" if found_type.name in NUMBERS else "Convert"
        if column.type == "bool":
            raise InvalidResult(f"{subject} holds {found_type.name}, which does not fit bool. Compare it, as in x != 0")
        raise InvalidResult(
            f"{subject} holds {found_type.name}, which does not fit {column.type}. "
            f"{advice} it with astype or awkward.values_astype"
        )


def _widens(found: Any, declared: Any) -> bool:
    # NumPy calls it safe to round a 64-bit integer to a double.
    is_rounded = found.kind in "iu" and declared.kind == "f" and found.itemsize >= declared.itemsize
    return found.kind in "biuf" and bool(numpy.can_cast(found, declared, "safe")) and not is_rounded
