"""A user's class or function, as the configuration language holds it."""

import importlib
import inspect
from collections.abc import Mapping
from typing import Any

import FWCore.ParameterSet.Config as cms
from FWCore.ParameterSet._components import PythonDefinition
from FWCore.ParameterSet._parameter import _ParameterTypeBase
from septum.errors import did_you_mean

from . import _handover, dumps
from ._bases import Analyzer, Filter, Module, Producer
from ._declarations import Input, Shape
from ._forms import FORMS, form_named
from ._histogram import Histogram

_KINDS = {"EDProducer": (Producer, "produce"), "EDFilter": (Filter, "filter"), "EDAnalyzer": (Analyzer, "analyze")}
_SETTINGS = ("outputs", "arrays", "concurrent")
_PLAIN_TYPES = {bool: cms.bool, int: cms.int64, float: cms.double, str: cms.string}
_LIST_TYPES = {
    frozenset([int]): cms.vint64,
    frozenset([float]): cms.vdouble,
    frozenset([int, float]): cms.vdouble,
    frozenset([str]): cms.vstring,
}
_BATCH_PARAMETERS = {"batchSize": "uint32", "batchDeadlineMs": "double"}
# Python has one kind of integer, so any will do for any number.
_INTEGERS = ("int32", "uint32", "int64", "uint64")
_NUMBERS = (*_INTEGERS, "double")
BATCH = "batch"


