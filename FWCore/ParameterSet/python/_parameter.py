"""What all parameter types have in common."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any, Self

    Encoded = tuple[str, bool, Any]
    EncodedPSet = dict[str, Encoded]

INDENT = "    "


class PrintOptions:
    """The indentation at which `dumpPython` continues its lines."""

    def __init__(self, indent: int = 0, deltaIndent: int = len(INDENT)) -> None:
        self._depth, self._step = indent, deltaIndent

    def indentation(self) -> str:
        return " " * self._depth

    def indent(self) -> None:
        self._depth += self._step

    def unindent(self) -> None:
        self._depth -= self._step


class _Dumpable:
    """Anything that is written `cms.<name>(...)`.

    A parameter may be called `value`, `copy` or `dumpPython` and so hide that method of its owner. The package
    therefore calls only methods whose names start with an underscore.
    """

    _cmsName = ""

    def __init_subclass__(cls) -> None:
        # A user's subclass keeps the name of the type that it extends.
        if cls.__module__.startswith(f"{__package__}.") and not cls.__name__.startswith("_"):
            cls._cmsName = cls.__name__

    def _dump(self, indent: str) -> str:
        raise NotImplementedError

    def dumpPython(self, options: PrintOptions | None = None) -> str:
        return self._dump(options.indentation() if options else "")

    def __repr__(self) -> str:
        return self._dump("")


class _ParameterTypeBase(_Dumpable):
    _tracked = True
    # The placeholder that this parameter filled, kept in a tuple so that it is not taken for a member.
    _origin: tuple[_ParameterTypeBase, ...] = ()

    def isTracked(self) -> bool:
        return self._tracked

    def setIsTracked(self, tracked: bool) -> None:
        self._tracked = tracked

    def configTypeName(self) -> str:
        return self._cmsName if self._tracked else f"untracked {self._cmsName}"

    def pythonTypeName(self) -> str:
        return self._constructor()

    def setValue(self, value: Any) -> None:
        self._assign(value)

    def _constructor(self) -> str:
        return f"cms.{self._cmsName}" if self._tracked else f"cms.untracked.{self._cmsName}"

    def _assign(self, value: Any) -> None:
        """Takes a plain value, keeping the type."""
        raise NotImplementedError

    def _assigned(self, value: Any) -> _ParameterTypeBase:
        """Returns the parameter that stands here after `owner.name = value`."""
        if self._origin and (value is None or isinstance(value, _ParameterTypeBase) or self._origin[0]._isChoice()):
            return self._origin[0]._assigned(value)
        if not isinstance(value, _ParameterTypeBase):
            self._assign(value)
            return self
        if value._cmsName != self._cmsName:
            raise TypeError(f"it is a {self._constructor()} and cannot become a {value._constructor()}")
        return value

    def _isChoice(self) -> bool:
        """Whether this is a placeholder that allows several types."""
        return False

    def _resolved(self) -> _ParameterTypeBase | None:
        """The parameter that the job sees: none for a placeholder without a value."""
        return self

    def _copy(self) -> Self:
        """A copy that shares nothing that can change."""
        duplicate = object.__new__(type(self))
        duplicate.__dict__.update(self.__dict__)
        return duplicate

    def _encodeValue(self, psets: Mapping[str, Any], depth: int) -> Any:
        """The value as the C++ side takes it. `psets` are the top-level sets, to which `refToPSet_` may refer."""
        raise NotImplementedError


def dumpCall(head: str, arguments: list[str], indent: str) -> str:
    """Writes `head`, which opens a bracket, then one argument a line."""
    inner = indent + INDENT
    return f"{head}\n{inner}" + f",\n{inner}".join(arguments) + f"\n{indent})"


def isPlainName(name: str) -> bool:
    """Whether Python source can spell the name as it is."""
    import keyword

    return name.isascii() and name.isidentifier() and not keyword.iskeyword(name) and name != "__debug__"
