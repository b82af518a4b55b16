#pragma once

#include "HeterogeneousTest/ROCmSparse/interface/Matrices.h"

namespace septum::sparse::impl {

  // Whose kernels are launched: the plugin's own, which call the library's device functions, or the library's.
  enum class Kernels { own, library };

  // These take device pointers, use the default stream, and do not wait.
  template <Kernels kernels, class T>
  struct Algo {
    static void csrmv(T alpha, septum::sparse::Csr<T> const& a, T const* x, T beta, T* y);
    static void ellmv(T alpha, septum::sparse::Ell<T> const& a, T const* x, T beta, T* y);
    static void coo2csr(int rows, int entries, int const* rowIndices, int* offsets);
    static void csrsort(septum::sparse::MutableCsr<T> const& a);
  };

}  // namespace septum::sparse::impl
