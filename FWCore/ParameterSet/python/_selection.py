"""Which parts of a process its job uses."""

from __future__ import annotations

from septum.errors import did_you_mean

from ._defaults import SETTINGS
from ._graph import _Container, isLeaf, reachable
from ._namespace import CONTAINER_GROUPS, MODULE_GROUPS
from ._psets import _Parameterizable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._namespace import _Namespace

_ALWAYS_ON_GROUPS = ("services", "es_producers", "es_sources")


class Labels:
    """The labels that one process gives; an object that two processes share remembers only its last."""

    def __init__(self, process: _Namespace) -> None:
        self._components = process._components
        self._byId = {id(value): label for label, value in self._components.items()}

    def find(self, node: Any) -> str | None:
        label = self._byId.get(id(node))
        # A deep copy of a sequence holds copies of the modules, which stand for the originals.
        if label is None and isLeaf(node) and getattr(self._components.get(node._label), "_group", None) == node._group:
            return str(node._label)
        return label

    def of(self, node: Any) -> str:
        label = self.find(node)
        if label is None:
            suggestion = did_you_mean(node._label, self._components) if node._label else ""
            raise RuntimeError(f"{node._describe()} is scheduled, but is not assigned to the process{suggestion}")
        return label


class Selection:
    """The `paths` that run, by label and in order, and all that is `used` by them or by the schedule's tasks."""

    def __init__(self, process: _Namespace) -> None:
        self.labels = Labels(process)
        schedule = process._components.get("schedule")
        paths = process._inGroups("paths", "endpaths").values() if schedule is None else schedule
        self.paths = {self.labels.of(path): path for path in paths}

        self.used: dict[str, Any] = {}
        for node in reachable([*paths, *([] if schedule is None else schedule._tasks)]):
            label = self.labels.of(node) if isLeaf(node) and node._group else self.labels.find(node)
            if label is not None:
                self.used[label] = process._components[label]

        # Services and ES modules are on, unless they are in tasks of which none is scheduled.
        inTasks = {self.labels.find(node) for node in process._allNodes() if not isinstance(node, _Container)}
        for label, value in process._inGroups(*_ALWAYS_ON_GROUPS).items():
            if label not in inTasks:
                self.used[label] = value

    def inGroups(self, *groups: str) -> dict[str, Any]:
        return {label: value for label, value in self.used.items() if value._group in groups}


def unusedLabels(process: _Namespace) -> list[str]:
    removable = process._inGroups(*MODULE_GROUPS, *CONTAINER_GROUPS, *_ALWAYS_ON_GROUPS, "schedules", "psets", "vpsets")
    kept = {*Selection(process).used, *SETTINGS, "schedule"}
    stack = [value for label, value in process._components.items() if label in kept or label not in removable]
    seen = set()
    while stack:
        value = stack.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, _Parameterizable):
            parameters = value._parameters()
            stack += parameters.values()
            target = getattr(parameters.get("refToPSet_"), "_value", None)
            if target in removable:
                kept.add(target)
                stack.append(removable[target])
        elif getattr(value, "_group", "") == "vpsets":
            stack += value
    return [label for label in removable if label not in kept]
