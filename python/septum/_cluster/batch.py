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
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import dask
from distributed import Security
from distributed.deploy.spec import ProcessInterface

from septum._cluster import tls_errors
from septum._cluster.settings import DASK_SETTINGS, NO_WEB
from septum.errors import SeptumError, say


def check_options(options: argparse.Namespace, folder: Path) -> None:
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


class Jobs:
    """The batch jobs of a cluster."""

    def __init__(self) -> None:
        self.cluster: Any = None
        self._accepted = 0
        self._refusals: list[str] = []
        self._has_warned = False

    def keep(self, workers: int) -> None:
        """Dask cancels a job whose worker has been lost for a while, and then this submits another."""
        self.cluster.scale(jobs=workers)
        if len(self._refusals) >= workers and not self._accepted:
            raise SeptumError(f"the batch system has refused the workers: {self._refusals[0]}")
        if self._refusals and self._accepted and not self._has_warned:
            say(f"warning: the batch system has refused some workers: {self._refusals[0]}")
            self._has_warned = True

    def adapted(self, base: Any) -> Any:
        jobs = self

        class Job(base):  # type: ignore[misc]
            def __init__(self, *arguments: Any, security: Any = None, **named: Any) -> None:
                """Without `security`, whose paths the base would write into the script unquoted."""
                super().__init__(*arguments, **named)

            async def start(self) -> None:
                try:
                    await super().start()
                    jobs._accepted += 1
                except (RuntimeError, ValueError, OSError) as error:  # which Dask would only log
                    jobs._refusals.append(str(error).rpartition("stderr:")[2].strip())
                    await ProcessInterface.start(self)

            async def close(self) -> None:
                await super().close()
                await ProcessInterface.close(self)

        return Job


@contextlib.contextmanager
def cluster(options: argparse.Namespace, threads: int, folder: Path) -> Iterator[Jobs]:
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
        words = ["--no-dashboard", "--dashboard-address", NO_WEB, *_key_options(security, keys)]
        words += ["--preload", tls_errors.__file__, "--preload-nanny", tls_errors.__file__]
        if ipaddress.ip_address(host).is_loopback:
            words += ["--host", host]
            if not options.host:
                say(f"warning: this machine's name leads to {host}, which other hosts cannot reach: give --host")
        base = SLURMCluster if options.slurm else HTCondorCluster
        jobs = Jobs()
        with base(
            job_cls=jobs.adapted(base.job_cls),
            job_name="septum",
            cores=1,  # one shard at a time; the cores for its threads are asked for below
            processes=1,
            memory=options.memory or f"{2 * threads}GiB",
            python=shlex.join(["env", *_settings_as_variables(), sys.executable]),
            worker_extra_args=list(map(shlex.quote, words)),
            security=security,
            # With the default, "tls://", a worker listens on its way to the Internet, and not on that to us.
            protocol="tls",
            shared_temp_directory=keys,
            scheduler_options={"host": host, "port": 0, "dashboard": False, "dashboard_address": NO_WEB},
            silence_logs=logging.CRITICAL,
            **(_slurm if options.slurm else _htcondor)(options, threads, logs),
        ) as jobs.cluster:
            yield jobs


def _settings_as_variables() -> list[str]:
    return [f"DASK_{key.upper().replace('.', '__').replace('-', '_')}={value}" for key, value in DASK_SETTINGS.items()]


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
