"""Arrays that cross DLPack: Septum's on their way to a library, and a library's on their way back."""

import sys
from collections.abc import Callable
from typing import Any

import numpy

from FWCore.PythonModules._declarations import NUMBERS

# DLPack's numbers.
CPU = 1
_DEVICE_NAMES = {2: "NVIDIA GPU", 10: "AMD GPU"}
_HOST_KINDS = (CPU, 3, 11)
_NUMBER_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
_BOOL = 6

#: Its kind and its index.
Device = tuple[int, int]


def native() -> Any:
    """What the plugin has bound."""
    module = sys.modules.get(f"{__package__}._native")
    if module is None:
        raise RuntimeError('only a module with arrays = "device" can ask this, and not before its __init__')
    return module


def name_of(device: Device) -> str:
    kind, index = device
    if kind in _HOST_KINDS:
        return "the host"
    return f"{_DEVICE_NAMES[kind]} {index}" if kind in _DEVICE_NAMES else f"a device of DLPack's type {kind}"


class DeviceArray:
    """Numbers on the module's device, for a library's `from_dlpack`. They are the module's own, to change or keep."""

    def __init__(
        self, device: Device, shape: tuple[int, ...], dtype: str, load: Callable[[], Any], on_host: Any = None
    ) -> None:
        self.shape, self.dtype = shape, numpy.dtype(dtype)
        self._device, self._on_host = device, on_host
        # Most columns of a wide table are never asked for.
        self._load: Callable[[], Any] | None = load
        self._block: Any = None

    def __dlpack_device__(self) -> Device:
        return self._device

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: Device | None = None,
        copy: bool | None = None,
    ) -> Any:
        if dl_device is not None and tuple(dl_device) != self._device:
            raise BufferError(f"the array is on {name_of(self._device)}: take it there, and have the library move it")
        block = self._loaded().duplicate() if copy else self._loaded()
        is_versioned = max_version is not None and max_version[0] >= 1
        return block.export(NUMBERS.index(self.dtype.name), self.shape, stream or 0, is_versioned)

    def __len__(self) -> int:
        return self.shape[0]

    def __repr__(self) -> str:
        return f"<DeviceArray of {self.dtype} with the shape {self.shape}, on {name_of(self._device)}>"

    def __array__(self, *_: object, **__: object) -> Any:
        raise TypeError("give a device array to from_dlpack of CuPy, PyTorch or NumPy, and compute with the result")

    # Python would otherwise compare the objects, and quietly give one bool.
    __eq__ = __ne__ = __getitem__ = __array__
    __hash__ = object.__hash__

    def _loaded(self) -> Any:
        if (load := self._load) is not None:
            self._block, self._load = load(), None
        return self._block


class ForeignArray:
    """Keeps a library's array, which is ready for what is queued on `stream` from now on."""

    def __init__(self, array: Any, stream: int | None) -> None:
        try:
            self.capsule = array.__dlpack__(stream=stream, max_version=(1, 0))
        except TypeError:
            # Older libraries take no version, and older NumPy then refuses what is read-only.
            is_read_only = isinstance(array, numpy.ndarray) and not array.flags.writeable
            self.capsule = (array.copy() if is_read_only else array).__dlpack__(stream=stream)
        kind, bits, lanes, shape = native().describe(self.capsule)
        self.shape = tuple(shape)
        self.dtype = "bool" if kind == _BOOL else f"{_NUMBER_KINDS.get(kind, 'special')}{bits}"
        if lanes != 1:
            self.dtype += f"x{lanes}"
