"""Changes a tag or a parameter in every module of a sequence or a process."""

from __future__ import annotations

from septum.first_use import PLUGIN

from ._graph import reachable
from ._identifiers import InputTag
from ._lists import VInputTag, vstring
from ._psets import PSet, VPSet, _Parameterizable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._process import Process


def _modules(*containers: Any) -> list[Any]:
    return [node for node in reachable(containers) if isinstance(node, _Parameterizable)]


def _pathsAndTasks(process: Process) -> list[Any]:
    tasks = [] if process.schedule is None else process.schedule._tasks
    return [*process._inGroups("paths", "endpaths").values(), *tasks]


class MassSearchReplaceAnyInputTagVisitor:
    """For `visit`: replaces a tag, or with `moduleLabelOnly` its label, at any depth of each module."""

    def __init__(
        self,
        paramSearch: Any,
        paramReplace: Any,
        verbose: bool = False,
        moduleLabelOnly: bool = False,
        skipLabelTest: bool = False,
    ) -> None:
        self._old, self._new = InputTag(paramSearch), InputTag(paramReplace)
        self._verbose, self._moduleLabelOnly = verbose, moduleLabelOnly

    def doIt(self, pset: _Parameterizable, base: str) -> None:
        # A tag may be shared with a module that is not to change, so each is replaced and never edited.
        for name, member in pset._parameters().items():
            parameter, path = member._resolved(), f"{base}.{name}"
            if isinstance(parameter, InputTag):
                pset._add(name, self._replaced(parameter, path))
            elif isinstance(parameter, VInputTag):
                parameter[:] = [self._replaced(tag, f"{path}[{index}]") for index, tag in enumerate(parameter)]
            elif isinstance(parameter, PSet):
                self.doIt(parameter, path)
            elif isinstance(parameter, VPSet):
                for index, entry in enumerate(parameter):
                    self.doIt(entry, f"{path}[{index}]")
            elif isinstance(parameter, vstring) and name == "inputs" and getattr(pset, "_type", None) == PLUGIN:
                parameter[:] = [self._replacedColumn(entry, path) for entry in parameter]

    def _replacedColumn(self, entry: str, path: str) -> str:
        """ONNXProducer's inputs may hold tags: `pt` has none, but `source:nJet`, `count:` and `tagger/score` do."""
        tag, slash, column = entry.partition("/")
        if not slash and ":" not in tag:
            return entry
        tag = self._replaced(InputTag(tag), path).configValue()
        return tag + (slash or ("" if ":" in tag else ":")) + column

    def _replaced(self, tag: InputTag, path: str) -> InputTag:
        if not (tag.moduleLabel == self._old.moduleLabel if self._moduleLabelOnly else tag == self._old):
            return tag
        replaced = tag._copy()
        if self._moduleLabelOnly:
            replaced.moduleLabel = self._new.moduleLabel
        else:
            replaced.setValue(self._new)
        if self._verbose:
            print(f"{path}: '{tag.value()}' becomes '{replaced.value()}'")
        return replaced

    def enter(self, node: Any) -> None:
        if isinstance(node, _Parameterizable):
            self.doIt(node, node._label or node._cmsName)

    def leave(self, node: Any) -> None:
        pass


def massSearchReplaceAnyInputTag(
    sequence: Any,
    oldInputTag: Any,
    newInputTag: Any,
    verbose: bool = False,
    moduleLabelOnly: bool = False,
    skipLabelTest: bool = False,
) -> None:
    visitor = MassSearchReplaceAnyInputTagVisitor(oldInputTag, newInputTag, verbose, moduleLabelOnly)
    for module in _modules(sequence):
        visitor.enter(module)


def massReplaceInputTag(
    process: Process,
    old: Any = "rawDataCollector",
    new: Any = "rawDataRepacker",
    verbose: bool = False,
    moduleLabelOnly: bool = False,
    skipLabelTest: bool = False,
) -> Process:
    for module in _modules(*_pathsAndTasks(process)):
        massSearchReplaceAnyInputTag(module, old, new, verbose, moduleLabelOnly)
    return process


def massSearchParam(sequence: Any, paramName: str, paramValue: Any) -> list[Any]:
    """The modules whose own parameter of this name has this value."""
    return [
        module
        for module in _modules(sequence)
        if paramName in module._parameters() and getattr(module, paramName) == paramValue
    ]


def massSearchReplaceParam(
    sequence: Any, paramName: str, paramOldValue: Any, paramValue: Any, verbose: bool = False
) -> None:
    for module in massSearchParam(sequence, paramName, paramOldValue):
        if verbose:
            print(f"{module}.{paramName}: {paramOldValue!r} becomes {paramValue!r}")
        setattr(module, paramName, paramValue)


def massReplaceParameter(
    process: Process,
    name: str = "label",
    old: Any = "rawDataCollector",
    new: Any = "rawDataRepacker",
    verbose: bool = False,
) -> Process:
    for module in _modules(*_pathsAndTasks(process)):
        massSearchReplaceParam(module, name, old, new, verbose)
    return process


MassReplaceInputTag = massReplaceInputTag
MassReplaceParameter = massReplaceParameter
