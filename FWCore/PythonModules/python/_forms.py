"""The forms in which a module gets its arrays, and how what it returns becomes columns."""

import importlib
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy

from . import _awkward
from ._declarations import Column, Shape
from ._results import InvalidResult, describe, is_awkward, require_fit, require_names, subject_of
from ._table import Table

# By a module's `arrays`. Each is imported only if a module wants it.
FORMS = {
    "awkward": "FWCore.PythonModules._forms.AwkwardForm",
    "numpy": "FWCore.PythonModules._forms.Form",
    "device": "HeterogeneousCore.PythonModules._form.DeviceForm",
}

#: The offsets, which are None for one row each, and the columns.
Columns = tuple[Any, list[Any]]


def form_named(name: str) -> "Form":
    module, _, kind = FORMS[name].rpartition(".")
    form: Form = getattr(importlib.import_module(module), kind)()
    return form


class Form:
    """Flat NumPy arrays. A module may return these or Awkward arrays, whichever form it gets."""

    #: The job runs the plugin of this name, followed by Producer, Filter or Analyzer.
    plugin = "Python"

    def prepare(self) -> None:
        """Called while a module with inputs is constructed."""

    def around(self, method: Callable[[Any], Any], given: Any) -> Any:
        """Makes one call. `method` takes the Columns of each input, and returns the verdicts and the outputs."""
        return method(given)

    def array(self, memory: Any, column: Column) -> Any:
        """Of what C++ hands over."""
        array = numpy.frombuffer(memory, column.type)
        return array.reshape(-1, column.array_length) if column.array_length else array

    def present(self, shape: Shape, offsets: Any, columns: Sequence[Any]) -> Any:
        """What the module gets for an input."""
        if shape.is_plain and shape.has_one_row:
            return columns[0]
        return Table(
            offsets, {each.name or "values": array for each, array in zip(shape.columns, columns, strict=True)}
        )

    def take(self, shape: Shape, result: Any, events: int) -> Columns:
        """What goes back to C++ for an output. Raises InvalidResult."""
        if isinstance(result, Table):
            require_names(result.columns, [column.name or "values" for column in shape.columns], "column")
            offsets = self.checked_offsets(result.offsets, events, shape.has_one_row)
            arrays = [self.flat(result[column.name or "values"], column) for column in shape.columns]
        else:
            values = [result] if shape.is_plain else _columns_of(result, shape)
            if shape.has_one_row:
                offsets, arrays = None, list(map(self.flat, values, shape.columns))
            else:
                offsets, arrays = self._joined_lists(values, shape.columns, events)
        for array, column in zip(arrays, shape.columns, strict=True):
            require_fit(array, column, *((events, "events") if offsets is None else (self.rows_in(offsets), "rows")))
        return offsets, list(map(self.converted, arrays, shape.columns))

    def verdicts(self, result: Any, events: int) -> Any:
        return self.take(Shape([Column("", "bool")], True), result, events)[1][0]

    def flat(self, value: Any, column: Column) -> Any:
        """An array with a `shape` and a `dtype`."""
        if is_awkward(value):
            value = _awkward.to_numpy(value, column)
        if isinstance(value, numpy.ma.MaskedArray) and numpy.ma.is_masked(value):
            raise InvalidResult(
                f"{subject_of(column)} has missing values, which a product cannot hold. Give them a value with "
                "awkward.fill_none or NumPy's filled, or leave out such rows with awkward.drop_none"
            )
        try:
            array = numpy.asarray(value)
        except (TypeError, ValueError, RuntimeError) as error:
            raise InvalidResult(f"{subject_of(column)} is {describe(value)}, and no array: {error}") from None
        if array.dtype.kind not in "biufc":
            raise InvalidResult(f"{subject_of(column)} is {describe(value)}, where numbers are expected")
        return array

    def converted(self, array: Any, column: Column) -> Any:
        return numpy.ascontiguousarray(array, column.type)

    def rows_in(self, offsets: Any) -> int:
        return int(offsets[-1])

    def checked_offsets(self, given: Any, events: int, has_one_row: bool) -> Any:
        offsets = self.flat(given, Column("offsets", "int64"))
        if offsets.dtype.kind not in "iu" or offsets.shape != (events + 1,):
            raise InvalidResult(
                f"its offsets are {describe(offsets)}, where {events + 1} whole numbers are expected: "
                f"one more than the batch's {events} events"
            )
        offsets = numpy.ascontiguousarray(offsets, numpy.int64)
        if offsets[0] != 0 or (offsets[1:] < offsets[:-1]).any():
            raise InvalidResult("its offsets must begin with 0, and never decrease")
        if has_one_row and (offsets != numpy.arange(events + 1)).any():
            raise InvalidResult("its offsets do not give each event one row")
        return None if has_one_row else offsets

    def _joined_lists(self, values: Sequence[Any], columns: Sequence[Column], events: int) -> Columns:
        offsets, arrays = None, []
        for value, column in zip(values, columns, strict=True):
            own, content = self._split_lists(value, column)
            if len(own) != events + 1:
                raise InvalidResult(f"{subject_of(column)} has {len(own) - 1} lists, but the batch has {events} events")
            if offsets is not None and not numpy.array_equal(own, offsets):
                raise InvalidResult(f"its columns '{columns[0].name}' and '{column.name}' have lists of other lengths")
            offsets = own
            arrays.append(self.flat(content, column))
        return self.checked_offsets(offsets, events, False), arrays

    def _split_lists(self, value: Any, column: Column) -> tuple[Any, Any]:
        if is_awkward(value):
            if (lists := _awkward.split_lists(value, column)) is not None:
                return lists
        elif isinstance(value, numpy.ndarray) and value.ndim > 1:
            events, rows, *inner = value.shape
            return numpy.arange(events + 1) * rows, value.reshape(events * rows, *inner)
        raise InvalidResult(
            f"{subject_of(column)} is {describe(value)}, where a list for each event is expected: an Awkward array "
            "of lists, or a Table with offsets"
        )


class AwkwardForm(Form):
    def prepare(self) -> None:
        try:
            importlib.import_module("awkward")
        except ModuleNotFoundError as error:
            raise ImportError(f'{error}. Install Awkward, or give the module `arrays = "numpy"`') from None
        # Awkward turns on the warnings about its own code, of which its user can mend none.
        warnings.filterwarnings("ignore", "Setting the shape on a NumPy array", DeprecationWarning, r"awkward\.")

    def present(self, shape: Shape, offsets: Any, columns: Sequence[Any]) -> Any:
        return _awkward.from_columns(shape, offsets, columns)


def _columns_of(result: Any, shape: Shape) -> list[Any]:
    if isinstance(result, Mapping):
        names = list(result)
    elif is_awkward(result) and getattr(result, "fields", None):
        names = result.fields
    elif not (names := getattr(getattr(result, "dtype", None), "names", None) or []):
        raise InvalidResult(
            f"it is {describe(result)}, where named columns are expected: Awkward records, a dict of arrays or a Table"
        )
    require_names(names, [column.name for column in shape.columns], "column")
    return [result[column.name] for column in shape.columns]
