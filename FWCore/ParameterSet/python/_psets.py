"""Sets of named parameters."""

from __future__ import annotations

from septum.errors import did_you_mean

from ._errors import describe, missingAttribute
from ._lists import _ValidatingParameterListBase
from ._parameter import INDENT, _Dumpable, _ParameterTypeBase, dumpCall, isPlainName

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any, Self

    from ._parameter import EncodedPSet

ANY_LABEL = "allowAnyLabel_"
MAX_DEPTH = 64


class _Parameterizable(_Dumpable):
    """Its parameters are those of its attributes that have a parameter type."""

    def __init__(self, /, *psets: Any, **parameters: Any) -> None:
        for members in (*map(_copiedMembers, psets), parameters):
            for name in sorted(members, key=ANY_LABEL.__ne__) if ANY_LABEL in members else members:
                if name in self.__dict__ and name != ANY_LABEL:
                    raise ValueError(f"{self._describe()} is given the parameter '{name}' twice")
                self._add(name, members[name])

    def _describe(self) -> str:
        return "the PSet"

    def _members(self) -> dict[str, _ParameterTypeBase]:
        """The parameters, with the placeholder for any label."""
        return {name: value for name, value in self.__dict__.items() if isinstance(value, _ParameterTypeBase)}

    def _parameters(self) -> dict[str, _ParameterTypeBase]:
        members = self._members()
        members.pop(ANY_LABEL, None)
        return members

    def _add(self, name: str, value: Any) -> None:
        if not isinstance(value, _ParameterTypeBase):
            if ANY_LABEL not in self.__dict__:
                raise TypeError(
                    f"{self._describe()} has no parameter '{name}', and a new one needs a cms type, not "
                    f"{describe(value)}{did_you_mean(name, self._parameters())}"
                )
            value = self._assignedTo(name, self.__dict__[ANY_LABEL], value)
        self.__dict__[name] = value

    def _assignedTo(self, name: str, current: _ParameterTypeBase, value: Any) -> _ParameterTypeBase:
        try:
            return current._assigned(value)
        except (TypeError, ValueError) as error:
            error.args = (f"parameter '{name}' of {self._describe()}: {error}",)
            raise

    def __setattr__(self, name: str, value: Any) -> None:
        current = self.__dict__.get(name)
        if isinstance(current, _ParameterTypeBase):
            self.__dict__[name] = self._assignedTo(name, current, value)
        elif name.startswith("_"):
            object.__setattr__(self, name, value)
        else:
            self._add(name, value)

    def __getattr__(self, name: str) -> Any:
        raise missingAttribute(self._describe(), name, self.__dict__)

    def __delattr__(self, name: str) -> None:
        if self.__dict__.pop(name, None) is None:
            raise missingAttribute(self._describe(), name, self.__dict__)

    def parameterNames_(self) -> list[str]:
        return list(self._parameters())

    def parameters_(self) -> dict[str, Any]:
        """Copies of the parameters."""
        return {name: value._copy() for name, value in self._parameters().items()}

    def getParameter(self, names: str | Iterable[str]) -> Any:
        """Takes a name, or the names that lead into nested sets. Returns None if there is no such parameter."""
        found: Any = self
        for name in [names] if isinstance(names, str) else names:
            found = found._parameters().get(name) if isinstance(found, _Parameterizable) else None
        return found

    def hasParameter(self, names: str | Iterable[str]) -> bool:
        return _Parameterizable.getParameter(self, names) is not None

    def update_(self, changes: Any) -> None:
        """Applies a dict or a PSet in place, as `clone` applies its arguments."""
        applyChanges(self, _copiedMembers(changes))

    def clone(self, /, *psets: Any, **changes: Any) -> Self:
        duplicate = self._copy()
        for members in (*map(_copiedMembers, psets), changes):
            applyChanges(duplicate, members)
        return duplicate

    def copy(self) -> Self:
        return self._copy()

    def _copy(self) -> Self:
        duplicate = object.__new__(type(self))
        duplicate.__dict__.update(
            (name, value._copy() if isinstance(value, _ParameterTypeBase) else value)
            for name, value in self.__dict__.items()
        )
        return duplicate

    def _replaceWith(self, other: Self) -> None:
        members = _copiedMembers(other)
        for name in self._members():
            del self.__dict__[name]
        self.__dict__.update(members)

    def _dumpWith(self, constructor: str, leading: list[str], indent: str) -> str:
        inner = indent + INDENT
        plain, quoted = [], []
        for name, value in sorted(self._members().items()):
            if isPlainName(name):
                plain.append(f"{name} = {value._dump(inner)}")
            else:
                quoted.append(f"**{{{name!r}: {value._dump(inner)}}}")
        head = f"{constructor}({', '.join(leading)}"
        if not plain and not quoted:
            return head + ")"
        return dumpCall(head + "," if leading else head, plain + quoted, indent)

    def _encodeValue(self, psets: Mapping[str, Any], depth: int) -> EncodedPSet:
        if depth > MAX_DEPTH:
            raise RecursionError(f"PSets are nested more than {MAX_DEPTH} deep, or one contains itself")
        encoded: EncodedPSet = {}
        for name, member in self._parameters().items():
            parameter = member._resolved()
            try:
                if parameter is not None:
                    encoded[name] = (parameter._cmsName, parameter._tracked, parameter._encodeValue(psets, depth + 1))
            except ValueError as error:
                raise ValueError(f"parameter '{name}': {error}") from None
        if "refToPSet_" in encoded:
            target = str(encoded.pop("refToPSet_")[2])
            if not isinstance(psets.get(target), PSet):
                raise ValueError(
                    f"refToPSet_ names '{target}', which is no top-level PSet{did_you_mean(target, psets)}"
                )
            return {**psets[target]._encodeValue(psets, depth + 1), **encoded}
        return encoded


