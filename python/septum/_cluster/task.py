"""What a Dask worker runs. It is sent whole and uses only the standard library, so the worker needs no Septum."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from typing import Any

LOG = "cmsRun.log"
_PATIENT_SECONDS = 30
_SHOWN_BYTES = 8000
_SECONDS_BETWEEN_LOOKS = 1


def sendable(order: dict[str, Any]) -> Callable[[], None]:
    """Dask sends a function by name if it can. A lambda has none, so it travels whole with all that it calls."""
    return lambda: _run_shard(order)


def _run_shard(order: dict[str, Any]) -> None:
    """Raises cmsRun's exit status, unless that is 0, with the end of what it printed. A worker sends an exception by
    itself, whereas a result would have to be fetched from it, which a firewall may not allow.

    Each attempt has a folder of its own, which takes the shard's name in one step once all is written. Only one can,
    so a shard never counts twice, even if a worker that was given up for lost finishes it too.
    """
    done = order["done"]
    if os.path.isdir(done):
        return
    if not appears(order["attempts"]):
        raise FileNotFoundError(
            f"{os.uname().nodename} cannot see {order['attempts']}, on a file system that it must share"
        )
    folder = tempfile.mkdtemp(prefix=f"{os.path.basename(done)}.", dir=order["attempts"])
    task = {**order["task"], "folder": folder, "parent": os.getpid()}
    # Dask sets this for its own workers. It would make the job's allocations slow.
    inherited = {name: value for name, value in os.environ.items() if name != "MALLOC_TRIM_THRESHOLD_"}
    with open(os.path.join(folder, LOG), "w+b") as log:
        with subprocess.Popen(
            order["command"],
            cwd=order["directory"],
            env={**inherited, **order["variables"], order["task_variable"]: json.dumps(task)},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        ) as process:
            status = _wait(process, folder)
        if status != 0:
            log.seek(max(0, log.seek(0, os.SEEK_END) - _SHOWN_BYTES))
            ending = log.read().decode(errors="replace")
            os.replace(log.name, kept := f"{done}.failed.log")
            shutil.rmtree(folder, ignore_errors=True)
            ending += f"(on {os.uname().nodename}; the whole log is {kept})\n"
            raise subprocess.CalledProcessError(status, "cmsRun", ending)
    try:
        os.rename(folder, done)
    except OSError:
        if not os.path.isdir(done):
            raise
        shutil.rmtree(folder, ignore_errors=True)


def appears(path: str) -> bool:
    """A network file system may take a while to show what another host has written."""
    deadline = time.monotonic() + _PATIENT_SECONDS
    while not os.path.exists(path):
        if time.monotonic() > deadline:
            return False
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    return True


def _wait(process: subprocess.Popen[bytes], folder: str) -> int:
    """Dask cannot stop a running task, so the submitter ends its shards by removing their folders."""
    while True:
        try:
            return process.wait(_SECONDS_BETWEEN_LOOKS)
        except subprocess.TimeoutExpired:
            if not os.path.exists(folder):
                process.kill()
