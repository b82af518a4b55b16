"""The analysis as a hand-written pyarrow and CuPy loop. Arguments: the file, the threads and the events."""

import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import cupy
import numpy
import pyarrow
import pyarrow.parquet

from HeterogeneousTest.RealData.reference import BINS, Array
from septum.workspace import ROOT

_COLUMNS = ["Jet_pt", "Jet_eta", "Jet_phi", "Jet_mass"]
_BLOCK = 256
# Small enough for a thread's buffers to be reused, and large enough to make Python's share negligible.
_BATCH_EVENTS = 1 << 17
_KERNEL = """
extern "C" __global__ void fill(int const* offsets, float const* pt, float const* eta, float const* phi,
                                float const* mass, int events, unsigned long long* histogram) {
  __shared__ unsigned counts[realdata::bins];
  for (int bin = threadIdx.x; bin < realdata::bins; bin += blockDim.x)
    counts[bin] = 0;
  __syncthreads();
  int const event = blockIdx.x * blockDim.x + threadIdx.x;
  if (event < events) {
    int const first = offsets[event], jets = offsets[event + 1] - first;
    float const best = realdata::trijetPt(pt + first, eta + first, phi + first, mass + first, jets);
    atomicAdd(&counts[realdata::binOf(best)], 1u);
  }
  __syncthreads();
  for (int bin = threadIdx.x; bin < realdata::bins; bin += blockDim.x)
    atomicAdd(&histogram[bin], static_cast<unsigned long long>(counts[bin]));
}
"""


class Loop:
    def __init__(self, path: str) -> None:
        self._path = path
        self._metadata = pyarrow.parquet.read_metadata(path)
        physics = (ROOT / "HeterogeneousTest/RealData/test/TrijetPt.h").read_text().replace("#pragma once", "")
        self._kernel = cupy.RawKernel(physics + _KERNEL, "fill")
        self._kernel.compile()
        self._histogram = cupy.zeros(BINS, cupy.uint64)
        cupy.cuda.Device().synchronize()  # the threads' streams do not wait for this one
        self._of_thread = threading.local()

    def run(self, threads: int, events: int) -> Array:
        with ThreadPoolExecutor(threads, initializer=self._begin_thread) as pool:
            list(pool.map(lambda share: self._process(*share), self._row_groups(events)))
        return self._histogram.get()

    def _row_groups(self, events: int) -> Iterator[tuple[int, int]]:
        """Each with the number of its events that are wanted."""
        for group in range(self._metadata.num_row_groups):
            if wanted := min(events, self._metadata.row_group(group).num_rows):
                yield group, wanted
            events -= wanted

    def _begin_thread(self) -> None:
        self._of_thread.file = pyarrow.parquet.ParquetFile(self._path, metadata=self._metadata, memory_map=True)
        self._of_thread.stream = cupy.cuda.Stream(non_blocking=True)

    def _process(self, group: int, events: int) -> None:
        file, stream = self._of_thread.file, self._of_thread.stream
        with stream:
            for batch in file.iter_batches(min(events, _BATCH_EVENTS), [group], _COLUMNS, use_threads=False):
                self._launch(batch[:events])
                events -= batch.num_rows
                if events <= 0:
                    break
        stream.synchronize()

    def _launch(self, batch: pyarrow.RecordBatch) -> None:
        arrays = [batch.column(0).offsets, *(column.values for column in batch.columns)]
        uploaded = [cupy.asarray(array.to_numpy()) for array in arrays]
        blocks = -(-batch.num_rows // _BLOCK)
        self._kernel((blocks,), (_BLOCK,), (*uploaded, numpy.int32(batch.num_rows), self._histogram))


if __name__ == "__main__":
    print("histogram:", *Loop(sys.argv[1]).run(threads=int(sys.argv[2]), events=int(sys.argv[3])))
