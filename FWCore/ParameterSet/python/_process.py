"""The process: a namespace with settings and modifiers, which can be pruned and dumped."""

from __future__ import annotations

from ._defaults import SETTINGS, sharedLogger
from ._errors import describe
from ._modifiers import Modifier, checkedModifiers
from ._namespace import _Namespace
from ._psets import PSet
from ._selection import unusedLabels

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._parameter import PrintOptions


class Process(_Namespace):
    _firstProcess = True

    def __init__(self, name: str, *modifiers: Modifier) -> None:
        super().__init__(name)
        self._modifiers = [member for modifier in checkedModifiers(modifiers) for member in modifier._withMembers()]
        # Files that are imported already have seen the first choice, and would not follow another.
        if not Process._firstProcess and not all(modifier._chosen for modifier in self._modifiers):
            raise RuntimeError(f"process '{name}' cannot use a Modifier that the first Process did not use")
        Process._firstProcess = False
        for modifier in self._modifiers:
            modifier._chosen = True
        for label in SETTINGS:
            setattr(self, label, {})
        self.add_(sharedLogger.forNewProcess())

    def __setattr__(self, label: str, value: Any) -> None:
        if label in SETTINGS and value is not self._components.get(label, self):
            if not isinstance(value, (dict, PSet)):
                raise TypeError(f"process.{label} takes a PSet or a dict, not {describe(value)}")
            given, value = value, SETTINGS[label]()
            value.update_(given)
        super().__setattr__(label, value)

    def isUsingModifier(self, modifier: Modifier) -> bool:
        return modifier in self._modifiers

    def prune(self, verbose: bool = False, keepUnresolvedSequencePlaceholders: bool = False) -> None:
        """Removes what the job would not use."""
        _Namespace.resolve(self, keepUnresolvedSequencePlaceholders)
        unused = unusedLabels(self)
        for label in unused:
            if verbose:
                print(f"# pruned: {self._components[label]._cmsName} {label}")
            self._forget(label)

    def dumpPython(self, options: PrintOptions | None = None) -> str:
        from ._dump import dumpProcess  # no job needs it

        return dumpProcess(self)
