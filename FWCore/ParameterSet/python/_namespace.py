"""What a process and a fragment share: a namespace that gives components their labels."""

from __future__ import annotations

import sys

from septum.errors import did_you_mean

from ._components import ESPrefer, ESProducer, ESSource, ProcessAccelerator, Service, Source
from ._errors import describe, missingAttribute
from ._graph import _Container, _Labelable, isLeaf, reachable, walk
from ._modifiers import ProcessModifier
from ._sequences import Schedule, _Reference, _Sum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

MODULE_GROUPS = ("producers", "filters", "analyzers", "outputModules")
CONTAINER_GROUPS = ("tasks", "sequences", "paths", "endpaths")
# In the order of a dump: nothing refers to a later group.
GROUPS = (
    *("sources", "psets", "vpsets", *MODULE_GROUPS, "services", "processAccelerators"),
    *("es_producers", "es_sources", "es_prefers", "aliases", *CONTAINER_GROUPS, "schedules"),
)
# Helpers that go through a whole process ask for these too; they are always empty.
_ABSENT_GROUPS = ("switchProducers", "conditionaltasks", "finalpaths", "subProcesses")


class _Namespace:
    """Each component is an attribute, and an entry of the dictionary of its group."""

    def __init__(self, name: str) -> None:
        self._groups: dict[str, dict[str, Any]] = {group: {} for group in GROUPS}
        self._components: dict[str, Any] = {}
        self.setName_(name)

    def name_(self) -> str:
        return self._name

    def setName_(self, name: str) -> None:
        if not isinstance(name, str) or not (name.isascii() and name.isalnum()):
            raise RuntimeError(f"the name of a process is made of letters and digits, unlike {describe(name)}")
        self._name = name

    def __getattr__(self, name: str) -> Any:
        # A label hides any of these, so that a Sequence may be called `filters`.
        stem = name.removesuffix("_")
        if stem in GROUPS or stem in _ABSENT_GROUPS:
            group = self._groups.get(stem, {})
            return group.copy() if name == stem else group.copy
        if stem in ("source", "schedule", "looper"):
            return None if name == stem else lambda: self._components.get(stem)
        raise missingAttribute("the process", name, self.__dict__)

    def __setattr__(self, label: str, value: Any) -> None:
        if label.startswith("_") and not getattr(type(value), "_group", ""):
            self.__dict__[label] = value
        elif value is None and label in ("schedule", "source"):
            if label in self._components:
                delattr(self, label)
        else:
            self._checkLabel(label, value)
            if self._components.get(label) is not value:
                self._checkMembers(label, value)
                self._place(label, value)

    def __delattr__(self, label: str) -> None:
        if label not in self._components:
            raise missingAttribute("the process", label, self._components)
        self._replaceEverywhere(self._components[label], None)
        self._forget(label)

    def _checkLabel(self, label: str, value: Any) -> None:
        if not getattr(type(value), "_group", ""):
            hint = "; put it into a cms.Sequence or a cms.Path" if isinstance(value, _Sum) else ""
            raise TypeError(f"process.{label} takes a module, PSet, sequence or the like, not {describe(value)}{hint}")
        ownLabel = _ownLabel(value)
        if ownLabel is not None and label != ownLabel:
            raise ValueError(f"the label of this cms.{value._cmsName} must be '{ownLabel}', not '{label}'")
        if label in ("source", "schedule") and value._group != f"{label}s":
            raise TypeError(f"process.{label} takes a cms.{label.title()}, not {describe(value)}")
        if label != getattr(value, "_type", None) and (label.startswith("_") or not label.replace("_", "").isalnum()):
            raise ValueError(f"a label is made of letters, digits and inner underscores, unlike '{label}'")
        if self._has(value) and value._label != label:
            raise ValueError(
                f"process.{label} cannot be the same object as process.{value._label}; "
                f"give it a {'copy' if isinstance(value, _Container) else 'clone'}() instead"
            )

    def _checkMembers(self, label: str, value: Any) -> None:
        if isinstance(value, _Container):
            # What is inside a container of the process was checked when that was assigned.
            for entering, node in walk(value._children(), lambda node: not self._has(node)):
                if entering and isLeaf(node) and node._group and node._label is None:
                    raise RuntimeError(f"process.{label} holds a module that the process lacks: {node._describe()}")

    def _has(self, node: Any) -> bool:
        return isinstance(node, _Labelable) and self._components.get(node._label or "") is node

    def _place(self, label: str, value: Any) -> None:
        if label in self._components:
            if self._components[label] is value:
                return
            self._replaceEverywhere(self._components[label], value)
            self._forget(label)
        self.__dict__[label] = self._components[label] = self._groups[value._group][label] = value
        if isinstance(value, _Labelable):
            value._label = label

    def _forget(self, label: str) -> None:
        old = self._components.pop(label)
        del self.__dict__[label], self._groups[old._group][label]
        if isinstance(old, _Labelable):
            old._label = None

    def _replaceEverywhere(self, old: Any, new: Any) -> None:
        if not isinstance(old, _Labelable):
            return
        # Chosen first: the replacement may hold the old one, and is reached once it stands in for it.
        for holder in self._reached((old._holders or {}).values()):
            holder._substitute(old, new)
        if old._group in ("paths", "endpaths"):
            for schedule in self._groups["schedules"].values():
                if old in schedule:
                    schedule[:] = [path for path in (new if p is old else p for p in schedule) if path is not None]

    def _reached(self, containers: Iterable[_Container]) -> list[_Container]:
        """Those that have a label here, are inside one that has, or hold the tasks of a schedule."""
        known = {id(schedule._associated) for schedule in self._groups["schedules"].values()}
        reached = []
        # Outer containers are usually newer, and shorten the search from the inner ones.
        for container in reversed(list(containers)):
            seen, stack = {id(container)}, [container]
            while stack and not (id(stack[-1]) in known or self._has(stack[-1])):
                outer = {key: holder for key, holder in (stack.pop()._holders or {}).items() if key not in seen}
                seen.update(outer)
                stack += outer.values()
            if stack:
                known.add(id(container))
                reached.append(container)
        return reached

    def _inGroups(self, *groups: str) -> dict[str, Any]:
        return {label: value for group in groups for label, value in self._groups[group].items()}

    def _allNodes(self) -> list[Any]:
        roots = list(self._inGroups(*CONTAINER_GROUPS).values())
        return reachable(roots + [schedule._associated for schedule in self._groups["schedules"].values()])

    def __getstate__(self) -> tuple[list[Any], dict[str, Any]]:
        # Inner containers go first, so that pickling or copying an outer one does not recurse into them.
        return self._allNodes(), self.__dict__

    def __setstate__(self, state: tuple[list[Any], dict[str, Any]]) -> None:
        self.__dict__.update(state[1])
        self._components = dict(self._components)
        self._groups = {group: dict(members) for group, members in self._groups.items()}

    def add_(self, value: Any) -> None:
        """Adds a component that needs no label: a service, a source, an accelerator or an ES module."""
        label = value._type if isinstance(value, (ESProducer, ESSource)) else _ownLabel(value)
        if isinstance(value, ESPrefer):
            label = f"es_prefer_{value._targetLabel or value._type}".replace(":", "_")
        if label is None:
            raise TypeError(f"{describe(value)} needs a label: assign it to process.<label>")
        setattr(self, label, value)

    def load(self, moduleName: str) -> None:
        moduleName = moduleName.replace("/", ".")
        __import__(moduleName)
        _Namespace.extend(self, sys.modules[moduleName])

    def extend(self, other: Any) -> None:
        """Adopts the public components of a Python module, a ProcessFragment or any other object."""
        if isinstance(other, _Namespace):
            self._adopt(other._components.items())
        else:
            self._adopt((name, getattr(other, name)) for name in dir(other) if not name.startswith("_"))

    def _adopt(self, items: Iterable[tuple[str, Any]]) -> None:
        containers, modifiers = [], []
        for name, value in list(items):
            if isinstance(value, ProcessFragment):
                _Namespace.extend(self, value)
            elif isinstance(value, ProcessModifier):
                modifiers.append(value)
            elif isinstance(value, (_Container, Schedule)):
                containers.append((name, value))
            elif isinstance(value, (Service, ProcessAccelerator)):
                self.add_(value)
            elif getattr(type(value), "_group", "") and (name == "source" or not isinstance(value, Source)):
                setattr(self, name, value)
        for name, value in containers:
            self._checkLabel(name, value)
            self._place(name, value)
        for name, value in containers:
            self._checkMembers(name, value)
        for modifier in modifiers:
            modifier.apply(self)

    def prefer(self, esModule: Any, /, *psets: Any, **records: Any) -> None:
        """Prefers an ESProducer or ESSource, given as itself, by its label or by its type."""
        modules = self._inGroups("es_producers", "es_sources")
        name = esModule if isinstance(esModule, str) else esModule.label_()
        labels = [name] if name in modules else [label for label, module in modules.items() if module._type == name]
        if len(labels) != 1:
            problem = f"could be any of {', '.join(labels)}" if labels else "is no ESProducer or ESSource"
            raise RuntimeError(f"process.prefer: '{name}' {problem}{'' if labels else did_you_mean(name, modules)}")
        self.add_(ESPrefer(modules[labels[0]]._type, labels[0], *psets, **records))

    def setSchedule_(self, schedule: Schedule) -> None:
        self.schedule = schedule

    def producerNames(self) -> str:
        return " ".join(self._groups["producers"])

    def filterNames(self) -> str:
        return " ".join(self._groups["filters"])

    def analyzerNames(self) -> str:
        return " ".join(self._groups["analyzers"])

    def pathNames(self) -> str:
        return " ".join(self._groups["paths"])

    def resolve(self, keepUnresolvedSequencePlaceholders: bool = False) -> None:
        """Puts into each placeholder's place what has its name."""
        for node in self._allNodes():
            if not isinstance(node, _Reference):
                continue
            if node._name in self._components:
                self._replaceEverywhere(node, self._components[node._name])
            elif not keepUnresolvedSequencePlaceholders:
                raise RuntimeError(f"{node!r} names nothing in the process{did_you_mean(node._name, self._components)}")


def _ownLabel(value: Any) -> str | None:
    """The only label that the component can have, if there is one."""
    if isinstance(value, Service):
        return value._type
    return value.type_() if isinstance(value, ProcessAccelerator) else "source" if isinstance(value, Source) else None


class ProcessFragment(_Namespace):
    """A part of a process, in a file that `process.load` takes."""

    def __init__(self, process: str | _Namespace) -> None:
        super().__init__(process if isinstance(process, str) else process._name)
        if not isinstance(process, str):
            self.extend(process)
