"""The pyarrow half of the Parquet writer: ParquetWriter.cc calls this, with views of its own memory."""

import base64
import contextlib
from collections.abc import Sequence
from typing import Any

from ._footer_seal import add_seal

try:
    import pyarrow
    import pyarrow.parquet

    pyarrow.parquet.ParquetWriter.add_key_value_metadata  # noqa: B018
except (ImportError, AttributeError) as error:
    raise ImportError(f"writing Parquet needs the Python package pyarrow, version 17 or later ({error})") from error

# Its name, kind, type of number, length, buffers and children.
_Field = tuple[bytes, str, str, int, list[memoryview], list[Any]]
_CODECS = {"ZSTD": "zstd", "ZLIB": "gzip", "LZ4": "lz4"}


def _name(name: bytes) -> str:
    try:
        return name.decode()
    except UnicodeDecodeError:
        raise ValueError(
            f"Parquet needs names in UTF-8, and {name!r} is not. Drop that column, or write a ROOT file"
        ) from None


def _arrays(fields: Sequence[_Field]) -> tuple[list[pyarrow.Array], list[pyarrow.Field]]:
    arrays = list(map(_array, fields))
    names = (_name(field[0]) for field in fields)
    return arrays, [pyarrow.field(name, each.type, nullable=False) for name, each in zip(names, arrays, strict=True)]


def _array(field: _Field) -> pyarrow.Array:
    _, kind, number, length, views, children = field
    buffers = [None, *map(pyarrow.py_buffer, views)]
    arrays, members = _arrays(children)
    if kind == "record":
        return pyarrow.StructArray.from_arrays(arrays, fields=members)
    if kind == "list":
        list_type = pyarrow.list_(members[0].with_name("element"))
        return pyarrow.Array.from_buffers(list_type, length, buffers, children=arrays)
    if kind == "text":
        return pyarrow.Array.from_buffers(pyarrow.string(), length, buffers)
    if number == "bool":
        return pyarrow.Array.from_buffers(pyarrow.uint8(), length, buffers).cast(pyarrow.bool_())
    return pyarrow.Array.from_buffers(pyarrow.type_for_alias(number.removesuffix("_t")), length, buffers)


def _table(fields: Sequence[_Field]) -> pyarrow.Table:
    arrays, members = _arrays(fields)
    return pyarrow.Table.from_arrays(arrays, schema=pyarrow.schema(members))


class File:
    def __init__(self, path: bytes, fields: Sequence[_Field], algorithm: str, level: int) -> None:
        self._path = path
        self._closers: list[Any] = []
        if level > 0 and algorithm not in _CODECS:
            raise ValueError(f"Parquet has no {algorithm}. Set compressionAlgorithm to one of {', '.join(_CODECS)}")
        self._options = {
            "compression": _CODECS[algorithm] if level > 0 else "none",
            "compression_level": level or None,
            "use_dictionary": False,  # measurements seldom repeat
            "write_page_checksum": True,
        }
        # Given a name, pyarrow would expand `~` and look for a URL in it.
        sink = pyarrow.OSFile(path, "wb")
        # With the schema stored, pyarrow would hide the keys that are added at the end.
        self._writer = pyarrow.parquet.ParquetWriter(sink, _table(fields).schema, store_schema=False, **self._options)
        self._closers += [self._writer, sink]

    def write(self, fields: Sequence[_Field]) -> None:
        self._writer.write_table(_table(fields))

    def add_table(self, name: str, fields: Sequence[_Field]) -> None:
        """A Parquet file holds one table, so the others go into its footer as files of their own."""
        inner = pyarrow.BufferOutputStream()
        pyarrow.parquet.write_table(_table(fields), inner, store_schema=False, **self._options)
        self._writer.add_key_value_metadata({f"septum.{name}": base64.b64encode(inner.getvalue())})

    def close(self) -> None:
        self._close_writer()
        add_seal(self._path)

    def _close_writer(self) -> None:
        while self._closers:
            self._closers.pop(0).close()

    def __del__(self) -> None:
        # The file has been given up, and the reason has been reported.
        with contextlib.suppress(OSError):
            self._close_writer()
        if hasattr(self, "_writer"):
            self._writer.is_open = False
