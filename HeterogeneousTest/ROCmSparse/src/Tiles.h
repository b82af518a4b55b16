#pragma once

#include "HeterogeneousTest/ROCmSparse/src/Rows.h"

// csrmv with the same work for every block. Count a matrix's entries and row ends in their order, and cut that sequence
// at even steps: a tile then has a bounded number of both. A block multiplies its tile's entries into shared memory,
// with coalesced loads, and adds them up by row. Every sum has a fixed order, so results repeat exactly.
namespace septum::sparse::impl {

  // The best of 18 choices on an H100. More entries a thread take so many registers that fewer blocks fit.
  inline constexpr int tileThreads = 128;
  inline constexpr int entriesPerThread = 6;
  inline constexpr int tileCapacity = tileThreads * entriesPerThread;
  // A row up to this length is never cut, and one thread adds it up.
  inline constexpr int shortRow = 32;
  inline constexpr int tileStep = tileCapacity - shortRow;
  // The threads that add up a longer row. It divides every warp size.
  inline constexpr int groupSize = 32;

  // For what is read once, so that it does not push x out of the caches.
  template <class T>
  __device__ T readOnce(T const* address) {
#if defined(SEPTUM_BACKEND_CUDA) && defined(__HIP_DEVICE_COMPILE__)
    return __ldcs(address);
#else
    return *address;
#endif
  }

  // The result is in each group's first thread. The whole warp must call it.
  template <class T>
  __device__ T groupSum(T value) {
    for (int distance = groupSize / 2; distance > 0; distance /= 2) {
      value += __shfl_down_sync(~0ULL, value, distance, groupSize);
    }
    return value;
  }

  template <class T>
  __global__ void findCuts(Csr<T> a, int tiles, Cut* cuts) {
    for (int const tile : elements(tiles + 1)) {
      auto const position = std::int64_t{tile} * tileStep;
      int const row = firstWhere(a.rows, [=](int r) { return std::int64_t{a.offsets[r + 1]} + r >= position; });
      int const start = a.offsets[row];
      bool const staysWhole = row == a.rows || position - row - start <= shortRow;
      cuts[tile] = {row, staysWhole ? start : static_cast<int>(position - row)};
    }
  }

  template <class T>
  __global__ void __launch_bounds__(tileThreads)
      multiplyTiles(T alpha, Csr<T> a, T const* x, T beta, T* y, Cut const* cuts, T* carries) {
    __shared__ T products[tileCapacity];
    __shared__ int longRows[tileCapacity / shortRow];
    __shared__ int longRowCount;

    int const thread = threadIdx.x;
    Cut const first = cuts[blockIdx.x], last = cuts[blockIdx.x + 1];
    int const entries = last.entry - first.entry, rows = last.row - first.row;

    // Two loops, so that all of a thread's loads are in flight together.
    int columns[entriesPerThread] = {};
    T values[entriesPerThread] = {};
#pragma unroll
    for (int k = 0; k < entriesPerThread; ++k) {
      if (int const entry = k * tileThreads + thread; entry < entries) {
        columns[k] = readOnce(a.indices + first.entry + entry);
        values[k] = readOnce(a.values + first.entry + entry);
      }
    }
#pragma unroll
    for (int k = 0; k < entriesPerThread; ++k) {
      if (int const entry = k * tileThreads + thread; entry < entries) {
        products[entry] = values[k] * x[columns[k]];
      }
    }
    if (thread == 0) {
      longRowCount = 0;
    }
    __syncthreads();

    // Rows and entries now count from the tile's first. Row `rows` is the one left unfinished.
    auto const startOf = [&](int row) {
      return row == 0 ? 0 : row > rows ? entries : a.offsets[first.row + row] - first.entry;
    };
    auto const sumOf = [&](int begin, int end, int stride) {
      T sum = 0;
      for (int entry = begin; entry < end; entry += stride) {
        sum += products[entry];
      }
      return sum;
    };
    auto const store = [&](int row, T sum) {
      if (row < rows) {
        finishRow(alpha, sum, beta, y[first.row + row]);
      } else {
        carries[blockIdx.x] = sum;
      }
    };

    for (int row = thread; row <= rows; row += tileThreads) {
      if (int const begin = startOf(row), end = startOf(row + 1); end - begin <= shortRow) {
        store(row, sumOf(begin, end, 1));
      } else {
        longRows[atomicAdd(&longRowCount, 1)] = row;
      }
    }
    __syncthreads();

    int const lane = thread % groupSize;
    for (int done = 0; done < longRowCount; done += tileThreads / groupSize) {
      int const index = done + thread / groupSize;
      int const row = index < longRowCount ? longRows[index] : -1;
      T const sum = groupSum(row < 0 ? 0 : sumOf(startOf(row) + lane, startOf(row + 1), groupSize));
      if (row >= 0 && lane == 0) {
        store(row, sum);
      }
    }
  }

  // A group for each tile adds, to the first row that the tile finished, the parts that earlier tiles hold.
  template <class T>
  __global__ void addCarries(T alpha, int const* offsets, T* y, int tiles, Cut const* cuts, T const* carries) {
    int const thread = blockIdx.x * blockDim.x + threadIdx.x;
    int const tile = thread / groupSize, lane = thread % groupSize;
    int const row = tile < tiles ? cuts[tile].row : 0;
    bool const endsSplitRow = tile < tiles && row < cuts[tile + 1].row && offsets[row] < cuts[tile].entry;
    T sum = 0;
    if (endsSplitRow) {
      auto const firstTile = static_cast<int>((std::int64_t{offsets[row]} + row) / tileStep);
      for (int earlier = firstTile + lane; earlier < tile; earlier += groupSize) {
        sum += carries[earlier];
      }
    }
    sum = groupSum(sum);
    if (endsSplitRow && lane == 0) {
      y[row] += alpha * sum;
    }
  }

}  // namespace septum::sparse::impl
