"""Writes a process as Python source that builds it again."""

from __future__ import annotations

from ._graph import _Container, reachable, walk
from ._longsums import TERMS_IN_BRACKETS
from ._parameter import isPlainName
from ._process import CONTAINER_GROUPS, GROUPS
from ._selection import Labels
from ._sequences import Sequence, Task, _Decorated, _Reference

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ._process import Process
    from ._sequences import Schedule

    FindLabel = Callable[[Any], str | None]


def _attribute(label: str) -> str:
    return f"process.{label}" if isPlainName(label) else f"getattr(process, {label!r})"


def _reference(node: Any, find: FindLabel) -> str:
    if isinstance(node, _Decorated):
        return node._around(_reference(node._operand, find))
    label = find(node)
    return _attribute(label) if label else dumpContainer(node, find) if isinstance(node, Task) else repr(node)


def _expanded(container: _Container, isExpanded: Callable[[Any], bool]) -> tuple[list[Any], list[Any]]:
    """The entries and the tasks, with those of some nested containers in their place."""
    items: list[Any] = []
    tasks: list[Any] = []
    for entering, node in walk(container._children(), isExpanded, repeat=True):
        if entering and not isExpanded(node):
            (tasks if node._isTask and not container._isTask else items).append(node)
    return items, tasks


def dumpContainer(container: _Container, find: FindLabel) -> str:
    items, tasks = _expanded(container, lambda node: container._isSameKind(node) and not find(node))
    terms = [_reference(item, find) for item in items]
    if container._isTask:
        return f"cms.Task({', '.join(dict.fromkeys(terms))})"
    while len(terms) > TERMS_IN_BRACKETS:
        starts = range(0, len(terms), TERMS_IN_BRACKETS)
        terms = [f"({'+'.join(terms[start : start + TERMS_IN_BRACKETS])})" for start in starts]
    arguments = ["+".join(terms)] if terms else []
    return f"cms.{container._cmsName}({', '.join(arguments + [_reference(task, find) for task in tasks])})"


def expandedNames(sequence: _Container) -> str:
    return "+".join(map(str, _expanded(sequence, lambda node: isinstance(node, Sequence))[0]))


def dumpSchedule(schedule: Schedule, find: FindLabel) -> str:
    paths = ", ".join(_reference(path, find) for path in schedule)
    tasks = ", ".join(_reference(task, find) for task in schedule._tasks)
    return f"cms.Schedule(*[ {paths} ]{f', tasks=[{tasks}]' if tasks else ''})"


def _assignment(label: str, text: str) -> str:
    if isPlainName(label):
        return f"process.{label} = {text}"
    return f"setattr(process, {label!r}, {text})"


def dumpProcess(process: Process) -> str:
    labels = Labels(process)
    nodes = process._allNodes()
    for node in nodes:
        if not isinstance(node, (_Container, _Decorated, _Reference)):
            labels.of(node)

    statements = ["import FWCore.ParameterSet.Config as cms"]
    for accelerator in process._groups["processAccelerators"].values():
        statements.append(f"from {type(accelerator).__module__} import {type(accelerator).__name__}")
    statements.append(f'process = cms.Process("{process._name}")')

    for group in GROUPS[: GROUPS.index(CONTAINER_GROUPS[0])]:
        statements += [_assignment(label, value._dump("")) for label, value in process._groups[group].items()]
    # Each comes after its members, and the paths stay in their order.
    for node in reachable(process._inGroups(*CONTAINER_GROUPS).values()):
        if isinstance(node, _Container) and (label := labels.find(node)):
            statements.append(_assignment(label, dumpContainer(node, labels.find)))
    for label, schedule in process._groups["schedules"].items():
        statements.append(_assignment(label, dumpSchedule(schedule, labels.find)))
    if "MessageLogger" not in process._components:
        statements.append("del process.MessageLogger")
    return "\n\n".join(statements) + "\n"
