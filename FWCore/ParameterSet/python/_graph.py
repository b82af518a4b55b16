"""The graph of sequences, tasks and their members. Nothing here recurses, so it may be of any size and depth."""

from __future__ import annotations

from ._errors import describe
from ._parameter import _Dumpable, isPlainName

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any, Self

    FindLabel = Callable[[Any], str | None]


class _Labelable(_Dumpable):
    """What a process gives a label, and what sequences and tasks are made of."""

    _group = ""  # The process's dictionary that lists it.
    _label: str | None = None
    _isTask = False
    _isTaskComponent = False
    # The containers that it was put into, by id: a label is reassigned without a search of the whole process.
    _holders: dict[int, _Container] | None = None

    def label_(self) -> str:
        if self._label is None:
            raise RuntimeError(f"{self._describe()} has no label: assign it to the process first")
        return self._label

    def label(self) -> str:
        return self.label_()

    def hasLabel_(self) -> bool:
        return self._label is not None

    def setLabel(self, label: str | None) -> None:
        self._label = label

    def isLeaf(self) -> bool:
        return isLeaf(self)

    def isOperation(self) -> bool:
        return self._target() is not self

    def __str__(self) -> str:
        return self._label or repr(self)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in self.__dict__.items() if name != "_holders"}

    def _describe(self) -> str:
        return f"{self._cmsName} '{self._label}'" if self._label else f"a cms.{self._cmsName}"

    def _children(self) -> Iterable[_Labelable]:
        return ()

    def _target(self) -> _Labelable:
        """The node itself, without `~`, `ignore` or `wait`."""
        return self

    def _retargeted(self, replacement: Any) -> Any:
        """The replacement, with this node's `~`, `ignore` or `wait`."""
        return replacement

    def _mention(self, find: FindLabel) -> str:
        """How Python source names it inside a container."""
        if label := find(self):
            return f"process.{label}" if isPlainName(label) else f"getattr(process, {label!r})"
        return self._source(find) if self._isTask and isinstance(self, _Container) else repr(self)


def walk(
    roots: Iterable[Any], descend: Callable[[Any], bool] | None = None, repeat: bool = False
) -> Iterator[tuple[bool, Any]]:
    """Yields (True, node) on entering and (False, node) on leaving, depth first; each node once, unless `repeat`."""
    stack: list[tuple[Any, Iterator[Any]]] = [(None, iter(roots))]
    isOpen: dict[int, bool] = {}
    while stack:
        parent, children = stack[-1]
        node = next(children, None)
        if node is None:
            stack.pop()
            if parent is not None:
                isOpen[id(parent)] = False
                yield False, parent
        elif isOpen.get(id(node)):
            raise RuntimeError(f"{node._describe()} contains itself")
        elif repeat or id(node) not in isOpen:
            isOpen[id(node)] = True
            yield True, node
            stack.append((node, iter(node._children() if descend is None or descend(node) else ())))


def reachable(roots: Iterable[Any], descend: Callable[[Any], bool] | None = None) -> list[Any]:
    """All nodes, in order, each after its members."""
    return [node for entering, node in walk(roots, descend) if not entering]


