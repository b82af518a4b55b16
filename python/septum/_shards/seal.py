"""The seal at the end of a shard's output: whose it is, and a checksum of the whole file.

It is JSON, its length, a signature and a CRC-32. ROOT ignores what follows a file's recorded end. Parquet is read from
the end, so there a copy of the footer follows the seal. JSON may end in white space, so there each bit of the seal is a
space or a tab. In every case the file is only appended to, in one write.
"""

import json
import os
import struct
import zlib
from typing import BinaryIO, NamedTuple

from septum.errors import SeptumError

_SIGNATURE = b"Septum shard 1"
_NUMBER = struct.Struct("<I")
_ENDING = struct.Struct(f"<I{len(_SIGNATURE)}sI")
_PARQUET = b"PAR1"
_TO_BLANKS, _FROM_BLANKS = bytes.maketrans(b"01", b" \t"), bytes.maketrans(b" \t", b"01")


class Seal(NamedTuple):
    configuration: str
    input: str
    output: str
    kind: str
    shards: int
    number: int
    begin: int
    end: int
    is_complete: bool
    build: str  # a line "LIBRARY STATE" for each that the shard has loaded


def append(path: str, seal: Seal) -> None:
    with open(path, "r+b") as file:
        spell = _as_blanks if file.read(1) == b"{" else bytes
        size = file.seek(0, os.SEEK_END)
        file.seek(_footer_start(file, size))
        footer, text = file.read(), json.dumps(seal._asdict()).encode()
        head = spell(text + _NUMBER.pack(len(text)) + _SIGNATURE)
        checksum = zlib.crc32(head + footer, _checksum(file, size))
        file.write(head + spell(_NUMBER.pack(checksum)) + footer)
        file.flush()
        os.fsync(file.fileno())


def read(path: str) -> Seal | None:
    """None if the file has no seal. Reads all of it, and raises if it has changed since it was sealed."""
    with open(path, "rb") as file:
        width, decode = (8, _from_blanks) if file.read(1) == b"{" else (1, bytes)
        end = _footer_start(file, file.seek(0, os.SEEK_END))
        if end < width * _ENDING.size:
            return None
        file.seek(end - width * _ENDING.size)
        length, signature, checksum = _ENDING.unpack(decode(file.read(width * _ENDING.size)))
        if signature != _SIGNATURE:
            return None
        footer = file.read()
        if zlib.crc32(footer, _checksum(file, end - width * _NUMBER.size)) != checksum:
            raise SeptumError(f"'{path}' is damaged: its checksum is not the one it was written with")
        file.seek(end - width * (_ENDING.size + length))
        return Seal(**json.loads(decode(file.read(width * length))))


def _as_blanks(data: bytes) -> bytes:
    return "".join(f"{byte:08b}" for byte in data).encode().translate(_TO_BLANKS)


def _from_blanks(text: bytes) -> bytes:
    """Zeros if it is any other text."""
    return (0 if text.strip(b" \t") else int(text.translate(_FROM_BLANKS), 2)).to_bytes(len(text) // 8)


def _footer_start(file: BinaryIO, size: int) -> int:
    """Of a Parquet file; for any other, its end."""
    ending = _NUMBER.size + len(_PARQUET)
    file.seek(max(0, size - ending))
    last = file.read()
    return max(0, size - ending - int(_NUMBER.unpack_from(last)[0])) if last[_NUMBER.size :] == _PARQUET else size


def _checksum(file: BinaryIO, size: int) -> int:
    file.seek(0)
    checksum = 0
    while block := file.read(min(size, 1 << 20)):
        checksum, size = zlib.crc32(block, checksum), size - len(block)
    return checksum
