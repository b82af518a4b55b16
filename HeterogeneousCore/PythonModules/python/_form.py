"""The form `arrays = "device"`."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import cached_property
from typing import Any

import numpy

from FWCore.PythonModules._declarations import Column, Shape
from FWCore.PythonModules._forms import Form
from FWCore.PythonModules._results import InvalidResult, describe, subject_of
from FWCore.PythonModules._table import Table, device_call

from ._arrays import DeviceArray, ForeignArray
from ._call import Call, Selection
from ._libraries import current_stream

_MOST_ROWS = 2**31 - 1


def _call() -> Call:
    call: Call | None = device_call.get()
    if call is None:
        raise RuntimeError("a table on a device gives its counts and parents only while its module is being called")
    return call


class DeviceTable(Table):
    """An input. The host knows its offsets, so what follows from them needs no wait."""

    @cached_property
    def counts(self) -> DeviceArray:
        return _call().to_device(self._on_host().counts)

    @cached_property
    def parents(self) -> DeviceArray:
        return _call().to_device(self._on_host().parents)

    def _on_host(self) -> Table:
        return Table(self.offsets._on_host)


class DeviceForm(Form):
    plugin = "PythonDevice"

    def __init__(self) -> None:
        # A library may reuse an array's memory on another stream as soon as it is let go. Each is kept, with the ticket
        # of the work that reads it, until a later call finds that ended: only a call has the interpreter anyway.
        self._in_use: deque[tuple[int, list[ForeignArray]]] = deque()

    def around(self, method: Callable[[Any], Any], given: Any) -> Any:
        queue, call = given, Call(given)
        self._let_go_of_finished(queue)
        token = device_call.set(call)
        try:
            with nullcontext() if call.stream is None else current_stream(queue.device(), call.stream):
                self._put(queue, *method(call.inputs()))
            call.secure_kept_arrays()
        finally:
            try:
                if call.stream is None:
                    # The module's next statement could otherwise overtake the copies.
                    queue.wait()
                else:
                    self._in_use.append((queue.next_ticket(), call.taken))
            finally:
                queue.close()
                device_call.reset(token)

    def array(self, memory: Any, column: Column) -> Any:
        if isinstance(memory, numpy.ndarray):
            return _call().to_device(memory)
        port, index, rows = memory
        return _call().column(port, index, rows, column)

    def present(self, shape: Shape, offsets: Any, columns: Sequence[Any]) -> Any:
        presented = super().present(shape, offsets, columns)
        return DeviceTable(offsets, presented.columns) if isinstance(presented, Table) else presented

    def take(self, shape: Shape, result: Any, events: int) -> Any:
        """Adds the mask of a selection, or None."""
        if not isinstance(result, Selection):
            return *super().take(shape, result, events), None
        if shape.has_one_row:
            raise InvalidResult("it is a selection, which need not leave each event its row")
        offsets, columns = super().take(shape, result._table, events)
        mask, rows = _call().take(result._mask, "the mask of its selection"), self.rows_in(offsets)
        if (mask.shape, mask.dtype) != ((rows,), "bool"):
            raise InvalidResult(f"its selection needs a bool for each of {rows} rows, and has {describe(mask)}")
        return offsets, columns, mask

    def flat(self, value: Any, column: Column) -> Any:
        return _call().take(value, subject_of(column))

    def converted(self, array: Any, column: Column) -> Any:
        return array

    def checked_offsets(self, given: Any, events: int, has_one_row: bool) -> Any:
        offsets = Form().checked_offsets(_call().to_host(given), events, has_one_row)
        if offsets is not None and offsets[-1] > _MOST_ROWS:
            raise InvalidResult(f"it has {offsets[-1]} rows, and a device takes {_MOST_ROWS}. Use a smaller batchSize")
        return offsets

    def _split_lists(self, value: Any, column: Column) -> tuple[Any, Any]:
        raise InvalidResult(f"{subject_of(column)} is {describe(value)}, where a Table with offsets is expected")

    def _let_go_of_finished(self, queue: Any) -> None:
        while True:
            # Taken out first, since other threads do the same.
            try:
                oldest = self._in_use.popleft()
            except IndexError:
                return
            if not queue.has_finished(oldest[0]):
                return self._in_use.appendleft(oldest)

    @staticmethod
    def _put(queue: Any, verdicts: ForeignArray | None, outputs: Sequence[Any]) -> None:
        if verdicts is not None:
            queue.accept(verdicts.capsule)
        for port, (offsets, columns, mask) in enumerate(outputs):
            counts = None if offsets is None else numpy.diff(offsets).astype(numpy.uint32)
            queue.put(port, counts, [column.capsule for column in columns], mask and mask.capsule)
