"""One Python module of a running job. Its plugin calls these methods, with the interpreter's lock."""

import inspect
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from types import SimpleNamespace
from typing import Any

from FWCore.ParameterSet._run import usersTraceback

from . import _handover, _histogram
from ._bases import IS_SHARED
from ._batch import Batch
from ._declarations import NUMBERS, Column, Shape, WantedColumn
from ._definition import BATCH, Definition
from ._forms import Columns, form_named
from ._results import InvalidResult, describe, require_names

#: Each column's name, number type and array length; and whether there is one row for each event.
Schema = tuple[Sequence[tuple[str, int, int]], bool]

_OFFSETS = Column("offsets", "int64")


class Runner:
    def __init__(self, label: str, key: str, book: Callable[..., Any]) -> None:
        self._kept = _handover.take(label, key)
        assert isinstance(self._kept.definition, Definition)
        self._definition = definition = self._kept.definition
        self._form = form_named(definition.arrays)
        self._shapes: list[Shape] = []
        self.is_concurrent = definition.is_concurrent
        if definition.inputs:
            self._form.prepare()

        encoded = self._kept.parameters
        _histogram.made.clear()
        own = {name: _value(encoded[name]) if name in encoded else None for name in definition.parameter_names}
        own |= {name: declared._for_new_module() for name, declared in definition.histograms.items()}
        if definition.is_class:
            self._object = definition.target.__new__(definition.target)
            vars(self._object).update(own)
            # A dataclass would otherwise put its defaults in place of what is configured.
            arguments = inspect.signature(self._object.__init__).parameters
            self._object.__init__(**{name: own[name] for name in own if name in arguments})
            own = vars(self._object)
            self._method, self._fixed = getattr(self._object, definition.method), {}
        else:
            self._object, self._method, self._fixed = None, definition.target, own
        names = {id(value): name for name, value in own.items()}
        while _histogram.made:
            histogram = _histogram.made.pop(0)
            histogram._book(names.get(id(histogram), ""), book)
        _flush()

    def inputs(self) -> list[tuple[str, list[WantedColumn], bool | None]]:
        tags = self._kept.parameters
        return [(tags[name][2], each.columns, each.has_one_row) for name, each in self._definition.inputs.items()]

    def outputs(self) -> list[tuple[str, Schema]]:
        return [
            (name, ([(c.name, NUMBERS.index(c.type), c.array_length) for c in shape.columns], shape.has_one_row))
            for name, shape in self._definition.outputs.items()
        ]

    def set_input_schemas(self, schemas: Sequence[Schema]) -> None:
        self._shapes = [
            Shape((Column(name, NUMBERS[number], length) for name, number, length in columns), has_one_row)
            for columns, has_one_row in schemas
        ]

    def begin_job(self) -> None:
        if self._object is not None:
            self._flushing(self._object.begin_job)
            vars(self._object)[IS_SHARED] = self.is_concurrent

    def end_job(self) -> None:
        if self._object is not None:
            del vars(self._object)[IS_SHARED]
            self._flushing(self._object.end_job)

    def close(self) -> None:
        """Lets go of the user's objects, even if a traceback still holds this one."""
        for name in ("_method", "_fixed", "_object", "_kept"):
            delattr(self, name)
        _flush()

    def call(self, events: Any, given: Any) -> Any:
        return self._form.around(partial(self._call, events), given)

    def _call(self, events: Any, inputs: Sequence[Columns]) -> tuple[Any, list[Columns]]:
        """Returns the verdicts, which only a filter has, and the outputs."""
        definition, form = self._definition, self._form
        arguments = dict(self._fixed)
        for name, shape, (offsets, columns) in zip(definition.inputs, self._shapes, inputs, strict=True):
            if name in definition.arguments:
                arrays = list(map(form.array, columns, shape.columns))
                arguments[name] = form.present(shape, form.array(offsets, _OFFSETS), arrays)
        if BATCH in definition.arguments:
            arguments[BATCH] = Batch(events)
        result = self._flushing(self._method, arguments)

        verdicts = None
        if definition.kind == "EDFilter":
            if definition.outputs and not (isinstance(result, tuple) and len(result) == 2):
                raise self._wrong(f"a pair of its verdicts and its outputs, but has returned {describe(result)}")
            verdicts, result = result if definition.outputs else (result, None)
            verdicts = self._checked("a bool for each event", form.verdicts, verdicts, events.size)
        return verdicts, self._outputs_in(result, events.size)

    def _outputs_in(self, result: Any, events: int) -> list[Columns]:
        definition = self._definition
        if not definition.outputs:
            if result is not None:
                raise self._wrong(f"nothing, since it declares no outputs, but has returned {describe(result)}")
            return []
        if not definition.has_named_outputs:
            result = {"": result}
        wanted = f"a dict of {', '.join(map(repr, definition.outputs))}"
        if not isinstance(result, Mapping):
            raise self._wrong(f"{wanted}, but has returned {describe(result)}")
        self._checked(wanted, require_names, result, definition.outputs, "output")
        return [
            self._checked(f"{shape} as '{name}'" if name else str(shape), self._form.take, shape, result[name], events)
            for name, shape in definition.outputs.items()
        ]

    def _checked(self, wanted: str, check: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return check(*arguments)
        except InvalidResult as error:
            raise self._wrong(f"{wanted}, but {error}") from None

    def _wrong(self, text: str) -> InvalidResult:
        return InvalidResult(f"{self._definition.name} must return {text}{'' if text.endswith('?') else '.'}")

    @staticmethod
    def _flushing(method: Callable[..., Any], arguments: Mapping[str, Any] | None = None) -> Any:
        try:
            return method(**(arguments or {}))
        finally:
            _flush()


def explain(error: BaseException, traceback: Any) -> tuple[str, str]:
    """The category and the message of the job's exception."""
    text = str(error) if isinstance(error, InvalidResult) else usersTraceback(error.with_traceback(traceback))
    return type(error).__name__, text.encode(errors="backslashreplace").decode()


def _flush() -> None:
    """The interpreter is never shut down, so nothing else would."""
    for stream in (sys.stdout, sys.stderr):
        if stream is not None and not getattr(stream, "closed", False):
            stream.flush()


def _value(encoded: tuple[str, bool, Any]) -> Any:
    cms_type, _, value = encoded
    if cms_type == "VPSet":
        return [_value(("PSet", True, each)) for each in value]
    if cms_type == "PSet":
        return SimpleNamespace(**{name: _value(member) for name, member in value.items()})
    if cms_type == "FileInPath" and value:
        paths = (os.path.join(folder, value) for folder in os.environ.get("CMSSW_SEARCH_PATH", "").split(":") if folder)
        if (path := next(filter(os.path.isfile, paths), None)) is None:
            raise FileNotFoundError(f"no file '{value}' in the folders of CMSSW_SEARCH_PATH")
        return path
    return value
