"""Files that users ask for by name."""

import contextlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from septum.errors import SeptumError


def is_json_object(name: str | os.PathLike[str]) -> bool:
    """Also if it was saved as UTF-16, so that `read_json` can name that as the cause."""
    with open(name, "rb") as file:
        return file.read(100).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{")


def read_json(name: str | os.PathLike[str]) -> Any:
    """UTF-8, with or without a BOM. Raises ValueError for text that is no JSON."""
    with contextlib.suppress(UnicodeDecodeError):
        if "\0" not in (text := Path(name).read_text("utf-8-sig")):
            return json.loads(text)
    raise SeptumError(f"'{name}' is damaged, or is not plain text: save it as UTF-8")


def check_writable(name: str) -> None:
    """For use before long work."""
    file = Path(name).resolve()
    if file.is_dir():
        raise SeptumError(f"cannot write '{name}': it is a folder")
    if not os.access(name if os.path.exists(name) else file.parent, os.W_OK):
        raise SeptumError(f"cannot write '{name}': it is read-only, or its folder is missing or read-only")


@contextlib.contextmanager
def staged(name: str | Path, draft_name: str = "draft") -> Iterator[Path]:
    """Where to write a file that gets its name only when it is complete; until then an older one stays as it is.

    The draft lies in a scratch folder of its own.
    """
    file = Path(name).resolve()  # so that a link stays a link
    with tempfile.TemporaryDirectory(prefix=".septum-", suffix=".part", dir=file.parent) as folder:
        yield (draft := Path(folder, draft_name))
        if file.exists():  # so that a private file does not become readable by all
            shutil.copymode(file, draft)
        draft.replace(file)


def write_whole(name: str, content: bytes) -> None:
    check_writable(name)
    try:
        is_special = os.path.exists(name) and not os.path.isfile(name)  # such as /dev/stdout
        with contextlib.nullcontext(Path(name)) if is_special else staged(name) as file:
            file.write_bytes(content)
    except OSError as error:
        raise SeptumError(f"cannot write '{name}': {error.strerror}") from None
