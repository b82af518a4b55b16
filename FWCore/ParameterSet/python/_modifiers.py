"""Changes to a configuration that apply only if the Process is given their Modifier."""

from __future__ import annotations

from ._errors import describe
from ._psets import applyChanges

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, Self


class _Condition:
    def _isChosen(self) -> bool:
        raise NotImplementedError

    def toModify(self, obj: Any, func: Any = None, /, **changes: Any) -> Self:
        if callable(changes.get("func")):
            func = changes.pop("func")
        if func is not None and changes:
            raise TypeError("toModify takes either a function or named changes, not both")
        if self._isChosen():
            if callable(func):
                func(obj)
            else:
                applyChanges(obj, func or changes)
        return self

    def toReplaceWith(self, toObj: Any, fromObj: Any) -> Self:
        if not hasattr(type(toObj), "_replaceWith") or getattr(fromObj, "_cmsName", None) != toObj._cmsName:
            raise TypeError(
                "toReplaceWith takes two modules, PSets, sequences or tasks of one kind, "
                f"not {describe(toObj)} and {describe(fromObj)}"
            )
        if self._isChosen():
            toObj._replaceWith(fromObj)
        return self

    def makeProcessModifier(self, func: Callable[[Any], object]) -> ProcessModifier:
        return ProcessModifier(self, func)

    def __and__(self, other: _Condition) -> _Condition:
        return _Combination(all, self, other)

    def __or__(self, other: _Condition) -> _Condition:
        return _Combination(any, self, other)

    def __invert__(self) -> _Condition:
        return _Combination(_none, self)


def _none(values: Iterable[bool]) -> bool:
    return not any(values)


class _Combination(_Condition):
    def __init__(self, combine: Callable[[Iterable[bool]], bool], *conditions: _Condition) -> None:
        self._combine, self._conditions = combine, conditions

    def _isChosen(self) -> bool:
        return self._combine(condition._isChosen() for condition in self._conditions)


class Modifier(_Condition):
    _chosen = False

    def _isChosen(self) -> bool:
        return self._chosen

    def _withMembers(self) -> list[Modifier]:
        return [self]


class ModifierChain(Modifier):
    """Choosing it chooses all its members."""

    def __init__(self, *modifiers: Modifier) -> None:
        self._chain = checkedModifiers(modifiers)

    def _withMembers(self) -> list[Modifier]:
        return [self, *(member for modifier in self._chain for member in modifier._withMembers())]

    def copyAndExclude(self, excluded: Iterable[Modifier]) -> ModifierChain:
        excluded = list(excluded)
        kept = [modifier for modifier in self._chain if modifier not in excluded]
        return ModifierChain(
            *(
                modifier.copyAndExclude(excluded)
                if isinstance(modifier, ModifierChain) and any(member in excluded for member in modifier._withMembers())
                else modifier
                for modifier in kept
            )
        )


def checkedModifiers(modifiers: tuple[Modifier, ...]) -> tuple[Modifier, ...]:
    for modifier in modifiers:
        if not isinstance(modifier, Modifier):
            raise TypeError(f"expected a cms.Modifier or a cms.ModifierChain, not {describe(modifier)}")
    return modifiers


class ProcessModifier:
    """A function that `process.load` calls with the process, once, if the condition holds."""

    def __init__(self, condition: _Condition, func: Callable[[Any], object]) -> None:
        self._condition, self._func = condition, func
        self._applied: list[Any] = []

    def apply(self, process: Any) -> None:
        if self._condition._isChosen() and process not in self._applied:
            self._applied.append(process)
            self._func(process)
