"""`septum.run`. Each job has a process of its own, so that any number can run and a crash spares Python."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from septum.build import goals
from septum.build.request import Request, ensure_built
from septum.errors import SeptumError
from septum.workspace import Workspace, find_job

if TYPE_CHECKING:
    from FWCore.ParameterSet.Config import Process


class JobError(Exception):
    """A job has failed. After a crash, `exit_code` is minus the signal and `report` is None."""

    __module__ = "septum"

    def __init__(self, message: str, exit_code: int = 1, report: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.exit_code = exit_code
        self.report = report


def run(
    process: Process | str | os.PathLike[str],
    *arguments: object,
    threads: int | None = None,
    trace: str | os.PathLike[str] | None = None,
    area: str | os.PathLike[str] | None = None,
) -> dict[str, Any]:
    """Runs a cms.Process, or a configuration file with its arguments. Returns the job's report, or raises JobError."""
    with tempfile.TemporaryDirectory(prefix="septum-run-") as scratch:
        report_file = Path(scratch, "report.json")
        command = ["cmsRun", f"--report={report_file}"]
        command += [] if threads is None else [f"--numThreads={threads}"]
        command += [] if trace is None else [f"--trace={os.fspath(trace)}"]
        command += ["--", *_configuration(process, arguments, scratch)]
        status = _call(command, _environment(area))
        report: dict[str, Any] | None = json.loads(report_file.read_bytes()) if report_file.exists() else None
    if report is None:
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        raise JobError(f"the job ended without a report ({cause}); its messages are on stderr", status)
    if report["exit_code"] != 0:
        raise JobError(_explain(report), report["exit_code"], report)
    return report


def _configuration(process: Process | str | os.PathLike[str], arguments: Sequence[object], scratch: str) -> list[str]:
    if isinstance(process, str | os.PathLike):
        return [find_job(os.fspath(process)), *map(str, arguments)]
    if not hasattr(process, "name_"):
        raise TypeError(f"septum.run takes a cms.Process or the name of a file, not {type(process).__name__}")
    if arguments:
        raise TypeError("only a configuration file takes arguments: change the cms.Process itself")
    file = Path(scratch, "process_cfg.py")
    file.write_text(process.dumpPython(), "utf-8")
    return [str(file)]


def _environment(area: str | os.PathLike[str] | None) -> dict[str, str]:
    if area is None and os.environ.get("SEPTUM_BUILD_PATH"):  # `septum exec` or `env` has chosen already
        return dict(os.environ)
    try:
        workspace = Workspace.open(None if area is None else os.fspath(area))
        ensure_built(workspace, Request({goals.JOBS}))
    except SeptumError as error:
        raise JobError(str(error)) from None
    return workspace.environment()


def _call(command: list[str], environment: dict[str, str]) -> int:
    sys.stdout.flush()
    with subprocess.Popen(command, env=environment) as job:
        try:
            return job.wait()
        except KeyboardInterrupt:
            job.terminate()  # it then closes its outputs whole
            job.wait()
            raise


def _explain(report: dict[str, Any]) -> str:
    if not (error := report["error"]):
        return f"the job ended with exit code {report['exit_code']}"
    return "\n  ".join([f"{error['category']}: {error['message'].strip()}", *error["context"]])
