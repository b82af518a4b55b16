"""The script with which a batch job starts its worker.

It brings the submitter's variables, since many sites forbid HTCondor's `getenv`, and anyone can read the variables in a
job's description. Its first argument names the file in which it leaves the worker's exit status.
"""

import os
import re
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path

from septum._cluster.settings import DASK_SETTINGS

# These describe the submitter's host or session, or a batch job that it runs in.
_LOCAL = re.compile(
    r"(SLURM|SLURMD|_CONDOR|SSH|XDG_SESSION)_.*|.*_VISIBLE_DEVICES|GPU_DEVICE_ORDINAL|TMP|TEMP|TMPDIR|XDG_RUNTIME_DIR"
    r"|HOSTNAME|PWD|OLDPWD|SHLVL|_|OPTIND"
)
_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)


def write(file: Path, variables: Mapping[str, str]) -> None:
    """What the batch system has set for the job wins, such as the place of its credentials; but not a PATH."""
    lines = [
        f'[ "${{{name}+set}}" ] || export {name}={shlex.quote(value)}'
        for name, value in variables.items()
        if _NAME.fullmatch(name) and not _LOCAL.fullmatch(name)
    ]
    fixed = {f"DASK_{key.upper().replace('.', '__').replace('-', '_')}": value for key, value in DASK_SETTINGS.items()}
    fixed["PATH"] = variables.get("PATH", os.defpath)
    lines += [f"export {name}={shlex.quote(str(value))}" for name, value in fixed.items()]
    lines += ["septum_ending=$1", "shift", f'{shlex.quote(sys.executable)} "$@"', "septum_status=$?"]
    lines += ['echo $septum_status >"$septum_ending"', "exit $septum_status", ""]
    with open(os.open(file, os.O_CREAT | os.O_WRONLY, 0o600), "wb") as script:
        script.write(os.fsencode("\n".join(lines)))
