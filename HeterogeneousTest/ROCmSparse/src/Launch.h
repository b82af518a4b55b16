#pragma once

#include <hip/hip_runtime_api.h>

#include "HeterogeneousTest/ROCmSparse/interface/Matrices.h"
#include "HeterogeneousTest/ROCmSparse/interface/Tiling.h"

// The launches behind the wrappers, which have checked the arguments.
namespace septum::sparse::impl {

  struct RowSurvey {
    int longestRow = 0;
    int hasBadOffsets = 0;
  };

  // Waits for the stream.
  RowSurvey surveyRows(int rows, int entries, int const* offsets, hipStream_t stream);

  void launchCoo2csr(int rows, int entries, int const* rowIndices, int* offsets, hipStream_t stream);

  // These need at least one row.
  template <Real T>
  struct Launch {
    // Waits for the stream.
    static Tiling<T> cutIntoTiles(Csr<T> a, int longestRow, hipStream_t stream);
    static void csrmvByTiles(T alpha, Csr<T> a, T const* x, T beta, T* y, Tiling<T>& tiling, hipStream_t stream);
    static void csrmvByRows(T alpha, Csr<T> a, T const* x, T beta, T* y, hipStream_t stream);
    static void ellmv(T alpha, Ell<T> a, T const* x, T beta, T* y, hipStream_t stream);
    static void csrsortByRows(MutableCsr<T> a, hipStream_t stream);
    static void csrsortByBlocks(MutableCsr<T> a, hipStream_t stream);
  };

}  // namespace septum::sparse::impl
