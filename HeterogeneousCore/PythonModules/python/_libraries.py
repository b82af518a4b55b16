"""Makes a module's queue the current stream of the array libraries that are in use. It imports none of its own."""

import importlib
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import Any

from ._arrays import native


class _Stream:
    def __init__(self, handle: int) -> None:
        self._handle = handle

    def __cuda_stream__(self) -> tuple[int, int]:
        return 0, self._handle


def _in_cupy(cupy: Any, device: int, stream: int) -> Any:
    if hasattr(cupy.cuda.Stream, "from_external"):
        return cupy.cuda.Stream.from_external(_Stream(stream))
    return cupy.cuda.ExternalStream(stream, device)


def _in_torch(torch: Any, device: int, stream: int) -> Any:
    if not torch.cuda.is_available():
        return nullcontext()
    return torch.cuda.stream(torch.cuda.ExternalStream(stream, device))


_SCOPES: dict[str, Callable[[Any, int, int], AbstractContextManager[Any]]] = {"cupy": _in_cupy, "torch": _in_torch}


def _in_use() -> list[str]:
    return [name for name in _SCOPES if sys.modules.get(name) is not None]


@contextmanager
def current_stream(device: int, stream: int) -> Iterator[None]:
    names = _in_use()
    with ExitStack() as scopes:
        for name in names:
            # This waits if another thread is still importing it.
            scopes.enter_context(_SCOPES[name](importlib.import_module(name), device, stream))
        try:
            yield
        finally:
            # One that the call has imported has used its default stream, which later calls would not follow.
            if _in_use() != names:
                native().wait_for_device()