def _copiedMembers(source: Any) -> dict[str, Any]:
    if isinstance(source, _Parameterizable):
        return {name: value._copy() for name, value in source._members().items()}
    if isinstance(source, dict):
        return source
    raise ValueError(f"an argument without a name must be a PSet or a dict, not {describe(source)}")


def applyChanges(target: Any, changes: Mapping[Any, Any]) -> None:
    """None deletes, a dict edits what is there, a typed value replaces it, and a plain one keeps its type."""
    if isinstance(target, list):
        _changeEntries(target, changes)
        return
    for name, change in changes.items():
        current = vars(target).get(name)
        if change is None:
            delattr(target, name)
        elif isinstance(change, dict) and isinstance(current, (_Parameterizable, list)):
            applyChanges(current, change)
        elif isinstance(change, _ParameterTypeBase) and isinstance(target, _Parameterizable):
            target._add(name, change)
        else:
            setattr(target, name, change)


def _changeEntries(entries: list[Any], changes: Mapping[Any, Any]) -> None:
    for index, change in changes.items():
        if not isinstance(index, int):
            raise TypeError(f"a list is edited with {{index: change}}, and {describe(index)} is no index")
        if not -len(entries) <= index < len(entries):
            raise IndexError(f"there is no entry {index} in a list of {len(entries)}")
        if isinstance(change, dict):
            applyChanges(entries[index], change)
        elif change is not None:
            entries[index] = change
    # Deletions come last, so that every index refers to the list as it was.
    for index in sorted({index % len(entries) for index, change in changes.items() if change is None}, reverse=True):
        del entries[index]


class PSet(_Parameterizable, _ParameterTypeBase):
    _group = "psets"

    def value(self) -> Self:
        return self

    def _assign(self, value: Any) -> None:
        if not isinstance(value, (dict, PSet)):
            raise ValueError(f"{describe(value)} is not a valid PSet: it takes a dict or a PSet")
        applyChanges(self, _copiedMembers(value))

    def _dump(self, indent: str) -> str:
        return self._dumpWith(self._constructor(), [], indent)


class PSetTemplate(_Dumpable):
    """Makes PSets that start from the same parameters."""

    def __init__(self, /, *psets: Any, **parameters: Any) -> None:
        self._pset = PSet(*psets, **parameters)

    def __call__(self, changes: Any) -> PSet:
        pset = self._pset._copy()
        pset._assign(changes)
        return pset

    def _dump(self, indent: str) -> str:
        return self._pset._dumpWith("cms.PSetTemplate", [], indent)


class VPSet(_ValidatingParameterListBase):
    _group = "vpsets"
    _template: PSetTemplate | None = None

    def __init__(self, *psets: Any, template: PSetTemplate | None = None) -> None:
        self._template = template
        super().__init__(*psets)

    def _item(self, value: Any) -> PSet:
        if isinstance(value, dict):
            return self._template(value) if self._template else PSet(value)
        if not isinstance(value, PSet):
            raise TypeError(f"a VPSet holds PSets, not {describe(value)}")
        return value

    def _arguments(self, indent: str) -> list[str]:
        template = [f"template = {self._template._dump(indent)}"] if self._template else []
        return [pset._dump(indent) for pset in self] + template

    def _encodeValue(self, psets: Mapping[str, Any], depth: int) -> list[EncodedPSet]:
        return [pset._encodeValue(psets, depth) for pset in self]
