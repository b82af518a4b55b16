"""The Dask cluster that a job runs on. Whoever can talk to one can run code on it, so ours need a temporary key."""

import argparse
import contextlib
import ipaddress
import logging
import os
import re
import shlex
import shutil
import socket
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import dask
from distributed import Client, LocalCluster, Security

from septum.errors import SeptumError

_LOOPBACK = "127.0.0.1"
# Dask starts a web server even with no dashboard. It gets no pages, and an address that other hosts cannot reach.
_NO_WEB = f"{_LOOPBACK}:0"
_SETTINGS = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    # So that a lost worker is reported to us, who count a shard's attempts.
    "distributed.scheduler.allowed-failures": 0,
}
_CONNECT_SECONDS = 15


class Engine(NamedTuple):
    client: Any
    replace_lost_workers: Callable[[], object] = lambda: None
    advice: str = ""  # for when there is no worker


def connect(address: str) -> Any:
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
    with dask.config.set(_SETTINGS), contextlib.ExitStack() as stack:
        if options.local:
            cluster = stack.enter_context(_local_cluster(workers))
            yield Engine(stack.enter_context(Client(cluster, set_as_default=False)))
        else:
            cluster = stack.enter_context(_batch_cluster(options, threads, folder))
            client = stack.enter_context(Client(cluster, set_as_default=False))
            _ask_for_workers(cluster, workers)
            # A job whose worker has been lost for a while is cancelled by Dask, and this submits another.
            yield Engine(client, lambda: cluster.scale(jobs=workers), f"; their logs will be in {folder}/workers")


def _local_cluster(workers: int) -> Any:
    return LocalCluster(
        host=_LOOPBACK,
        security=True,  # other users of this machine can reach loopback too
        n_workers=workers,
        threads_per_worker=1,
        processes=True,
        memory_limit=0,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": _NO_WEB},
        silence_logs=logging.CRITICAL,
    )


def _ask_for_workers(cluster: Any, workers: int) -> None:
    async def submit() -> None:
        cluster.scale(jobs=workers)
        await cluster  # or a refusal would only be logged

    try:
        cluster.sync(submit)
    except RuntimeError as error:
        raise SeptumError(
            f"the batch system has refused a worker: {str(error).rpartition('stderr:')[2].strip()}"
        ) from None


def check_batch_options(options: argparse.Namespace, folder: Path) -> None:
    """dask-jobqueue writes its arguments into a script as they are."""
    program = "sbatch" if options.slurm else "condor_submit"
    if not shutil.which(program):
        raise SeptumError(f"{program} is not on PATH: submit from a host of the cluster")
    for name in ("queue", "account", "walltime", "host"):
        if (value := getattr(options, name)) and not re.fullmatch(r"\w[\w.,:@+-]*", value):
            raise SeptumError(f"--{name} cannot be '{value}'")
    for name in ("queue", "account", "walltime") if options.htcondor else ():
        if getattr(options, name):
            raise SeptumError(f"--{name} is for Slurm; HTCondor takes your site's own line, by --directive")
    for text in options.directive:
        if not text.isprintable() or (options.htcondor and "=" not in text):
            raise SeptumError(f"a --directive is one line, and for HTCondor has the form NAME=VALUE; not {text!r}")
    if not str(folder).isprintable() or re.search(r"""["'\\$%#]""", str(folder)):
        raise SeptumError(f"a batch system would misread the path '{folder}': choose another with --work-dir")
    try:
        dask.utils.parse_bytes(options.memory or "1")
    except ValueError:
        raise SeptumError(f"--memory takes a size, as in 4GB; not '{options.memory}'") from None


@contextlib.contextmanager
def _batch_cluster(options: argparse.Namespace, threads: int, folder: Path) -> Iterator[Any]:
    from dask_jobqueue import HTCondorCluster, SLURMCluster

    try:
        host = socket.gethostbyname(options.host or socket.gethostname())
    except OSError as error:
        raise SeptumError(f"cannot find the address of '{options.host or socket.gethostname()}': {error}") from None
    (logs := folder / "workers").mkdir(exist_ok=True)
    for stale in folder.glob("keys.*"):
        shutil.rmtree(stale, ignore_errors=True)
    security = Security.temporary()
    with tempfile.TemporaryDirectory(prefix="keys.", dir=folder) as keys:  # which only its owner can enter
        words = ["--no-dashboard", "--dashboard-address", _NO_WEB, *_key_options(security, keys)]
        if ipaddress.ip_address(host).is_loopback:
            words += ["--host", host]
        base = SLURMCluster if options.slurm else HTCondorCluster

        class Job(base.job_cls):  # type: ignore[misc,name-defined]
            def __init__(self, *arguments: Any, security: Any = None, **named: Any) -> None:
                """Without `security`, for which the base would write unquoted paths."""
                super().__init__(*arguments, **named)

        with base(
            job_cls=Job,
            job_name="septum",
            cores=1,  # one shard at a time; the cores for its threads are asked for below
            processes=1,
            memory=options.memory or f"{2 * threads}GiB",
            python=shlex.quote(sys.executable),
            worker_extra_args=list(map(shlex.quote, words)),
            security=security,
            shared_temp_directory=keys,
            scheduler_options={"host": host, "port": 0, "dashboard": False, "dashboard_address": _NO_WEB},
            silence_logs=logging.CRITICAL,
            **(_slurm if options.slurm else _htcondor)(options, threads, logs),
        ) as cluster:
            yield cluster


def _key_options(security: Any, folder: str) -> Iterator[str]:
    for name in ("ca_file", "cert", "key"):
        path = os.path.join(folder, name)
        with open(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600), "w") as file:
            file.write(security.get_tls_config_for_role("worker")[name])
        yield from (f"--tls-{name.replace('_', '-')}", path)


def _slurm(options: argparse.Namespace, threads: int, logs: Path) -> dict[str, Any]:
    own = [f'--output="{logs}/%j.log"', *(["--gres=gpu:1"] if options.gpu else [])]
    return {
        "job_cpu": threads,
        "queue": options.queue,
        "account": options.account,
        "walltime": options.walltime,
        # Dask's default of half an hour would end long shards; the partition's own applies instead.
        "job_directives_skip": [] if options.walltime else ["#SBATCH -t "],
        "job_extra_directives": [*own, *options.directive],
    }


def _htcondor(options: argparse.Namespace, threads: int, logs: Path) -> dict[str, Any]:
    own = {"RequestCpus": threads, "getenv": True} | ({"request_gpus": 1} if options.gpu else {})
    given = {name.strip(): value.strip() for name, _, value in (text.partition("=") for text in options.directive)}
    return {"disk": "1GB", "log_directory": str(logs), "job_extra_directives": own | given}
