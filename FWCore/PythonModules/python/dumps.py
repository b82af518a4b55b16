"""How `dumpPython` writes a Python module that cannot be imported, and how the dump brings it back."""

import base64
import linecache
import os
import pickle
import sys
import textwrap
import zlib
from pathlib import Path
from typing import Any

from ._handover import PYTHONS_OWN, imported_files

_VERSION = "{}.{}".format(*sys.version_info)


def restore(version: str, text: str) -> Any:
    if version != _VERSION:
        raise RuntimeError(
            f"this dump holds a module that Python {version} has compiled, but the job runs Python {_VERSION}. "
            "Make the dump with that version, or put the module in a file of its own"
        )
    pickled, sources = pickle.loads(zlib.decompress(base64.b64decode(text)))
    linecache.cache.update(sources)
    return pickle.loads(pickled)


def preamble() -> list[str]:
    """Gives the dump the folders that modules have been imported from, if the job would not search them by itself."""
    known = {os.path.abspath(folder) for folder in os.environ.get("PYTHONPATH", "").split(os.pathsep) if folder}
    used = set()
    for name, file in imported_files().items():
        parents = Path(os.path.abspath(file)).parents
        depth = name.count(".") + (Path(file).stem == "__init__")
        used |= {str(parents[depth])} if depth < len(parents) else set()
    before: list[str] = []
    after: list[str] = []
    added = before
    for folder in dict.fromkeys(map(os.path.abspath, sys.path)):
        if os.path.join(folder, "").startswith(PYTHONS_OWN):
            added = after
        elif folder in used - known:
            added.append(folder)
    return [f"import sys\nsys.path[:] = {before!r} + sys.path + {after!r}"] if before or after else []


def statement(target: Any, name: str) -> str:
    """Binds `name` to the class or function."""
    own = target.__name__
    if target.__module__ != "__main__" and getattr(sys.modules.get(target.__module__), own, None) is target:
        return f"from {target.__module__} import {own}" + ("" if name == own else f" as {name}")
    lines = textwrap.wrap(base64.b64encode(zlib.compress(_pickled(target))).decode(), 112)
    text = "".join(f'\n    "{line}"' for line in lines)
    return f'from {__name__} import restore\n{name} = restore("{_VERSION}",{text}\n)'


def _pickled(target: Any) -> bytes:
    advice = "Put it in a file of its own, and import it from there"
    try:
        import cloudpickle
    except ModuleNotFoundError:
        raise RuntimeError(f"dumping {target.__name__} needs the package cloudpickle. {advice}") from None
    try:
        pickled = cloudpickle.dumps(target)
    except Exception as error:
        raise RuntimeError(
            f"{target.__name__} cannot be dumped with the variables that it uses: {error}. "
            f"Make such objects in its __init__. Or: {advice.lower()}"
        ) from None
    # A notebook's cells are in no file, and tracebacks should show their lines.
    cells = {name: entry for name, entry in linecache.cache.items() if len(entry) == 4 and entry[1] is None}
    return pickle.dumps((pickled, {name: entry for name, entry in cells.items() if os.fsencode(name) in pickled}))
