"""Sequences, paths, tasks and schedules, and the operators that build them."""

from __future__ import annotations

from ._errors import describe
from ._graph import _Container, _Labelable, isLeaf, reachable
from ._lists import _CheckedList, asItems
from ._parameter import _Dumpable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, Self

    from ._graph import FindLabel

# Python compiles a sum by recursion, so a long one needs brackets around this many terms.
TERMS_IN_BRACKETS = 200


class _Sequenceable:
    def __add__(self, other: Any) -> _Sum:
        return _Sum(self, _sequenceable(other))

    __mul__ = __add__

    def __invert__(self) -> _Decorated:
        decorated = _decorated(self, "~")
        action = {"run": "invert", "invert": "run"}.get(decorated._action, "ignore")
        return _Decorated(decorated._operand, action, decorated._waits)


def _sequenceable(item: Any) -> _Sequenceable:
    if not isinstance(item, _Sequenceable):
        hint = "; a Task follows as a further argument" if isinstance(item, Task) else ""
        raise TypeError(f"a sequence is made of modules and Sequences, not of {describe(item)}{hint}")
    return item


class _Sum(_Sequenceable):
    """`a + b`. It takes constant time, and is flattened once, when a sequence takes it."""

    def __init__(self, *terms: Any) -> None:
        self._terms = terms

    @property
    def _collection(self) -> list[Any]:
        entries: list[Any] = []
        stack: list[Any] = [self]
        while stack:
            term = stack.pop()
            if isinstance(term, _Sum):
                stack += reversed(term._terms)
            else:
                entries.append(term)
        return entries

    def __reduce__(self) -> tuple[Any, ...]:
        return _Sum, tuple(self._collection)

    def __repr__(self) -> str:
        return str(Sequence(self))


class _Decorated(_Labelable, _Sequenceable):
    """A module under `~`, `ignore` or `wait`."""

    def __init__(self, operand: Any, action: str, waits: bool) -> None:
        self._operand, self._action, self._waits = operand, action, waits

    def _children(self) -> list[Any]:
        return [self._operand]

    def _target(self) -> Any:
        return self._operand

    def _retargeted(self, replacement: Any) -> _Decorated:
        return _Decorated(_decorated(replacement, "~, ignore or wait")._operand, self._action, self._waits)

    def _around(self, operand: str) -> str:
        text = {"run": operand, "invert": f"~{operand}", "ignore": f"cms.ignore({operand})"}[self._action]
        return f"cms.wait({text})" if self._waits else text

    def _dump(self, indent: str) -> str:
        return self._around(str(self._operand))

    def _mention(self, find: FindLabel) -> str:
        return self._around(self._operand._mention(find))


def _decorated(item: Any, operator: str) -> _Decorated:
    if isinstance(item, _Decorated):
        return item
    if not isinstance(item, _Sequenceable) or isinstance(item, (_Sum, _Container)):
        raise RuntimeError(f"{operator} applies to one module, not to {describe(item)}")
    return _Decorated(item, "run", False)


def ignore(module: Any) -> _Decorated:
    """Runs a filter and discards its verdict."""
    decorated = _decorated(module, "cms.ignore")
    return _Decorated(decorated._operand, "ignore", decorated._waits)


def wait(module: Any) -> _Decorated:
    """Holds back what follows on the Path until this module has run."""
    decorated = _decorated(module, "cms.wait")
    return _Decorated(decorated._operand, decorated._action, True)


class _ModuleSequenceType(_Container):
    def __init__(self, *contents: Any) -> None:
        hasModules = bool(contents) and not getattr(contents[0], "_isTask", False)
        self._fill(contents[:hasModules], contents[hasModules:])

    def _accepted(self, item: Any) -> list[Any]:
        return item._collection if isinstance(item, _Sum) else [_sequenceable(item)]

    # Generated configurations put a filter in front of every Path by assigning to this.
    @property
    def _seq(self) -> _Sum | None:
        return _Sum(*self._items) if self._items else None

    @_seq.setter
    def _seq(self, contents: Any) -> None:
        self._items = self._held([] if contents is None else [contents])

    def __iadd__(self, item: Any) -> Self:
        self._items += self._held([item])
        return self

    __imul__ = __iadd__

    def insert(self, index: int, item: Any) -> None:
        self._items[index:index] = self._held([item])

    def index(self, item: Any) -> int:
        for index, entry in enumerate(self._items):
            if entry is item or entry._target() is item:
                return index
        raise ValueError(f"{item!s} is not directly in {self._describe()}")

    def associate(self, *tasks: Any) -> None:
        self._tasks += self._heldTasks(tasks)

    def _arguments(self, terms: list[str]) -> list[str]:
        while len(terms) > TERMS_IN_BRACKETS:
            starts = range(0, len(terms), TERMS_IN_BRACKETS)
            terms = [f"({'+'.join(terms[start : start + TERMS_IN_BRACKETS])})" for start in starts]
        return ["+".join(terms)] if terms else []

    def __str__(self) -> str:
        return "+".join(map(str, self._expanded(lambda node: isinstance(node, Sequence))[0]))


