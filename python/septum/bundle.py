"""What a bundle needs of the host on which it runs. The launcher has already checked Python's version."""

import os
import site
import sys
import sysconfig
from importlib.machinery import PathFinder

from septum.errors import SeptumError, say

_SEARCHED_BY_DEFAULT = ("/usr/lib/x86_64-linux-gnu", "/usr/lib64", "/usr/lib")


def libpython_path() -> list[str]:
    """The folder of the host's libpython, unless the dynamic loader looks there anyway."""
    version = sysconfig.get_python_version()
    name = f"libpython{version}.so.1.0"
    library_folder = str(sysconfig.get_config_var("LIBDIR"))
    for folder in (library_folder, f"{library_folder}/x86_64-linux-gnu", f"{sys.base_prefix}/lib"):
        if os.path.exists(f"{folder}/{name}"):
            return [] if folder in _SEARCHED_BY_DEFAULT else [folder]
    raise SeptumError(
        f"this bundle needs {name}, which {sys.executable} lacks: install it (on Debian and Ubuntu, the package "
        f"libpython{version}), or name another Python in SEPTUM_PYTHON"
    )


def check_host() -> None:
    libpython_path()
    # This interpreter is isolated; a job's is not.
    folders = [*sys.path, *os.environ.get("PYTHONPATH", "").split(":"), site.getusersitepackages()]
    if PathFinder.find_spec("pyarrow", [folder for folder in folders if folder]) is None:
        say(f"warning: {sys.executable} lacks pyarrow, so jobs cannot read Parquet files")
