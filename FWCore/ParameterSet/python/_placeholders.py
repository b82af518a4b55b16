"""`cms.untracked`, and the parameters that have a type but no value yet: `cms.required`, `optional` and `obsolete`."""

from __future__ import annotations

from . import _identifiers, _lists, _psets, _scalars
from ._errors import describe, missingAttribute
from ._parameter import _ParameterTypeBase
from ._psets import PSet, PSetTemplate, VPSet

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Self

_TYPES: dict[str, Any] = {
    name: value
    for module in (_scalars, _identifiers, _lists, _psets)
    for name, value in vars(module).items()
    if isinstance(value, type) and issubclass(value, _ParameterTypeBase) and not name.startswith("_")
}


class _Untracked:
    def __call__(self, parameter: Any) -> Any:
        if not isinstance(parameter, _ParameterTypeBase):
            raise TypeError(f"cms.untracked takes a value with a cms type, not {describe(parameter)}")
        parameter._tracked = False
        return parameter

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name not in _TYPES:
            raise missingAttribute("cms.untracked", name, _TYPES)
        return lambda *arguments, **named: self(_TYPES[name](*arguments, **named))


class _Placeholder(_ParameterTypeBase):
    """Assigning to it puts a real parameter in its place. Only `setValue`, which cannot do that, fills it instead."""

    _filled: Any = None

    def __init__(self, need: str, tracked: bool, types: tuple[Any, ...], template: PSetTemplate | None = None) -> None:
        self._need, self._tracked, self._types, self._template = need, tracked, types, template
        self._cmsName = types[0]._cmsName if len(types) == 1 else "allowed"

    def value(self) -> Any:
        return None if self._filled is None else self._filled.value()

    def __call__(self, *arguments: Any) -> _ParameterTypeBase:
        return self._assigned(arguments[0] if len(arguments) == 1 else arguments)

    def __bool__(self) -> bool:
        return bool(self._filled)

    def __eq__(self, other: object) -> bool:
        return self is other or bool(self._filled == other)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if self._filled is None:
            raise AttributeError(f"{self._constructor()} has no value yet, and so no '{name}'; assign one first")
        return getattr(self._filled, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_"):
            self.__dict__[name] = value
        elif self._filled is None:
            raise AttributeError(f"{self._constructor()} has no value yet; assign dict({name}=...) to it first")
        else:
            setattr(self._filled, name, value)

    def _isChoice(self) -> bool:
        return len(self._types) > 1

    def _resolved(self) -> _ParameterTypeBase | None:
        return self._filled  # type: ignore[no-any-return]

    def _assign(self, value: Any) -> None:
        self._filled = self._assigned(value)._resolved()

    def _assigned(self, value: Any) -> _ParameterTypeBase:
        empty = _Placeholder(self._need, self._tracked, self._types, self._template)
        if value is None or isinstance(value, _Placeholder):
            return empty if value is None else value
        parameter: _ParameterTypeBase
        if isinstance(value, _ParameterTypeBase):
            if not isinstance(value, self._types):
                raise TypeError(f"it is a {self._constructor()} and cannot become a {value._constructor()}")
            parameter = value
        else:
            parameter = self._made(value)
            parameter._tracked = self._tracked
        parameter._origin = (empty,)
        return parameter

    def _made(self, value: Any) -> _ParameterTypeBase:
        if not self._isChoice():
            return self._madeAs(self._types[0], value)
        # The type that fits the value's shape comes first: a string is a `string` before it is a `vstring` of one.
        isList = isinstance(value, (list, tuple))
        for kind in sorted(self._types, key=lambda kind: issubclass(kind, list) != isList):
            try:
                return self._madeAs(kind, value)
            except (TypeError, ValueError):
                continue
        raise ValueError(f"{describe(value)} fits none of the types of {self._constructor()}")

    def _madeAs(self, kind: Any, value: Any) -> _ParameterTypeBase:
        if kind is PSet:
            return (self._template or PSetTemplate())(value)
        made: _ParameterTypeBase = VPSet(value, template=self._template) if kind is VPSet else kind(value)
        return made

    def _copy(self) -> Self:
        duplicate = super()._copy()
        if self._filled is not None:
            duplicate._filled = self._filled._copy()
        return duplicate

    def _prefix(self) -> str:
        return f"cms.{self._need}." if self._tracked else f"cms.{self._need}.untracked."

    def _constructor(self) -> str:
        if self._isChoice():
            return f"{self._prefix()}allowed({', '.join('cms.' + kind._cmsName for kind in self._types)})"
        return self._prefix() + self._cmsName

    def _dump(self, indent: str) -> str:
        if self._filled is not None:
            return str(self._filled._dump(indent))
        if self._template is None:
            return self._constructor()
        if self._types[0] is VPSet:
            return f"{self._prefix()}VPSetTemplate({self._template._dump(indent)})"
        return self._template._pset._dumpWith(f"{self._prefix()}PSetTemplate", [], indent)


class _Placeholders:
    def __init__(self, need: str, tracked: bool = True) -> None:
        self._need, self._tracked = need, tracked

    @property
    def untracked(self) -> _Placeholders:
        return _Placeholders(self._need, tracked=False)

    def __getattr__(self, name: str) -> Any:
        if name not in _TYPES:
            raise missingAttribute("a placeholder", name, _TYPES)
        return _Placeholder(self._need, self._tracked, (_TYPES[name],))

    def allowed(self, *types: Any, default: Any = None) -> _ParameterTypeBase:
        if not types or any(kind not in _TYPES.values() for kind in types):
            raise TypeError("allowed() takes cms types, as in allowed(cms.int32, cms.string)")
        return _Placeholder(self._need, self._tracked, types)._assigned(default)

    def PSetTemplate(self, /, *psets: Any, **parameters: Any) -> _Placeholder:
        return _Placeholder(self._need, self._tracked, (PSet,), _psets.PSetTemplate(*psets, **parameters))

    def VPSetTemplate(self, template: _psets.PSetTemplate | None = None) -> _Placeholder:
        return _Placeholder(self._need, self._tracked, (VPSet,), template)


untracked = _Untracked()
required = _Placeholders("required")
optional = _Placeholders("optional")
obsolete = _Placeholders("obsolete")