class Sequence(_ModuleSequenceType, _Sequenceable):
    _group = "sequences"


class Path(_ModuleSequenceType):
    _group = "paths"


class EndPath(_ModuleSequenceType):
    _group = "endpaths"


class Task(_Container):
    _group = "tasks"
    _isTask = _isTaskComponent = True

    def __init__(self, *items: Any) -> None:
        self._fill(items, ())

    def _accepted(self, item: Any) -> list[Any]:
        if not getattr(item, "_isTaskComponent", False):
            what = item._describe() if isinstance(item, _Labelable) else describe(item)
            raise RuntimeError(f"a Task holds producers, filters, ES modules, services and Tasks, not {what}")
        return [item]

    def add(self, *items: Any) -> None:
        self._items += self._held(items)

    def _arguments(self, terms: list[str]) -> list[str]:
        return list(dict.fromkeys(terms))

    def __str__(self) -> str:
        return ", ".join(sorted(self.moduleNames()))


class _Reference(_Labelable):
    """Stands for whatever has this label in the process when the job starts."""

    def __init__(self, name: str) -> None:
        self._name = name

    def _dump(self, indent: str) -> str:
        return f"cms.{self._cmsName}({self._name!r})"


class SequencePlaceholder(_Reference, _Sequenceable):
    pass


class TaskPlaceholder(_Reference):
    _isTask = _isTaskComponent = True


class Schedule(_Dumpable, _CheckedList):
    _group = "schedules"

    def __init__(self, *paths: Any, tasks: Any = None) -> None:
        super().__init__(*paths)
        self._associated = Sequence()
        self.associate(*asItems(tasks or ()))

    def _item(self, value: Any) -> Any:
        if not isinstance(value, (Path, EndPath)):
            raise TypeError(f"a Schedule holds Paths and EndPaths, not {describe(value)}")
        return value

    @property
    def _tasks(self) -> list[Any]:
        return self._associated._tasks

    def associate(self, *tasks: Any) -> None:
        self._associated.associate(*tasks)

    def copy(self) -> Schedule:
        return Schedule(self, tasks=self._tasks)

    def contains(self, something: Any) -> bool:
        return any(node is something for node in reachable([*self, *self._tasks]))

    def moduleNames(self) -> set[str]:
        return {name for container in (*self, self._associated) for name in container.moduleNames()}

    def _source(self, find: FindLabel) -> str:
        paths = ", ".join(path._mention(find) for path in self)
        tasks = ", ".join(task._mention(find) for task in self._tasks)
        return f"cms.Schedule(*[ {paths} ]{f', tasks=[{tasks}]' if tasks else ''})"

    def _dump(self, indent: str) -> str:
        return self._source(lambda node: node._label)


class ModuleNodeVisitor:
    """For `visit`: appends each module to a list."""

    def __init__(self, modules: list[Any]) -> None:
        self._modules = modules

    def enter(self, node: Any) -> None:
        if isLeaf(node) and node._group:
            self._modules.append(node)

    def leave(self, node: Any) -> None:
        pass


def pathEntries(path: _ModuleSequenceType) -> Iterable[_Decorated]:
    """What a path runs, in order. A repeated entry changes nothing, and is left out."""
    entries: dict[tuple[int, str, bool], _Decorated] = {}
    for node in reachable(path._items, lambda node: isinstance(node, Sequence)):
        if not node._isTask and not isinstance(node, Sequence):
            entry = _decorated(node, "")
            entries.setdefault((id(entry._operand), entry._action, entry._waits), entry)
    return entries.values()
