"""Columns as Awkward arrays, and back. Awkward is imported only once it is needed."""

from collections.abc import Sequence
from typing import Any

import numpy

from ._declarations import Column, Shape
from ._results import InvalidResult, describe, subject_of


def from_columns(shape: Shape, offsets: Any, columns: Sequence[Any]) -> Any:
    import awkward

    contents = [awkward.contents.NumpyArray(column) for column in columns]
    names = [column.name for column in shape.columns]
    layout = contents[0] if shape.is_plain else awkward.contents.RecordArray(contents, names)
    if not shape.has_one_row:
        layout = awkward.contents.ListOffsetArray(awkward.index.Index64(offsets), layout)
    return awkward.Array(layout)


def to_numpy(value: Any, column: Column) -> Any:
    """Missing values come as a masked array."""
    import awkward

    layout = awkward.to_layout(value)
    if getattr(layout, "is_numpy", False):
        return layout.data
    if layout.fields:
        raise InvalidResult(
            f"{subject_of(column)} has records with the fields {', '.join(map(repr, layout.fields))}, where numbers "
            "are expected. Each field needs a column of its own"
        )
    try:
        return awkward.to_numpy(layout)
    except (TypeError, ValueError):
        wanted = f"arrays of {column.array_length}" if column.array_length else "single numbers"
        found = describe(awkward.Array(layout))
        raise InvalidResult(f"{subject_of(column)} is {found}, where {wanted} are expected") from None


def split_lists(value: Any, column: Column) -> tuple[Any, Any] | None:
    """The offsets from 0, and the items. None unless it is an array of lists."""
    import awkward

    layout = awkward.to_layout(value)
    if not isinstance(layout, awkward.contents.Content):
        return None
    if layout.purelist_depth > 1 and layout.is_option and not layout.mask_as_bool(valid_when=True).all():
        raise InvalidResult(
            f"{subject_of(column)} has None in place of an event's list, which a product cannot hold. "
            "Give those events no rows, with awkward.fill_none(array, [], axis=0)"
        )
    while layout.is_option or layout.is_indexed:
        layout = layout.project()
    if layout.is_numpy:
        layout = layout.to_RegularArray()
    if not layout.is_list or layout.parameter("__array__") in ("string", "bytestring"):
        return None
    layout = layout.to_ListOffsetArray64(True)
    offsets = numpy.asarray(layout.offsets.data)
    return offsets, layout.content[: offsets[-1]]


def broadcast_flat(arrays: Sequence[Any]) -> list[Any]:
    """Without the entries that any of them lacks. Single numbers stay as they are."""
    import awkward

    lists = [awkward.Array(each) for each in arrays if each.ndim]
    if any(each.fields for each in lists):
        raise TypeError("a histogram is filled with numbers, not with records: choose a column")
    if len(lists) > 1:
        # Regular lists would be matched as NumPy does it.
        lists = awkward.broadcast_arrays(*(awkward.from_regular(each, axis=None) for each in lists))
    flat = (awkward.to_numpy(awkward.flatten(each, axis=None)) for each in lists)
    return [next(flat) if each.ndim else each for each in arrays]
