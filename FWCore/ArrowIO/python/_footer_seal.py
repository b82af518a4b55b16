"""A checksum for the footer of a Parquet file, which has the columns' names and types, and none of its own.

It lies between the data and the footer, where no other reader looks, and a tool that rewrites the file drops it.
"""

import os
import zlib
from typing import BinaryIO

_MARK = b"SeptumFooter"
_SEAL_BYTES = len(_MARK) + 4
_ENDING_BYTES = 8  # the footer's size, and PAR1


def _footer_start(file: BinaryIO) -> int:
    end = file.seek(0, os.SEEK_END) - _ENDING_BYTES
    file.seek(max(end, 0))
    return end - int.from_bytes(file.read(4), "little")


def _seal_of(footer: bytes) -> bytes:
    return _MARK + zlib.crc32(footer).to_bytes(4, "little")


def add_seal(path: bytes) -> None:
    with open(path, "r+b") as file:
        start = file.seek(_footer_start(file))
        footer = file.read()
        file.seek(start)
        file.write(_seal_of(footer) + footer)


def check_seal(path: bytes) -> None:
    """A file without one passes."""
    with open(path, "rb", buffering=_SEAL_BYTES) as file:
        start = _footer_start(file) - _SEAL_BYTES
        if start < 0:
            return
        file.seek(start)
        seal = file.read(_SEAL_BYTES)
        if seal.startswith(_MARK) and seal != _seal_of(file.read()):
            raise ValueError("it is damaged: its footer does not agree with its checksum")
