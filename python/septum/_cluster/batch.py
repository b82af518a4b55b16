"""Dask workers as jobs of Slurm or HTCondor, through dask-jobqueue."""

import argparse
import contextlib
import ipaddress
import logging
import os
import re
import shlex
import shutil
import socket
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import dask
from distributed import Security

from septum._cluster import batch_systems, tls_errors, worker_script
from septum._cluster.batch_jobs import Jobs
from septum._cluster.settings import NO_WEB
from septum.errors import SeptumError, say


def check_options(options: argparse.Namespace, folder: Path) -> None:
    """dask-jobqueue writes its arguments into a script as they are."""
    program = batch_systems.chosen(options).submit_program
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
def cluster(options: argparse.Namespace, threads: int, folder: Path) -> Iterator[Jobs]:
    import dask_jobqueue

    try:
        host = socket.gethostbyname(options.host or socket.gethostname())
    except OSError as error:
        raise SeptumError(f"cannot find the address of '{options.host or socket.gethostname()}': {error}") from None
    (logs := folder / "workers").mkdir(exist_ok=True)
    for stale in folder.glob("keys.*"):
        shutil.rmtree(stale, ignore_errors=True)
    security = Security.temporary()
    with tempfile.TemporaryDirectory(prefix="keys.", dir=folder) as keys:  # which only its owner can enter
        words = ["--no-dashboard", "--dashboard-address", NO_WEB, *_key_options(security, keys)]
        words += ["--preload", tls_errors.__file__, "--preload-nanny", tls_errors.__file__]
        if ipaddress.ip_address(host).is_loopback:
            words += ["--host", host]
            if not options.host:
                say(f"warning: this machine's name leads to {host}, which other hosts cannot reach: give --host")
        worker_script.write(script := Path(keys, "worker.sh"), os.environ)
        (endings := Path(keys, "endings")).mkdir()
        system = batch_systems.chosen(options)
        base, jobs = getattr(dask_jobqueue, system.cluster_class), Jobs(system, logs, endings)
        with base(
            job_cls=jobs.adapted(base.job_cls),
            job_name="septum",
            cores=1,  # one shard at a time; the cores for its threads are asked for below
            processes=1,
            memory=options.memory or f"{2 * threads}GiB",
            python=shlex.join(["/bin/sh", str(script)]),
            worker_extra_args=list(map(shlex.quote, words)),
            security=security,
            # With the default, "tls://", a worker listens on its way to the Internet, and not on that to us.
            protocol="tls",
            shared_temp_directory=keys,
            scheduler_options={"host": host, "port": 0, "dashboard": False, "dashboard_address": NO_WEB},
            silence_logs=logging.CRITICAL,
            **system.wishes(options, threads, logs),
        ) as jobs.cluster:
            try:
                yield jobs
            finally:
                jobs.stop_looking()


def _key_options(security: Any, folder: str) -> Iterator[str]:
    for name in ("ca_file", "cert", "key"):
        path = os.path.join(folder, name)
        with open(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600), "w") as file:
            file.write(security.get_tls_config_for_role("worker")[name])
        yield from (f"--tls-{name.replace('_', '-')}", path)
