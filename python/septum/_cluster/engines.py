"""The Dask cluster that a job runs on. Whoever can talk to one can run code on it, so ours need a temporary key."""

import argparse
import contextlib
import logging
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import dask
from distributed import Client, LocalCluster

from septum._cluster import batch, tls_errors
from septum._cluster.settings import DASK_SETTINGS, LOOPBACK, NO_WEB
from septum.errors import SeptumError

_CONNECT_SECONDS = 15


class Engine(NamedTuple):
    client: Any
    keep_workers: Callable[[], object] = lambda: None
    advice: str = ""  # for when there is no worker


def connect(address: str) -> Any:
    tls_errors.isolate()
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise SeptumError(f"cannot reach a Dask scheduler at '{address}': {error}") from None


@contextlib.contextmanager
def start(options: argparse.Namespace, most_workers: int, threads: int, folder: Path) -> Iterator[Engine]:
    if options.scheduler:
        with connect(options.scheduler) as client:
            yield Engine(client)
        return
    workers = min(options.local or options.slurm or options.htcondor, most_workers)
    tls_errors.isolate()
    with dask.config.set(DASK_SETTINGS):
        if options.local:
            with _local_cluster(workers) as cluster, Client(cluster, set_as_default=False) as client:
                yield Engine(client)
        else:
            with batch.cluster(options, threads, folder) as jobs, Client(jobs.cluster, set_as_default=False) as client:
                yield Engine(client, lambda: jobs.keep(workers), f"; their logs will be in {folder}/workers")


def _local_cluster(workers: int) -> Any:
    return LocalCluster(
        host=LOOPBACK,
        security=True,  # other users of this machine can reach loopback too
        n_workers=workers,
        threads_per_worker=1,
        processes=True,
        memory_limit=0,
        preload=[tls_errors.__file__],
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": NO_WEB},
        silence_logs=logging.CRITICAL,
    )
