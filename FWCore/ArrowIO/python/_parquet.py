"""The pyarrow half of the Parquet reader: ParquetReader.cc calls this, and takes the data as Arrow C arrays."""

import base64
import collections
import os
from collections.abc import Iterator
from typing import NamedTuple

from ._footer_seal import check_seal

try:
    import pyarrow
    import pyarrow.parquet
    from pyarrow import types
except ImportError as error:
    raise ImportError(f"reading Parquet needs the Python package pyarrow, version 15 or later ({error})") from error

# Without a buffer, pyarrow holds a column's whole row group in memory.
_BUFFER_BYTES = 1 << 18
# Each batch takes the interpreter's lock, so they are as large as the reads, and of some size even if those are tiny.
_SMALL_BATCH_ENTRIES, _SMALL_BATCH_BYTES, _LARGE_BATCH_ENTRIES = 1 << 14, 1 << 18, 1 << 17
_DEEPEST = 64
# In the order of septum::internal::Number.
_NUMBERS = ["bool", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "float", "double"]
_WIDTHS = [1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8]
_TEXTS = {"string", "large_string", "string_view", "binary", "large_binary", "binary_view"}


class _Leaf(NamedTuple):
    """A column. ParquetReader.cc takes the first four."""

    stored_type: str
    number: int  # -1 if it cannot be read
    depth: int
    is_text: bool
    position: int
    needs_cast: bool


# A job's files are mostly alike, and going through a thousand columns is half the time that it takes to open one.
_recent_schemas: collections.deque[tuple[pyarrow.Schema, dict[str, _Leaf]]] = collections.deque(maxlen=8)


def _is_list(kind: pyarrow.DataType) -> bool:
    return bool(types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind))


def _storage(kind: pyarrow.DataType) -> pyarrow.DataType:
    return kind.storage_type if isinstance(kind, pyarrow.BaseExtensionType) else kind


def _plain(kind: pyarrow.DataType) -> pyarrow.DataType:
    """The same values, in a layout that the C++ half knows."""
    kind = _storage(kind)
    if types.is_struct(kind):
        return pyarrow.struct([(field.name, _plain(field.type)) for field in kind])
    if _is_list(kind):
        return pyarrow.large_list(_plain(kind.value_type))
    if types.is_dictionary(kind):
        return _plain(kind.value_type)
    if types.is_float16(kind):
        return pyarrow.float32()
    return pyarrow.large_binary() if str(kind).endswith("_view") and str(kind) in _TEXTS else kind


def _number(kind: pyarrow.DataType) -> int:
    name = "int8" if str(kind) in _TEXTS else str(kind)
    if types.is_temporal(kind):
        name = f"int{kind.bit_width}"
    return _NUMBERS.index(name) if name in _NUMBERS else -1


def _walk(
    name: str, whole: pyarrow.DataType, kind: pyarrow.DataType, depth: int, nesting: int
) -> Iterator[tuple[str, _Leaf]]:
    """The leaves in the order in which Parquet numbers them. A negative depth marks those of a map."""
    if nesting == _DEEPEST:
        raise ValueError(f"its columns are nested more than {_DEEPEST} deep, which is not supported")
    kind = _storage(kind)
    if kind.num_fields == 0:
        plain = _plain(kind)
        is_text, number = str(plain) in _TEXTS, _number(plain) if depth >= 0 else -1
        yield name, _Leaf(str(whole), number, depth + is_text, is_text, 0, plain != kind)
    for field in map(kind.field, range(kind.num_fields)):
        if types.is_struct(kind):
            yield from _walk(f"{name}.{field.name}", whole if depth else field.type, field.type, depth, nesting + 1)
        else:
            yield from _walk(name, whole, field.type, depth + 1 if _is_list(kind) else -_DEEPEST, nesting + 1)


def _leaves_of(schema: pyarrow.Schema) -> dict[str, _Leaf]:
    for known, leaves in tuple(_recent_schemas):
        if known.equals(schema):
            return leaves
    leaves = {}
    found = (leaf for field in schema for leaf in _walk(field.name, field.type, field.type, 0, 0))
    for position, (name, leaf) in enumerate(found):
        if name in leaves:
            leaves[name] = leaf._replace(stored_type="several columns of one name", number=-1)
        else:
            leaves[name] = leaf._replace(position=position)
    _recent_schemas.append((schema, leaves))
    return leaves


