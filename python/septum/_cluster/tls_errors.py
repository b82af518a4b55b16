"""Keeps the loss of one TLS connection from breaking all others. Dask workers preload this file by its path.

With OpenSSL 3, Python 3.12 leaves a system error such as a broken pipe in the thread's error queue, and then reports it
for every healthy connection that has nothing to read. One lost worker would take the whole cluster with it.

That was measured with Python 3.12.15 and OpenSSL 3.6. Dask makes its sockets itself, so their class is patched: but
only in `septum submit` and its workers, which use TLS for nothing else, and never in a job or a user's script.
"""

import contextlib
import functools
import ssl
from collections.abc import Callable
from typing import Any


def _clearing_errors(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def call(*arguments: Any, **named: Any) -> Any:
        try:
            return method(*arguments, **named)
        except OSError as error:
            if not isinstance(error, ssl.SSLError):
                with contextlib.suppress(ssl.SSLError):  # this failure empties the queue
                    ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).set_ciphers("no such cipher")
            raise

    return call


@functools.cache
def isolate() -> None:
    for name in ("do_handshake", "read", "send"):
        setattr(ssl.SSLSocket, name, _clearing_errors(getattr(ssl.SSLSocket, name)))


def dask_setup(server: object) -> None:
    isolate()
