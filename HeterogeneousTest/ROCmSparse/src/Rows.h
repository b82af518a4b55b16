#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>
#include <cstdint>

#include "HeterogeneousCore/HIPRuntime/interface/Elements.h"
#include "HeterogeneousTest/ROCmSparse/src/Launch.h"

// The algorithms that give each row to one thread.
namespace septum::sparse::impl {

  // With beta 0, y may hold NaN or nothing at all.
  template <class T>
  __device__ void finishRow(T alpha, T sum, T beta, T& y) {
    y = beta == 0 ? alpha * sum : alpha * sum + beta * y;
  }

  // The first index below `size` at which `isPast` holds, or `size`. Once true, it must stay true.
  template <class Predicate>
  __device__ int firstWhere(int size, Predicate isPast) {
    int low = 0;
    for (int high = size; low < high;) {
      int const middle = low + (high - low) / 2;
      if (isPast(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  template <class T>
  __device__ void multiplyRows(T alpha, Csr<T> a, T const* __restrict__ x, T beta, T* __restrict__ y) {
    for (int const row : elements(a.rows)) {
      T sum = 0;
      int const end = a.offsets[row + 1];
      for (int entry = a.offsets[row]; entry < end; ++entry) {
        sum += a.values[entry] * x[a.indices[entry]];
      }
      finishRow(alpha, sum, beta, y[row]);
    }
  }

  template <class T>
  __device__ void multiplyRows(T alpha, Ell<T> a, T const* __restrict__ x, T beta, T* __restrict__ y) {
    for (int const row : elements(a.rows)) {
      T sum = 0;
      for (int place = 0; place < a.width; ++place) {
        auto const entry = static_cast<std::size_t>(place) * a.rows + row;
        if (int const column = a.indices[entry]; column >= 0) {
          sum += a.values[entry] * x[column];
        }
      }
      finishRow(alpha, sum, beta, y[row]);
    }
  }

  // A search for each row costs the same however uneven the rows are, and stays in bounds on any input.
  __device__ inline void findOffsets(int rows, int entries, int const* rowIndices, int* offsets) {
    for (auto const row : elements(std::int64_t{rows} + 1)) {
      offsets[row] = firstWhere(entries, [=](int entry) { return rowIndices[entry] >= row; });
    }
  }

  // A bitonic network, which needs no memory and whose steps `threads` threads can share. All its comparisons put the
  // smaller index first, so places past the end act as infinite and any length will do.
  template <class T, class Barrier>
  __device__ void sortRow(MutableCsr<T> a, int row, unsigned thread, unsigned threads, Barrier barrier) {
    int* const indices = a.indices + a.offsets[row];
    T* const values = a.values + a.offsets[row];
    auto const length = static_cast<unsigned>(a.offsets[row + 1] - a.offsets[row]);
    for (unsigned sorted = 1; sorted < length; sorted *= 2) {
      for (unsigned distance = sorted; distance > 0; distance /= 2) {
        // Two sorted runs are first compared as mirror images.
        unsigned const partnerBits = distance == sorted ? 2 * sorted - 1 : distance;
        for (unsigned pair = thread;; pair += threads) {
          unsigned const low = 2 * pair - (pair & (distance - 1)), high = low ^ partnerBits;
          if (low >= length) {
            break;
          }
          if (high < length && indices[high] < indices[low]) {
            int const index = indices[low];
            T const value = values[low];
            indices[low] = indices[high];
            values[low] = values[high];
            indices[high] = index;
            values[high] = value;
          }
        }
        barrier();
      }
    }
  }

  template <class T>
  __device__ void sortRows(MutableCsr<T> a, int longest = INT32_MAX) {
    for (int const row : elements(a.rows)) {
      if (a.offsets[row + 1] - a.offsets[row] <= longest) {
        sortRow(a, row, 0, 1, [] {});
      }
    }
  }

}  // namespace septum::sparse::impl
