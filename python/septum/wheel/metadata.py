"""What pip reads about Septum, from pyproject.toml."""

import sys
import tomllib
from typing import Any

from septum.workspace import ROOT

TAG = "cp{0}{1}-cp{0}{1}-linux_x86_64".format(*sys.version_info)  # cmsRun embeds this version of Python


def _project() -> Any:
    return tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def version() -> str:
    return str(_project()["version"])


def stem() -> str:
    return f"{_project()['name']}-{version()}"


def text() -> str:
    project = _project()
    fields = {
        "Metadata-Version": "2.4",
        "Name": project["name"],
        "Version": project["version"],
        "Summary": project["description"],
        "License-Expression": project["license"],
        "License-File": "LICENSE",
        "Requires-Python": project["requires-python"],
        "Description-Content-Type": "text/markdown",
    }
    readme: str = (ROOT / project["readme"]).read_text("utf-8")
    return "".join(f"{name}: {value}\n" for name, value in fields.items()) + f"\n{readme}"
