"""The pyarrow half of the Parquet reader: ParquetReader.cc calls this and takes the data as Arrow C streams."""

import os

try:
    import pyarrow
    import pyarrow.parquet
except ImportError as error:
    raise ImportError(f"reading Parquet needs the Python package pyarrow, version 15 or later ({error})") from error

# Without a buffer, pyarrow holds a column's whole row group in memory.
_BUFFER_BYTES = 1 << 20


class File:
    def __init__(self, path: bytes) -> None:
        # Given a name, pyarrow would expand `~` and look for a URL in it.
        source = pyarrow.OSFile(os.path.abspath(path))
        self._file = pyarrow.parquet.ParquetFile(
            source, buffer_size=_BUFFER_BYTES, pre_buffer=False, page_checksum_verification=True
        )
        self._schema = self._file.schema_arrow

    def entries(self) -> int:
        return int(self._file.metadata.num_rows)

    def names(self) -> tuple[str, ...]:
        return tuple(self._schema.names)

    def describe(self, name: str) -> tuple[str, object] | None:
        """The column's type in words and as an Arrow C schema."""
        matches = self._schema.get_all_field_indices(name)
        if not matches:
            return None
        kind = self._schema.field(matches[0]).type
        if len(matches) > 1:
            return f"{len(matches)} columns of one name", pyarrow.null().__arrow_c_schema__()
        return str(kind), kind.__arrow_c_schema__()

    def stream(self, name: str, entry: int, batch_size: int) -> tuple[int, object]:
        """The first entry of the row group that holds `entry`, and an Arrow C stream of the column from there on."""
        metadata = self._file.metadata
        group = first = 0
        while first + (rows := metadata.row_group(group).num_rows) <= entry:
            first += rows
            group += 1
        batches = self._file.iter_batches(
            batch_size, row_groups=range(group, metadata.num_row_groups), columns=[name], use_threads=False
        )
        schema = pyarrow.schema([self._schema.field(name)])
        return first, pyarrow.RecordBatchReader.from_batches(schema, batches).__arrow_c_stream__()
