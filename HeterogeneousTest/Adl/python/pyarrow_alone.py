"""Reads the queries' columns and does nothing with them. Arguments: the file and the threads. Prints the seconds."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pyarrow
import pyarrow.parquet

_IDS = ("run", "luminosityBlock", "event")


def best_seconds(path: str, threads: int) -> float:
    """The faster of pyarrow's own threads, and a task for each column of each row group that keeps nothing."""
    pyarrow.set_cpu_count(threads)
    metadata = pyarrow.parquet.read_metadata(path)
    columns = [name for name in metadata.schema.to_arrow_schema().names if name not in _IDS]

    def open_file() -> pyarrow.parquet.ParquetFile:
        return pyarrow.parquet.ParquetFile(path, metadata=metadata, memory_map=True)

    def read_piece(group: int, column: str) -> None:
        for _ in open_file().iter_batches(row_groups=[group], columns=[column], use_threads=False):
            pass

    start = time.perf_counter()
    with ThreadPoolExecutor(threads) as pool:
        tasks = [pool.submit(read_piece, group, name) for group in range(metadata.num_row_groups) for name in columns]
        for task in tasks:
            task.result()
    middle = time.perf_counter()
    open_file().read(columns)
    return min(middle - start, time.perf_counter() - middle)


if __name__ == "__main__":
    print(best_seconds(sys.argv[1], int(sys.argv[2])))
