"""Repeats the modules that depend on a varied input, in the same job. See docs/datasets.md."""

from __future__ import annotations

from septum.errors import did_you_mean

from ._accounting import SERVICE, isCut, schedule, variationsOf
from ._components import EDFilter, EDProducer, Service
from ._errors import describe
from ._identifiers import InputTag
from ._lists import VInputTag, vstring
from ._psets import PSet, VPSet
from ._scalars import string
from ._selection import Selection
from ._sequences import EndPath, Task, pathEntries
from .MassReplace import MassSearchReplaceAnyInputTagVisitor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container, Iterable, Mapping
    from typing import Any

    from ._process import Process

__all__ = ["vary"]

_VARIABLE_GROUPS = ("producers", "filters", "analyzers")


def vary(process: Process, **variations: Mapping[str, Any]) -> None:
    """Adds each named variation to the Paths that the process has by now.

    A variation is a dict. It maps an input's tag to the tag that is read instead, or a module's label to a dict of
    changed parameters: `vary(process, jesUp={"source:Jet": "jetsUp"}, tight={"muons": {"ptMin": 25}})`.
    """
    type(process).resolve(process, True)
    planned = [_Variation(process, name, changes) for name, changes in variations.items()]
    # No variation repeats what only makes another's input.
    makers = {label for each in planned for label in each.makers}
    makers.update(label for earlier in variationsOf(process) for label in earlier.makers)
    nominal = _nominal(process, Selection(process).inGroups(*_VARIABLE_GROUPS))
    makers -= {tag.moduleLabel for label, module in nominal.items() if label not in makers for tag in _tagsOf(module)}
    for variation in planned:
        variation.add(makers)


def _nominal(process: Process, byLabel: dict[str, Any]) -> dict[str, Any]:
    repeated = {label for variation in variationsOf(process) for label in (*variation.copies, *variation.paths)}
    return {label: each for label, each in byLabel.items() if label not in repeated}


class _TagEditor(MassSearchReplaceAnyInputTagVisitor):
    """Passes each tag of a module, at any depth, through a function."""

    def __init__(self, edit: Callable[[InputTag], InputTag]) -> None:
        self._edit = edit

    def _replaced(self, tag: InputTag, path: str) -> InputTag:
        return self._edit(tag)


def _tagsOf(module: Any) -> list[InputTag]:
    tags: list[InputTag] = []

    def note(tag: InputTag) -> InputTag:
        tags.append(tag)
        return tag

    _TagEditor(note).enter(module.copy())
    return tags


