"""Files that users ask for by name."""

import os
import secrets
import shutil
from pathlib import Path

from septum.errors import SeptumError


def check_writable(name: str) -> None:
    """For use before long work."""
    file = Path(name).resolve()
    if file.is_dir():
        raise SeptumError(f"cannot write '{name}': it is a folder")
    if not os.access(name if os.path.exists(name) else file.parent, os.W_OK):
        raise SeptumError(f"cannot write '{name}': it is read-only, or its folder is missing or read-only")


def replace_keeping_mode(draft: Path, file: Path) -> None:
    """So that a private file does not become readable by all."""
    if file.exists():
        shutil.copymode(file, draft)
    draft.replace(file)


def write_whole(name: str, content: bytes) -> None:
    """The file gets its name only when it is complete; until then an older one stays as it is."""
    check_writable(name)
    file = Path(name).resolve()  # so that a link stays a link
    draft = file.with_name(f".septum-{secrets.token_hex(8)}.part")
    try:
        if os.path.exists(name) and not os.path.isfile(name):  # such as /dev/stdout
            Path(name).write_bytes(content)
            return
        try:
            draft.write_bytes(content)
            replace_keeping_mode(draft, file)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SeptumError(f"cannot write '{name}': {error.strerror}") from None