class File:
    def __init__(self, source: bytes | pyarrow.NativeFile) -> None:
        if isinstance(source, bytes):
            check_seal(source)
        # Given a name, pyarrow would expand `~` and look for a URL in it.
        self._source = pyarrow.OSFile(os.path.abspath(source)) if isinstance(source, bytes) else source
        file = self._open(None)
        self._metadata = file.metadata
        self._groups = [self._metadata.row_group(group) for group in range(self._metadata.num_row_groups)]
        self._group_sizes = self._count_rows(file)
        self._rows = sum(self._group_sizes)
        self._files: dict[int, pyarrow.parquet.ParquetFile] = {}
        self._sizes: dict[str, int] = {}
        self._leaves = _leaves_of(file.schema_arrow)

    def _count_rows(self, file: pyarrow.parquet.ParquetFile) -> tuple[int, ...]:
        """The footer counts them for the file, each row group and each column. Where those differ, the pages decide."""
        stated, total = tuple(group.num_rows for group in self._groups), self._metadata.num_rows
        columns = range(self._metadata.num_columns)
        flat = next((column for column in columns if file.schema.column(column).max_repetition_level == 0), None)
        values = stated if flat is None else tuple(group.column(flat).num_values for group in self._groups)
        if values == stated and min(stated, default=0) >= 0 and (sum(stated) == total or (flat is not None and stated)):
            return stated
        counted = tuple(self._whole(file, group, flat or 0).num_rows for group in range(len(stated)) if columns)
        if len(counted) != len(stated) or sum(counted) < min(total, sum(stated)) or (total and not stated):
            raise ValueError("it is damaged: it has fewer rows than its footer says")
        return counted

    @staticmethod
    def _whole(file: pyarrow.parquet.ParquetFile, group: int, column: int) -> pyarrow.Table:
        """Unlike reading in batches, this does not stop at the number of rows that the footer gives."""
        return file.reader.read_row_group(group, column_indices=[column], use_threads=False)

    def _open(self, metadata: object) -> pyarrow.parquet.ParquetFile:
        return pyarrow.parquet.ParquetFile(
            self._source,
            metadata=metadata,
            buffer_size=_BUFFER_BYTES,
            pre_buffer=False,
            page_checksum_verification=True,
        )

    def sibling(self, name: str) -> "File | None":
        inner = (self._metadata.metadata or {}).get(f"septum.{name}".encode())
        return None if inner is None else File(pyarrow.BufferReader(base64.b64decode(inner, validate=True)))

    def group_sizes(self) -> tuple[int, ...]:
        return self._group_sizes

    def names(self) -> tuple[str, ...]:
        return tuple(self._leaves)

    def describe(self, name: str) -> tuple[str, int, int, bool] | None:
        leaf = self._leaves.get(name)
        return None if leaf is None else leaf[:4]

    def may_hold_nulls(self, name: str) -> bool:
        """Statistics count an empty list as a null too."""
        position = self._leaves[name].position
        levels = self._metadata.schema.column(position)
        statistics = (group.column(position).statistics for group in self._groups)
        return levels.max_definition_level > levels.max_repetition_level and not all(
            each is not None and each.has_null_count and each.null_count == 0 for each in statistics
        )

    def size(self, name: str) -> int:
        """Roughly, in bytes, once it is decoded."""
        if name not in self._sizes:
            leaf = self._leaves[name]
            pieces = [group.column(leaf.position) for group in self._groups]
            width = 4 if leaf.is_text else _WIDTHS[leaf.number]
            values = sum(max(piece.total_uncompressed_size, width * piece.num_values) for piece in pieces)
            self._sizes[name] = values + 4 * leaf.depth * self._rows
        return self._sizes[name]

    def batches(self, name: str, group: int, wanted: int) -> Iterator[tuple[object, object] | None]:
        """The Arrow C schema and array of each batch of a row group, for reads of `wanted` rows; then None."""
        leaf = self._leaves[name]
        fitting = min(_SMALL_BATCH_ENTRIES, _SMALL_BATCH_BYTES * self._rows // (self.size(name) + 1))
        size = min(_LARGE_BATCH_ENTRIES, 1 << (max(fitting, wanted, 1) - 1).bit_length())
        # The size is a setting of the file, which its columns would change under each other.
        if size not in self._files:
            self._files[size] = self._open(self._metadata)
        if self._group_sizes[group] == self._groups[group].num_rows:
            batches = self._files[size].reader.iter_batches(size, [group], [leaf.position], use_threads=False)
        else:
            batches = self._whole(self._files[size], group, leaf.position).to_batches()
        for batch in batches:
            array = batch.column(0)
            yield (array.cast(_plain(array.type)) if leaf.needs_cast else array).__arrow_c_array__()
        yield None