class Definition(PythonDefinition):
    def __init__(self, target: Any, kind: str) -> None:
        """`target` may be a dotted name; `kind` is the class of the configuration language that it is given to."""
        self.target = _imported(target) if isinstance(target, str) else target
        if not (inspect.isclass(self.target) or inspect.isfunction(self.target)) or kind not in _KINDS:
            raise TypeError(f"cms.{kind} cannot run {self.target!r}: a Python module is a class or a plain function")
        self.kind, self.name = kind, str(self.target.__name__)
        self.is_class = inspect.isclass(self.target)
        self.method = _KINDS[kind][1]

        declared = self._class_attributes() if self.is_class else self._defaults_of_function()
        self.inputs = {name: value for name, value in declared.items() if isinstance(value, Input)}
        self.histograms = {name: value for name, value in declared.items() if isinstance(value, Histogram)}
        self._defaults = {name: found for name in declared if (found := _parameter(name, declared[name])) is not None}
        self.parameter_names = [name for name in self._defaults if name not in self.inputs]
        self.arguments = self._arguments_of_method() if self.is_class else list(declared)
        for name, cms_type in _BATCH_PARAMETERS.items():
            self._defaults.setdefault(name, getattr(cms.optional.untracked, cms_type))
        if BATCH in self._defaults:
            raise TypeError(f"{self.name} cannot declare '{BATCH}', which is the name of the batch of events")

        self.arrays: str = getattr(self.target, "arrays", Module.arrays)
        if self.arrays not in FORMS:
            raise ValueError(f"{self.name} has arrays = {self.arrays!r}, which must be one of {list(FORMS)}")
        concurrent = getattr(self.target, "concurrent", None)
        self.is_concurrent = kind != "EDAnalyzer" if concurrent is None else bool(concurrent)
        self.has_named_outputs = isinstance(getattr(self.target, "outputs", None), Mapping)
        self.outputs = self._outputs()

    def defaults(self) -> dict[str, Any]:
        return {name: parameter._copy() for name, parameter in self._defaults.items()}

    def encode(self, label: str, given: dict[str, Any]) -> dict[str, Any]:
        for name, (cms_type, _, _) in given.items():
            if name.startswith("@"):
                continue
            if (default := self._defaults.get(name)) is None:
                raise ValueError(f"{self.name} has no parameter '{name}'{did_you_mean(name, self._defaults)}")
            if default._cmsName not in (cms_type, "allowed", *(_NUMBERS if cms_type in _INTEGERS else ())):
                raise ValueError(f"'{name}' is a cms.{cms_type}, but {self.name} takes a cms.{default._cmsName}")
        encoded = cms.PSet(**self.defaults())._encodeValue({}, 0) | given
        for name, default in self._defaults.items():
            if name not in encoded and getattr(default, "_need", "") == "required":
                raise ValueError(f"{self.name} needs the parameter '{name}', a cms.{default._cmsName}")
        for name in _BATCH_PARAMETERS.keys() & encoded.keys():
            encoded[name] = (_BATCH_PARAMETERS[name], False, _parameter(name, encoded[name][2]).value())
        plugin = form_named(self.arrays).plugin + self.kind.removeprefix("ED")
        key = _handover.keep(label, self, encoded)
        return encoded | {"@module_type": ("string", True, plugin), "@python": ("string", True, key)}

    def statements(self, name: str, isFirst: bool) -> list[str]:
        return [*(dumps.preamble() if isFirst else ()), dumps.statement(self.target, name)]

    def _class_attributes(self) -> dict[str, Any]:
        base = _KINDS[self.kind][0]
        if not issubclass(self.target, base):
            fitting = [f"cms.{kind}" for kind, (other, _) in _KINDS.items() if issubclass(self.target, other)]
            advice = f"; give it to {fitting[0]}" if fitting else ""
            raise TypeError(f"cms.{self.kind} takes a subclass of {base.__name__}, which {self.name} is not{advice}")
        attributes = {name: value for kind in reversed(self.target.__mro__) for name, value in vars(kind).items()}
        for name, own in (("beginJob", "begin_job"), ("endJob", "end_job")):
            if name in attributes and attributes[own] is vars(Module)[own]:
                raise TypeError(f"{self.name}.{name} would never be called: in Python, its name is {own}")
        return {
            name: value
            for name, value in attributes.items()
            if name not in _SETTINGS and (not name.startswith("_") or isinstance(value, Histogram))
        }

    def _defaults_of_function(self) -> dict[str, Any]:
        defaults = {}
        for name, argument in inspect.signature(self.target).parameters.items():
            is_named = argument.kind in (argument.POSITIONAL_OR_KEYWORD, argument.KEYWORD_ONLY)
            if not is_named or (argument.default is argument.empty and name != BATCH):
                raise TypeError(
                    f"the argument '{name}' of {self.name} needs a default that declares it: an Input, a Histogram, "
                    "or a parameter's value"
                )
            defaults[name] = argument.default
        return defaults

    def _arguments_of_method(self) -> list[str]:
        method = inspect.getattr_static(self.target, self.method, None)
        if method is None:
            raise TypeError(f"{self.name} needs a method '{self.method}'")
        bound = method.__get__(self, self.target) if hasattr(method, "__get__") else method
        names = []
        for name, argument in inspect.signature(bound).parameters.items():
            if argument.kind is argument.VAR_KEYWORD:
                names += [each for each in self.inputs if each not in names]
            elif name in self.inputs or name == BATCH:
                names.append(name)
            elif argument.default is argument.empty:
                raise TypeError(
                    f"{self.name}.{self.method} takes '{name}', which is neither an Input of the class nor '{BATCH}'"
                    + did_you_mean(name, [*self.inputs, BATCH])
                )
        return names

    def _outputs(self) -> dict[str, Shape]:
        declared = getattr(self.target, "outputs", None)
        outputs = dict(declared) if isinstance(declared, Mapping) else {} if declared is None else {"": declared}
        if not all(isinstance(name, str) and isinstance(shape, Shape) for name, shape in outputs.items()):
            raise TypeError(
                f"the outputs of {self.name} must be a Rows, Row, Values or Value, or a dict of those by instance "
                f"name; not {declared!r}"
            )
        if outputs and self.kind == "EDAnalyzer":
            raise TypeError(f"{self.name} has outputs, so it cannot be an analyzer")
        return outputs


def _imported(dotted: str) -> Any:
    module_name, _, name = dotted.rpartition(".")
    module = importlib.import_module(module_name)
    if not hasattr(module, name):
        raise ImportError(f"{module_name} has no '{name}'{did_you_mean(name, vars(module))}")
    return getattr(module, name)


def _parameter(name: str, value: Any) -> Any:
    """The parameter that an attribute declares, if it does."""
    if isinstance(value, Input):
        return cms.required.InputTag if value.tag is None else cms.InputTag(value.tag)
    if isinstance(value, _ParameterTypeBase):
        return value
    if name in _BATCH_PARAMETERS:
        return getattr(cms.untracked, _BATCH_PARAMETERS[name])(value)
    if type(value) is list:
        kinds = frozenset(map(type, value))
        return _LIST_TYPES[kinds](value) if kinds in _LIST_TYPES else None
    return _PLAIN_TYPES[type(value)](value) if type(value) in _PLAIN_TYPES else None
