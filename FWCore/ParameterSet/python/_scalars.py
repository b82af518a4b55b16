"""Parameters that hold one number, truth value or string."""

from __future__ import annotations

import builtins

from ._errors import describe
from ._parameter import _ParameterTypeBase

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any


class _SimpleParameterTypeBase(_ParameterTypeBase):
    """Holds an immutable `_value`, and compares as that value does."""

    _value: Any

    def __init__(self, value: Any) -> None:
        self._assign(value)

    @classmethod
    def _convert(cls, value: Any) -> Any:
        """Returns the value as it is stored, or raises ValueError."""
        raise NotImplementedError

    @classmethod
    def _checked(cls, value: Any) -> Any:
        return cls._convert(value._value if isinstance(value, cls) else value)

    @classmethod
    def _refusal(cls, value: Any, wanted: str) -> ValueError:
        return ValueError(f"{describe(value)} is not a valid {cls._cmsName}: it takes {wanted}")

    @classmethod
    def _literal(cls, value: Any) -> str:
        return repr(value)

    def value(self) -> Any:
        return self._value

    def configValue(self, options: object = None) -> str:
        return self._literal(self._value)

    pythonValue = configValue

    def _assign(self, value: Any) -> None:
        self._value = self._checked(value)

    def _dump(self, indent: str) -> str:
        return f"{self._constructor()}({self._literal(self._value)})"

    def _encodeValue(self, psets: Mapping[str, Any], depth: int) -> Any:
        return self._value

    def _comparable(self, other: Any) -> Any:
        return other._value if isinstance(other, _SimpleParameterTypeBase) else other

    def __eq__(self, other: object) -> builtins.bool:
        return builtins.bool(self._value == self._comparable(other))

    def __lt__(self, other: Any) -> Any:
        return self._value < self._comparable(other)

    def __le__(self, other: Any) -> Any:
        return self._value <= self._comparable(other)

    def __gt__(self, other: Any) -> Any:
        return self._value > self._comparable(other)

    def __ge__(self, other: Any) -> Any:
        return self._value >= self._comparable(other)

    def __hash__(self) -> int:
        return hash(self.value())

    def __bool__(self) -> builtins.bool:
        return builtins.bool(self._value)


class _Number(_SimpleParameterTypeBase):
    def __int__(self) -> int:
        return int(self._value)

    def __float__(self) -> float:
        return float(self._value)


class _Integer(_Number):
    _range: range

    @classmethod
    def _convert(cls, value: Any) -> int:
        if hasattr(type(value), "__index__") and (number := int(value)) in cls._range:
            return number
        raise cls._refusal(value, f"a whole number from {cls._range.start} to {cls._range.stop - 1}")

    def __index__(self) -> int:
        return int(self._value)


class int32(_Integer):
    _range = range(-(2**31), 2**31)


class uint32(_Integer):
    _range = range(2**32)


class int64(_Integer):
    _range = range(-(2**63), 2**63)


class uint64(_Integer):
    _range = range(2**64)


class double(_Number):
    @classmethod
    def _convert(cls, value: Any) -> float:
        try:
            if hasattr(type(value), "__float__"):
                return float(value)
        except (OverflowError, TypeError):
            pass
        raise cls._refusal(value, "a number")

    @classmethod
    def _literal(cls, value: Any) -> str:
        text = repr(value)
        return f"float('{text}')" if text in ("inf", "-inf", "nan") else text


class _Text(_SimpleParameterTypeBase):
    @classmethod
    def _convert(cls, value: Any) -> str:
        if not isinstance(value, str):
            raise cls._refusal(value, "a string")
        if not value.isascii():
            try:
                value.encode()
            except UnicodeEncodeError:
                raise cls._refusal(value, "text that can be written as UTF-8") from None
        return str.__str__(value)


class string(_Text):
    pass


class FileInPath(_Text):
    def __init__(self, value: Any = "") -> None:
        super().__init__(value)


class bool(_SimpleParameterTypeBase):
    @classmethod
    def _convert(cls, value: Any) -> builtins.bool:
        if not isinstance(value, builtins.bool):
            raise cls._refusal(value, "True or False")
        return value
