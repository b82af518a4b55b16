"""What a user's class derives from, and the decorator that says the same of a function."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, TypeVar

from ._declarations import Shape

Outputs = Shape | Mapping[str, Shape] | None
Function = TypeVar("Function", bound=Callable[..., Any])

IS_SHARED = "_is_shared_by_threads"


class Module:
    """Its class attributes declare inputs, parameters and histograms. `__init__` sees the parameters as attributes,
    and gets those that it has arguments for."""

    outputs: ClassVar[Outputs] = None
    arrays: ClassVar[str] = "awkward"
    #: Whether several threads may be in its method at once. By default they may, unless it is an analyzer.
    concurrent: ClassVar[bool | None] = None

    def begin_job(self) -> None:
        pass

    def end_job(self) -> None:
        pass

    def __setattr__(self, name: str, value: object) -> None:
        if self.__dict__.get(IS_SHARED):
            raise AttributeError(
                f"{type(self).__name__} cannot set self.{name} during the job, since several threads may be in it at "
                "once. Set it in __init__ or begin_job, or give the class `concurrent = False`"
            )
        super().__setattr__(name, value)


class Producer(Module):
    """Its method `produce` takes inputs by name, and returns what `outputs` declares."""


class Filter(Module):
    """Its method `filter` returns a bool for each event; with `outputs`, a pair of those and the outputs."""


class Analyzer(Module):
    """Its method `analyze` takes inputs by name, one batch at a time."""


def module(
    *, outputs: Outputs = None, arrays: str = "awkward", concurrent: bool | None = None
) -> Callable[[Function], Function]:
    """Declares of a function what a class has as attributes. Its arguments' defaults are its inputs and parameters."""

    def declare(function: Function) -> Function:
        vars(function).update(outputs=outputs, arrays=arrays, concurrent=concurrent)
        return function

    return declare