class _Container(_Labelable):
    """A sequence, path or task: `_items` in order, and the `_tasks` associated with them."""

    _items: list[Any]
    _tasks: list[Any]

    def _accepted(self, item: Any) -> list[Any]:
        """The entries that `item` stands for here; raises if it does not belong."""
        raise NotImplementedError

    def _held(self, items: Iterable[Any]) -> list[Any]:
        entries = [entry for item in items for entry in self._accepted(item)]
        self._hold(entries)
        return entries

    def _heldTasks(self, tasks: Iterable[Any]) -> list[Any]:
        entries = list(tasks)
        for task in entries:
            if not getattr(task, "_isTask", False):
                raise TypeError(
                    f"only Tasks can be associated with {self._describe()}, not {describe(task)}; "
                    "modules and sequences are joined with +, not with commas"
                )
        self._hold(entries)
        return entries

    def _hold(self, entries: list[Any]) -> None:
        for entry in entries:
            entry._target().__dict__.setdefault("_holders", {})[id(self)] = self

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _items=list(state["_items"]), _tasks=list(state["_tasks"]))
        self._hold(self._children())

    def _children(self) -> list[Any]:
        return self._items + self._tasks

    def _fill(self, items: Iterable[Any], tasks: Iterable[Any]) -> None:
        before = self._children() if "_items" in self.__dict__ else []
        self._items, self._tasks = self._held(items), self._heldTasks(tasks)
        if before:
            kept = {id(entry._target()) for entry in self._children()}
            for entry in before:
                if id(entry._target()) not in kept:
                    entry._target()._holders.pop(id(self), None)

    def _replaceWith(self, other: Self) -> None:
        self._fill(other._items, other._tasks)

    def _substitute(self, old: _Labelable, new: Any) -> None:
        """Replaces `old` among the direct members, or with None removes it."""
        for entries, hold in ((self._items, self._held), (self._tasks, self._heldTasks)):
            for index in reversed([index for index, entry in enumerate(entries) if entry._target() is old]):
                entries[index : index + 1] = [] if new is None else hold([entries[index]._retargeted(new)])

    def _rewrite(self, changes: dict[int, Any], limit: int | None = None) -> bool:
        """Replaces or removes nodes, given by id, at any depth. Returns whether one was found.

        Nested containers may be shared with others, so they stay as they are: one that would change is expanded here.
        """
        affected: set[int] = set()
        for node in reachable(self._children()):
            if isinstance(node, _Container) and any(
                id(child) in affected or id(child) in changes or id(child._target()) in changes
                for child in node._children()
            ):
                affected.add(id(node))

        found = 0
        items: list[Any] = []
        tasks: list[Any] = []
        stack = [(entry, items) for entry in reversed(self._items)]
        stack[:0] = [(task, tasks) for task in reversed(self._tasks)]
        while stack:
            entry, output = stack.pop()
            if found == limit:
                output.append(entry)
            elif id(entry) in changes or id(entry._target()) in changes:
                found += 1
                new = changes.get(id(entry), changes.get(id(entry._target())))
                if new is not None:
                    output.append(new if id(entry) in changes else entry._retargeted(new))
            elif id(entry) not in affected:
                output.append(entry)
            elif output is tasks:
                copy = entry.copy()
                found += copy._rewrite(changes)
                tasks.append(copy)
            else:
                stack += [(task, tasks) for task in reversed(entry._tasks)]
                stack += [(item, items) for item in reversed(entry._items)]
        if found:
            self._fill(items, tasks)
        return found > 0

    def replace(self, original: Any, replacement: Any) -> bool:
        return self._rewrite({id(original): replacement})

    def remove(self, something: Any) -> bool:
        return self._rewrite({id(something): None}, limit=None if self._isTask else 1)

    def copy(self) -> Self:
        duplicate = type(self).__new__(type(self))
        duplicate._replaceWith(self)
        return duplicate

    def copyAndExclude(self, excluded: Iterable[Any]) -> Self:
        duplicate = self.copy()
        duplicate._rewrite(dict.fromkeys(map(id, excluded)))
        return duplicate

    def expandAndClone(self) -> Self:
        """A copy with the members of nested containers in their place."""
        duplicate = self.copy()
        items, tasks = [], list(self._tasks)
        for entering, node in walk(self._items, self._isSameKind, repeat=True):
            if entering and self._isSameKind(node):
                tasks += node._tasks
            elif entering and (self._isTask or not node._isTask):
                items.append(node)
        duplicate._fill(items, tasks)
        return duplicate

    def _isSameKind(self, node: Any) -> bool:
        return isinstance(node, _Container) and node._isTask == self._isTask

    def contains(self, something: Any) -> bool:
        return any(node is something for _, node in walk(self._children()))

    def moduleNames(self) -> set[str]:
        return {node.label_() for node in reachable(self._children()) if isLeaf(node) and node._group}

    def visit(self, visitor: Any) -> None:
        """Calls `visitor.enter(node)` and `visitor.leave(node)` for everything inside."""
        for entering, node in walk(self._children(), repeat=True):
            (visitor.enter if entering else visitor.leave)(node)

    def _expanded(self, isExpanded: Callable[[Any], bool]) -> tuple[list[Any], list[Any]]:
        """The entries and the tasks, with those of some nested containers in their place."""
        items: list[Any] = []
        tasks: list[Any] = []
        for entering, node in walk(self._children(), isExpanded, repeat=True):
            if entering and not isExpanded(node):
                (tasks if node._isTask and not self._isTask else items).append(node)
        return items, tasks

    def _source(self, find: FindLabel) -> str:
        """Python that builds it. Nested containers that have no label are expanded."""
        items, tasks = self._expanded(lambda node: self._isSameKind(node) and not find(node))
        arguments = self._arguments([item._mention(find) for item in items])
        return f"cms.{self._cmsName}({', '.join(arguments + [task._mention(find) for task in tasks])})"

    def _arguments(self, terms: list[str]) -> list[str]:
        raise NotImplementedError

    def _dump(self, indent: str) -> str:
        return self._source(lambda node: node._label)


def isLeaf(node: _Labelable) -> bool:
    return not isinstance(node, _Container) and node._target() is node
