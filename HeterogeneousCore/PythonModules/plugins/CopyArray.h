#pragma once

#include <cstddef>

#include <hip/hip_runtime.h>

#include "FWCore/Columns/interface/Column.h"

namespace septum::internal {

  /// Rows of numbers on a device. The steps are in bytes, and may be 0 or negative.
  struct StridedArray {
    static StridedArray packed(void const* data, Number type, std::size_t rows, std::size_t numbersInRow);

    char const* data;
    Number type;
    std::size_t rows, numbersInRow;
    std::ptrdiff_t rowStep, numberStep;
  };

  /// Queues a copy that lies row after row, and has the same type or a wider one.
  void copyArray(hipStream_t stream, void* to, Number type, StridedArray const& from);

}  // namespace septum::internal
