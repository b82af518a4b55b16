"""Writes a process as Python source that builds it again."""

from __future__ import annotations

from ._components import _Module
from ._graph import _Container, reachable
from ._namespace import CONTAINER_GROUPS, GROUPS, _Namespace
from ._parameter import isPlainName
from ._selection import Labels
from ._sequences import _Decorated, _Reference


def _assignment(label: str, text: str) -> str:
    if isPlainName(label):
        return f"process.{label} = {text}"
    return f"setattr(process, {label!r}, {text})"


def _pythonDefinitions(module: object, defined: dict[str, object]) -> list[str]:
    """What must precede a module that is written in Python, unless its name is `defined` as that already."""
    if not isinstance(module, _Module) or module._definition is None:
        return []
    name, target = module._nameInDump(), module._definition.target
    statements = [] if defined.get(name) is target else module._definition.statements(name, not defined)
    defined[name] = target
    return statements


def dumpProcess(process: _Namespace) -> str:
    labels = Labels(process)
    nodes = process._allNodes()
    for node in nodes:
        if not isinstance(node, (_Container, _Decorated, _Reference)):
            labels.of(node)

    statements = ["import FWCore.ParameterSet.Config as cms"]
    for accelerator in process._groups["processAccelerators"].values():
        statements.append(f"from {type(accelerator).__module__} import {type(accelerator).__name__}")
    statements.append(f'process = cms.Process("{process._name}")')

    defined: dict[str, object] = {}
    for group in GROUPS[: GROUPS.index(CONTAINER_GROUPS[0])]:
        for name, value in process._groups[group].items():
            statements += [*_pythonDefinitions(value, defined), _assignment(name, value._dump(""))]
    # Each comes after its members, and the paths stay in their order.
    for node in reachable(process._inGroups(*CONTAINER_GROUPS).values()):
        if isinstance(node, _Container) and (label := labels.find(node)):
            statements.append(_assignment(label, node._source(labels.find)))
    for label, schedule in process._groups["schedules"].items():
        statements.append(_assignment(label, schedule._source(labels.find)))
    if "MessageLogger" not in process._components:
        statements.append("del process.MessageLogger")
    return "\n\n".join(statements) + "\n"