class _Variation:
    def __init__(self, process: Process, name: str, changes: Mapping[str, Any]) -> None:
        self._process, self._name = process, name
        if not (name.isascii() and name.replace("_", "").isalnum()) or "" in name.split("_"):
            raise ValueError(f"the name of a variation is made of letters, digits and single underscores: '{name}'")
        if any(earlier.name.value() == name for earlier in variationsOf(process)):
            raise ValueError(f"the process has a variation '{name}' already")
        if not isinstance(changes, dict) or not changes:
            raise TypeError(f"the variation '{name}' must be a dict of what changes, not {describe(changes)}")
        self._parameters = {label: change for label, change in changes.items() if isinstance(change, dict)}
        self._inputs = [(InputTag(old), InputTag(new)) for old, new in changes.items() if old not in self._parameters]
        self.makers = {new.moduleLabel for _, new in self._inputs}

    def add(self, allMakers: set[str]) -> None:
        process = self._process
        selection = Selection(process)
        modules = _nominal(process, selection.inGroups(*_VARIABLE_GROUPS))
        paths = _nominal(process, selection.paths)
        entries = {
            name: [(selection.labels.find(entry._operand) or "", entry) for entry in pathEntries(path)]
            for name, path in paths.items()
        }
        upstream = self._withProducers(self.makers)
        self._requireUse(modules, allMakers | upstream)
        gates = [entries[name] for name, path in paths.items() if not isinstance(path, EndPath)]
        cuts = {label for gate in gates for label, entry in gate if isCut(entry)}
        self._requireNoCutReplaced(cuts)
        # What feeds the analysis as well as a maker is repeated for the analysis. The maker reads the original.
        makers = allMakers | self.makers
        replaced = {old.moduleLabel for old, _ in self._inputs if not old.productInstanceLabel} - cuts
        exempt = upstream - self._withProducers((modules.keys() - upstream) | cuts, makers | replaced)
        originals = self._downstream({k: v for k, v in modules.items() if k not in makers | exempt}, gates)

        labels = {label: self._freeLabel(label) for label in originals}
        copies = {label: modules[label].clone(**self._parameters.get(label, {})) for label in originals}
        for label, copy in copies.items():
            _TagEditor(lambda tag: self._redirected(tag, labels)).enter(copy)
            setattr(process, labels[label], copy)

        # What is on no Path runs on demand.
        onPaths = {label for each in entries.values() for label, _ in each}
        unscheduled = [process._components.get(label) for label in sorted(upstream - selection.used.keys())]
        onDemand = [copy for label, copy in copies.items() if label not in onPaths] + unscheduled
        task = Task(*(module for module in onDemand if isinstance(module, (EDProducer, EDFilter))))
        setattr(process, self._freeLabel("task"), task)
        newPaths = []
        for name, path in paths.items():
            if any(label in copies for label, _ in entries[name]):
                repeat = type(path)(task)
                for label, entry in entries[name]:
                    if label in copies or not isinstance(path, EndPath):
                        repeat += entry._retargeted(copies.get(label, entry._operand))
                newPaths.append(self._freeLabel(name))
                schedule(process, newPaths[-1], repeat)
        if not newPaths:
            raise ValueError(f"the variation '{self._name}' changes no module on a Path")
        self._record(labels, newPaths, allMakers, exempt)

    def _requireUse(self, modules: dict[str, Any], exempt: set[str]) -> None:
        for label in self._parameters:
            if label not in modules or label in exempt:
                raise ValueError(
                    f"the variation '{self._name}' changes the parameters of '{label}', which is no module of the "
                    f"nominal Paths; call vary once they are complete{did_you_mean(label, modules)}"
                )
        tags = [tag for label, module in modules.items() if label not in exempt for tag in _tagsOf(module)]
        for old, _ in self._inputs:
            if not any(_matches(old, tag) for tag in tags):
                raise ValueError(
                    f"the variation '{self._name}' replaces '{old.value()}', which no module has in an InputTag "
                    f"parameter; call vary once the Paths are complete"
                    + did_you_mean(old.value(), [tag.value() for tag in tags])
                )

    def _requireNoCutReplaced(self, cuts: set[str]) -> None:
        for old, new in self._inputs:
            if old.moduleLabel in cuts - {new.moduleLabel} and isinstance(
                self._process._components.get(new.moduleLabel), EDFilter
            ):
                raise ValueError(
                    f"the variation '{self._name}' would read the products of the filter '{new.moduleLabel}', but "
                    f"still cut with '{old.moduleLabel}'; vary the parameters or the input of '{old.moduleLabel}'"
                )

    def _withProducers(self, labels: Iterable[str], leftOut: Container[str] = ()) -> set[str]:
        modules = self._process._inGroups(*_VARIABLE_GROUPS)
        found, waiting = set(), list(labels)
        while waiting:
            if (label := waiting.pop()) in modules and label not in found and label not in leftOut:
                found.add(label)
                waiting += (tag.moduleLabel for tag in _tagsOf(modules[label]) if self._isOwn(tag))
        return found

    def _downstream(self, modules: dict[str, Any], paths: list[list[tuple[str, Any]]]) -> list[str]:
        """Those that read what is varied, or follow a varied filter, and so may see other events."""
        tags = {label: _tagsOf(module) for label, module in modules.items()}
        found = {label for label in modules if label in self._parameters or any(map(self._replacement, tags[label]))}
        count = -1
        while count != (count := len(found)):
            for label, own in tags.items():
                if any(tag.moduleLabel in found and self._isOwn(tag) for tag in own):
                    found.add(label)
            for path in paths:
                isGated = False
                for label, entry in path:
                    if isGated and label in modules:
                        found.add(label)
                    isGated |= label in found and isCut(entry)
        return [label for label in modules if label in found]

    def _isOwn(self, tag: InputTag) -> bool:
        return tag.processName in ("", self._process._name, "@currentProcess")

    def _replacement(self, tag: InputTag) -> list[str]:
        """The parts of the tag that is read instead, if there is one."""
        for old, new in self._inputs:
            if _matches(old, tag):
                keepsInstance = not old.productInstanceLabel and not new.productInstanceLabel
                return [new.moduleLabel, (tag if keepsInstance else new).productInstanceLabel, new.processName]
        return []

    def _redirected(self, tag: InputTag, labels: dict[str, str]) -> InputTag:
        edited = tag._copy()
        if parts := self._replacement(tag):
            edited.setValue(InputTag(*parts))
        elif tag.moduleLabel in labels and self._isOwn(tag):
            edited.moduleLabel = labels[tag.moduleLabel]
        return edited

    def _freeLabel(self, original: str) -> str:
        label = original + "".join(word[0].upper() + word[1:] for word in self._name.split("_"))
        if label in self._process._components:
            raise ValueError(f"the variation '{self._name}' needs the label '{label}', which the process has already")
        return label

    def _record(self, labels: dict[str, str], paths: list[str], makers: set[str], upstream: set[str]) -> None:
        if SERVICE not in self._process._components:
            self._process.add_(Service(SERVICE))
        record = PSet(
            name=string(self._name),
            inputs=VInputTag(*(old for old, _ in self._inputs)),
            originals=vstring(list(labels)),
            copies=vstring(list(labels.values())),
            paths=vstring(paths),
            makers=vstring(sorted(makers)),
            upstream=vstring(sorted(upstream)),
        )
        self._process._components[SERVICE].variations = VPSet(*variationsOf(self._process), record)


def _matches(varied: InputTag, tag: InputTag) -> bool:
    """A tag without an instance or a process stands for any."""
    return (
        tag.moduleLabel == varied.moduleLabel
        and varied.productInstanceLabel in ("", tag.productInstanceLabel)
        and varied.processName in ("", tag.processName)
    )
