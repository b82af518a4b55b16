"""Gives each of the shards that run on a host at one time a GPU of its own, as far as they go round."""

import fcntl
import itertools
import os
from pathlib import Path

from septum import backends


def take_own_gpu(locks: Path) -> None:
    """Hides the others from this process. Call it before any GPU runtime starts."""
    try:
        choice = backends.choose(["*"])
    except backends.UnavailableAccelerator:  # the job will say so
        return
    if len(choice.devices) > 1:
        os.environ.update(backends.only_gpu(choice.name, _take_slot(locks) % len(choice.devices), os.environ))


def _take_slot(locks: Path) -> int:
    """The lowest number that no living shard on this host holds. The lock goes with the process, however it ends."""
    locks.mkdir(exist_ok=True)
    for slot in itertools.count():
        descriptor = os.open(locks / f"{os.uname().nodename}-{slot}", os.O_CREAT | os.O_WRONLY, 0o600)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return slot
        except BlockingIOError:
            os.close(descriptor)
        except OSError:  # the file system has no locks
            break
    return os.getppid()
