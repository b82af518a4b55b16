"""One call of a module with device arrays."""

import weakref
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy

from FWCore.PythonModules._declarations import NUMBERS, Column
from FWCore.PythonModules._results import InvalidResult, describe
from FWCore.PythonModules._table import Table

from ._arrays import CPU, DeviceArray, ForeignArray, name_of, native


class Selection:
    """Some rows of a table. The device picks them once the module has returned this."""

    def __init__(self, table: Table, mask: Any) -> None:
        self._table, self._mask = table, mask

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(
            f"what select gives on a device can only be returned, and has no '{name}'. "
            "To work on those rows, index the columns with the mask"
        )


class Call:
    def __init__(self, queue: Any) -> None:
        self.queue = queue
        self.device = (native().device_kind, queue.device())
        #: None on the CPU.
        self.stream = None if self.device[0] == CPU else queue.stream()
        #: What the queue is to read.
        self.taken: list[ForeignArray] = []
        self._given: list[weakref.ref[DeviceArray]] = []

    def inputs(self) -> list[tuple[Any, list[Any]]]:
        """The offsets on the host, and for each column what `column` takes."""
        inputs = []
        for port, (limits, events, stride, columns) in enumerate(self.queue.inputs()):
            offsets = numpy.arange(events + 1) * stride if limits is None else numpy.frombuffer(limits, numpy.uint32)
            rows = int(offsets[-1])
            inputs.append((offsets.astype(numpy.int64), [(port, index, rows) for index in range(columns)]))
        return inputs

    def column(self, port: int, index: int, rows: int, column: Column) -> DeviceArray:
        shape = (rows, column.array_length) if column.array_length else (rows,)
        return self._give(shape, column.type, partial(self.queue.column, port, index))

    def to_device(self, values: Any) -> DeviceArray:
        return self._give(values.shape, values.dtype.name, partial(self.queue.upload, values), values)

    def to_host(self, value: Any) -> Any:
        """Leaves alone what is there already."""
        if isinstance(value, DeviceArray) and value._on_host is not None:
            return value._on_host
        if isinstance(value, numpy.ndarray) or not hasattr(value, "__dlpack__"):
            return value
        if value.__dlpack_device__()[0] == CPU and not isinstance(value, DeviceArray):
            return value
        array = self.take(value, "an array")
        if len(array.shape) not in (1, 2):
            raise InvalidResult(f"an array has the shape {array.shape}, where one or two dimensions are expected")
        return numpy.frombuffer(self.queue.download(array.capsule), array.dtype).reshape(array.shape)

    def select(self, table: Table, mask: Any) -> Selection:
        return Selection(table, mask)

    def take(self, value: Any, subject: str) -> ForeignArray:
        expected = f"where an array on {name_of(self.device)} is expected"
        if not hasattr(value, "__dlpack__") or isinstance(value, numpy.ma.MaskedArray):
            raise InvalidResult(f"{subject} is {describe(value)}, {expected}, of CuPy, PyTorch or the like")
        kind, index = value.__dlpack_device__()
        if (kind, index) != self.device:
            raise InvalidResult(f"{subject} is on {name_of((kind, index))}, {expected}")
        try:
            array = ForeignArray(value, self.stream)
        except (BufferError, RuntimeError) as error:
            raise InvalidResult(f"{subject} cannot be passed through DLPack: {error}") from None
        if array.dtype not in NUMBERS:
            raise InvalidResult(f"{subject} holds {array.dtype}. Convert it to one of {', '.join(NUMBERS)}")
        self.taken.append(array)
        return array

    def secure_kept_arrays(self) -> None:
        """What the module has kept and not yet asked for must be copied while the inputs are there."""
        for reference in self._given:
            if (array := reference()) is not None:
                array._loaded()

    def _give(self, shape: tuple[int, ...], dtype: str, load: Callable[[], Any], on_host: Any = None) -> DeviceArray:
        array = DeviceArray(self.device, shape, dtype, load, on_host)
        self._given.append(weakref.ref(array))
        return array
