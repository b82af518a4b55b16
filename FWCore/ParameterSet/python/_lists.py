"""Parameters that are lists and check what is put into them."""

from __future__ import annotations

from . import _identifiers, _scalars
from ._parameter import INDENT, _ParameterTypeBase, dumpCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any, Self, SupportsIndex


def asItems(value: Any) -> Iterable[Any]:
    """The items of an iterable; a string, a dict or anything else is one item."""
    return [value] if isinstance(value, (str, bytes, dict)) or not hasattr(type(value), "__iter__") else value


class _CheckedList(list["Any"]):
    def __init__(self, *items: Any) -> None:
        self.extend(items[0] if len(items) == 1 else items)

    def _item(self, value: Any) -> Any:
        """Returns the value as it is stored, or raises."""
        raise NotImplementedError

    def _items(self, values: Any) -> list[Any]:
        return [self._item(value) for value in asItems(values)]

    def append(self, value: Any) -> None:
        super().append(self._item(value))

    def insert(self, index: SupportsIndex, value: Any) -> None:
        super().insert(index, self._item(value))

    def extend(self, values: Iterable[Any]) -> None:
        super().extend(self._items(values))

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, self._items(value) if isinstance(index, slice) else self._item(value))

    def __iadd__(self, values: Iterable[Any]) -> Self:  # type: ignore[misc]
        self.extend(values)
        return self


class _ValidatingParameterListBase(_ParameterTypeBase, _CheckedList):
    def value(self) -> list[Any]:
        return list(self)

    def copy(self) -> Self:
        return self._copy()

    def __add__(self, values: Iterable[Any]) -> Self:
        joined = self._copy()
        joined.extend(values)
        return joined

    def _assign(self, value: Any) -> None:
        self[:] = value

    def _copy(self) -> Self:
        duplicate = list.__new__(type(self))
        duplicate.__dict__.update(self.__dict__)
        list.extend(duplicate, [item._copy() if isinstance(item, _ParameterTypeBase) else item for item in self])
        return duplicate

    def _arguments(self, indent: str) -> list[str]:
        raise NotImplementedError

    def _dump(self, indent: str) -> str:
        arguments = self._arguments(indent + INDENT)
        line = ", ".join(arguments)
        if len(line) <= 80 and "\n" not in line:
            return f"{self._constructor()}({line})"
        return dumpCall(f"{self._constructor()}(", arguments, indent)


class _PlainList(_ValidatingParameterListBase):
    """Holds plain Python values."""

    _itemType: type[_scalars._SimpleParameterTypeBase]

    def _item(self, value: Any) -> Any:
        return self._itemType._checked(value)

    def _arguments(self, indent: str) -> list[str]:
        return [self._itemType._literal(item) for item in self]

    def _encodeValue(self, psets: Mapping[str, Any], depth: int) -> list[Any]:
        return list(self)


class vint32(_PlainList):
    _itemType = _scalars.int32


class vuint32(_PlainList):
    _itemType = _scalars.uint32


class vint64(_PlainList):
    _itemType = _scalars.int64


class vuint64(_PlainList):
    _itemType = _scalars.uint64


class vdouble(_PlainList):
    _itemType = _scalars.double


class vstring(_PlainList):
    _itemType = _scalars.string


class vbool(_PlainList):
    _itemType = _scalars.bool

    def _encodeValue(self, psets: Mapping[str, Any], depth: int) -> list[Any]:
        raise ValueError("cms.vbool is not supported in a job, since C++ has no such parameter; use cms.vint32")


class _FieldsList(_ValidatingParameterListBase):
    """Holds tags, identifiers or ranges, which compare equal to their text."""

    _itemType: type[_identifiers._Fields]

    def _item(self, value: Any) -> Any:
        return value if isinstance(value, self._itemType) else self._itemType(value)

    def _arguments(self, indent: str) -> list[str]:
        return [repr(item._text()) for item in self]

    def _encodeValue(self, psets: Mapping[str, Any], depth: int) -> list[Any]:
        return [item._encodeValue(psets, depth) for item in self]


class VInputTag(_FieldsList):
    _itemType = _identifiers.InputTag


class VESInputTag(_FieldsList):
    _itemType = _identifiers.ESInputTag


class VEventID(_FieldsList):
    _itemType = _identifiers.EventID


class VLuminosityBlockID(_FieldsList):
    _itemType = _identifiers.LuminosityBlockID


class VEventRange(_FieldsList):
    _itemType = _identifiers.EventRange


class VLuminosityBlockRange(_FieldsList):
    _itemType = _identifiers.LuminosityBlockRange
