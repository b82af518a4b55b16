"""The things that stand for C++ plugins, and their kin."""

from __future__ import annotations

from ._errors import describe
from ._graph import _Labelable
from ._parameter import PrintOptions, _Dumpable, isPlainName
from ._psets import PSet, VPSet, _Parameterizable
from ._scalars import string
from ._sequences import _Sequenceable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

    from ._parameter import EncodedPSet


class _Component(_Parameterizable, _Labelable):
    def _describe(self) -> str:
        return _Labelable._describe(self)

    def _copy(self) -> Self:
        duplicate = super()._copy()
        duplicate.__dict__.pop("_label", None)
        duplicate.__dict__.pop("_holders", None)
        return duplicate

    def _leadingArguments(self) -> list[str]:
        return []

    def _dump(self, indent: str) -> str:
        leading = [f'"{text}"' if text.replace(":", "").isalnum() else repr(text) for text in self._leadingArguments()]
        return self._dumpWith(f"cms.{self._cmsName}", leading, indent)

    def dumpPython(self, options: PrintOptions | None = None) -> str:
        return super().dumpPython(options) + "\n"


class _TypedParameterizable(_Component):
    _type = ""

    def __init__(self, type_: str, /, *psets: Any, **parameters: Any) -> None:
        if not isinstance(type_, str):
            raise TypeError(f"cms.{self._cmsName} takes the name of a plugin first, not {describe(type_)}")
        self._type = type_
        super().__init__(*psets, **parameters)

    def type_(self) -> str:
        return self._type

    def withType_(self, type_: str) -> Self:
        """A copy, with the same parameters, that stands for another plugin."""
        duplicate = self._copy()
        duplicate._type = type_
        return duplicate

    def _describe(self) -> str:
        label = f" '{self._label}'" if self._label and self._label != self._type else ""
        return f"{self._cmsName}{label} of type '{self._type}'"

    def _leadingArguments(self) -> list[str]:
        return [self._type]

    def _replaceWith(self, other: Self) -> None:
        super()._replaceWith(other)
        self._type = other._type


class PythonDefinition:
    """The class or function of a module that is written in Python. FWCore/PythonModules implements it."""

    target: Any
    name: str

    @staticmethod
    def of(target: Any, kind: str) -> PythonDefinition:
        import importlib

        # By name, as a plugin is: that package builds on this one, and no other job needs it.
        made: PythonDefinition = importlib.import_module("FWCore.PythonModules._definition").Definition(target, kind)
        return made

    def defaults(self) -> dict[str, Any]:
        raise NotImplementedError

    def encode(self, label: str, given: EncodedPSet) -> EncodedPSet:
        """Completes the encoded module, and keeps what its plugin will ask for. Raises ValueError."""
        raise NotImplementedError

    def statements(self, name: str, isFirst: bool) -> list[str]:
        """For a dump: they bind `name` to the target."""
        raise NotImplementedError


class _Module(_TypedParameterizable, _Sequenceable):
    _definition: PythonDefinition | None = None

    def __init__(self, type_: Any, /, *psets: Any, **parameters: Any) -> None:
        isDotted = isinstance(type_, str) and "." in type_ and all(map(str.isidentifier, type_.split(".")))
        if not isDotted and not callable(type_):
            super().__init__(type_, *psets, **parameters)
            return
        self._definition = PythonDefinition.of(type_, self._cmsName)
        super().__init__(self._definition.name, **self._definition.defaults())
        for changes in (*psets, parameters):
            _Parameterizable.update_(self, changes)

    def withType_(self, type_: str) -> Self:
        duplicate = super().withType_(type_)
        duplicate._definition = None
        return duplicate

    def _replaceWith(self, other: Self) -> None:
        super()._replaceWith(other)
        self._definition = other._definition

    def _nameInDump(self) -> str:
        """Of the Python class or function."""
        return self._type if isPlainName(self._type) and self._type not in ("cms", "process", "sys") else "_module"

    def _dump(self, indent: str) -> str:
        if self._definition is None:
            return super()._dump(indent)
        return self._dumpWith(f"cms.{self._cmsName}", [self._nameInDump()], indent)


class EDProducer(_Module):
    _group = "producers"
    _isTaskComponent = True


class EDFilter(_Module):
    _group = "filters"
    _isTaskComponent = True


class EDAnalyzer(_Module):
    _group = "analyzers"


class OutputModule(_Module):
    _group = "outputModules"


class Source(_TypedParameterizable):
    _group = "sources"


class Service(_TypedParameterizable):
    _group = "services"
    _isTaskComponent = True


class ESProducer(_TypedParameterizable):
    _group = "es_producers"
    _isTaskComponent = True


class ESSource(_TypedParameterizable):
    _group = "es_sources"
    _isTaskComponent = True


class ESPrefer(_TypedParameterizable):
    """Chooses among ES modules that make the same data. Each parameter is a record, with the data that it prefers."""

    _group = "es_prefers"

    def __init__(self, type_: str, /, targetLabel: str = "", *psets: Any, **records: Any) -> None:
        super().__init__(type_, *psets, **records)
        self._targetLabel = targetLabel

    def targetLabel_(self) -> str:
        return self._targetLabel

    def _leadingArguments(self) -> list[str]:
        return [self._type, self._targetLabel] if self._targetLabel else [self._type]


class EDAlias(_Component):
    """Each parameter is a module's label, with a VPSet of the products that appear under the alias's label too."""

    _group = "aliases"

    @staticmethod
    def allProducts() -> VPSet:
        return VPSet(PSet(type=string("*")))


class ProcessAccelerator(_Dumpable):
    """Offers labels for `options.accelerators`, and adapts the process to those that the job gets."""

    _group = "processAccelerators"

    def type_(self) -> str:
        return type(self).__name__

    def labels(self) -> list[str]:
        return []

    def enabledLabels(self) -> list[str]:
        return []

    def apply(self, process: Any, accelerators: list[str]) -> None:
        pass

    def resolved(self, label: str, module: Any) -> Any:
        """What the job runs in that module's place. It is asked after `apply`, and leaves the module as it is."""
        return module

    def dumpPythonImpl(self, options: PrintOptions) -> str:
        """The arguments with which a dump constructs it."""
        return ""

    def _dump(self, indent: str) -> str:
        return f"{type(self).__name__}({self.dumpPythonImpl(PrintOptions(len(indent)))})"


class _Unsupported:
    """A class, so that `isinstance` works in code that merely looks for one."""

    _instead = ""

    def __init__(self, *arguments: Any, **named: Any) -> None:
        name = next(kind.__name__ for kind in type(self).__mro__ if kind.__module__ == __name__)
        raise NotImplementedError(f"cms.{name} is not supported; {self._instead}")


class Looper(_Unsupported):
    _instead = "run one job for each pass over the events"


class SubProcess(_Unsupported):
    _instead = "run a second job on the output of the first"


class SwitchProducer(_Unsupported):
    _instead = "a plugin's device code runs on every back end"


class ConditionalTask(_Unsupported):
    _instead = "use a cms.Task, whose modules run only when their products are consumed"


class SecSource(_Unsupported):
    _instead = "a job has one source"
