"""Parameters made of several fields that are written with colons: tags, identifiers and their ranges."""

from __future__ import annotations

from ._scalars import _SimpleParameterTypeBase, string, uint32, uint64

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any


class _Fields(_SimpleParameterTypeBase):
    """`_value` is a tuple of the fields. A plain value is their text, or a tuple or list of them."""

    def __init__(self, *fields: Any) -> None:
        super().__init__(fields[0] if len(fields) == 1 else fields)

    @classmethod
    def _literal(cls, value: Any) -> str:
        return ", ".join(map(repr, value))

    def _text(self) -> str:
        return ":".join(map(str, self._value))

    def value(self) -> Any:
        return self._text()

    def configValue(self, options: object = None) -> str:
        return self._text()

    def _comparable(self, other: Any) -> Any:
        try:
            return self._checked(other)
        except ValueError:
            return other


def _getter(position: int) -> Callable[[_Fields], Any]:
    return lambda self: self._value[position]


def _setter(position: int) -> Callable[[_Fields, Any], None]:
    return lambda self, field: self._assign((*self._value[:position], field, *self._value[position + 1 :]))


class _Tag(_Fields):
    _form: str

    @classmethod
    def _convert(cls, value: Any) -> tuple[str, ...]:
        size = cls._form.count(":") + 1
        given = value if isinstance(value, (tuple, list)) else [value]
        if 0 < len(given) <= size and all(isinstance(field, (str, string)) for field in given):
            given = [string._checked(field) for field in given]
            fields = given[0].split(":")
            for position, field in enumerate(given[1:], 1):
                if field:
                    # A field that the first argument has given already makes the list too long.
                    fields += [""] * (position - len(fields) if len(fields) <= position else size) + field.split(":")
            if len(fields) <= size and not any(":" in field for field in given[1:]):
                return (*fields, *[""] * (size - len(fields)))
        raise cls._refusal(value, f"'{cls._form}', as one string or as separate ones")

    def _encodeValue(self, psets: Mapping[str, Any], depth: int) -> str:
        return self._text()

    def __bool__(self) -> bool:
        return True

    getModuleLabel, setModuleLabel = _getter(0), _setter(0)
    moduleLabel = property(_getter(0), _setter(0))


class InputTag(_Tag):
    _form = "label:instance:process"

    def __init__(self, moduleLabel: Any, productInstanceLabel: str = "", processName: str = "") -> None:
        if productInstanceLabel == processName == "":
            super().__init__(moduleLabel)
        else:
            super().__init__(moduleLabel, productInstanceLabel, processName)

    @classmethod
    def _literal(cls, value: Any) -> str:
        return ",".join(map(_quoted, value if value[2] else value[:2] if value[1] else value[:1]))

    def _text(self) -> str:
        return super()._text().rstrip(":")

    @staticmethod
    def skipCurrentProcess() -> str:
        return "@skipCurrentProcess"

    @staticmethod
    def currentProcess() -> str:
        return "@currentProcess"

    getProductInstanceLabel, setProductInstanceLabel = _getter(1), _setter(1)
    getProcessName, setProcessName = _getter(2), _setter(2)
    productInstanceLabel = property(_getter(1), _setter(1))
    processName = property(_getter(2), _setter(2))


def _quoted(text: str) -> str:
    return f'"{text}"' if text.isalnum() or not text else repr(text)


class ESInputTag(_Tag):
    _form = "module:data"

    def __init__(self, module: Any = "", data: str | None = None) -> None:
        super().__init__(*([module, data] if data else [module]))

    getDataLabel, setDataLabel = _getter(1), _setter(1)
    dataLabel = property(_getter(1), _setter(1))


class _Numbers(_Fields):
    """One point, or the two ends of a range. A point is (run, lumi) or (run, lumi, event)."""

    _pointSize: int
    _points: int
    _form: str

    @classmethod
    def _convert(cls, value: Any) -> tuple[int, ...]:
        try:
            ends = [cls._point(fields) for fields in cls._split(value)]
        except (TypeError, ValueError):
            raise cls._refusal(value, f"{cls._form}, or those numbers") from None
        if cls._points == 2 and _isReversed(ends[0], ends[-1]):
            raise cls._refusal(value, "a range that does not end before it starts")
        return ends[0] if cls._points == 1 else ends[0] + ends[-1]

    @classmethod
    def _split(cls, value: Any) -> list[list[Any]]:
        if isinstance(value, str):
            ends = [_parsed(end) for end in value.split("-")]
        else:
            half = len(value) // cls._points
            ends = [list(value[:half]), list(value[half:])][: cls._points]
        if len(ends) > cls._points or len(ends[0]) != len(ends[-1]):
            raise ValueError
        return ends

    @classmethod
    def _point(cls, fields: list[Any]) -> tuple[int, ...]:
        if cls._pointSize == 3 and len(fields) == 2:
            fields = [fields[0], 0, fields[1]]  # Lumi 0: any lumi.
        kinds = (uint32, uint32, uint64)[: cls._pointSize]
        return tuple(kind._convert(field) for kind, field in zip(kinds, fields, strict=True))

    def _text(self) -> str:
        size = self._pointSize
        ends = [self._value[start : start + size] for start in range(0, len(self._value), size)]
        if size == 3 and not any(end[1] for end in ends):
            ends = [end[::2] for end in ends]
        return "-".join(":".join(map(str, end)) for end in ends)


def _parsed(point: str) -> list[int]:
    run, *rest = (field.strip().lower() for field in point.split(":"))
    return [int({"min": 1, "max": 2**32 - 1}.get(run, run)), *(int({"min": 1, "max": 0}.get(x, x)) for x in rest)]


def _isReversed(first: tuple[int, ...], last: tuple[int, ...]) -> bool:
    for start, end in zip(first, last, strict=True):
        if start != end:
            return end != 0 and start > end  # 0 stands for `max`.
    return False


class LuminosityBlockID(_Numbers):
    _pointSize, _points, _form = 2, 1, "'run:lumi'"
    run, luminosityBlock = _getter(0), _getter(1)


class EventID(_Numbers):
    _pointSize, _points, _form = 3, 1, "'run:lumi:event' or 'run:event'"
    run, luminosityBlock, event = _getter(0), _getter(1), _getter(2)


class LuminosityBlockRange(_Numbers):
    _pointSize, _points, _form = 2, 2, "'run:lumi-run:lumi' or 'run:lumi'"
    start, startSub, end, endSub = _getter(0), _getter(1), _getter(2), _getter(3)


class EventRange(_Numbers):
    _pointSize, _points, _form = 3, 2, "'run:event-run:event' or 'run:lumi:event-run:lumi:event'"
    start, startLumi, startSub = _getter(0), _getter(1), _getter(2)
    end, endLumi, endSub = _getter(3), _getter(4), _getter(5)
