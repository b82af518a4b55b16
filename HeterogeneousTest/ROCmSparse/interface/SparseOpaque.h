#pragma once

#include <type_traits>

#include "HeterogeneousTest/ROCmSparse/interface/Matrices.h"

// The functions of SparseWrapper.h on host memory: each makes the whole round trip to the device. A bad size, pointer,
// offset or index throws std::invalid_argument before anything is written.
namespace septum::sparse::opaque {

  template <Real T>
  void csrmv(std::type_identity_t<T> alpha, Csr<T> const& a, T const* x, std::type_identity_t<T> beta, T* y);

  template <Real T>
  void ellmv(std::type_identity_t<T> alpha, Ell<T> const& a, T const* x, std::type_identity_t<T> beta, T* y);

  void coo2csr(int rows, int entries, int const* rowIndices, int* offsets);

  template <Real T>
  void csrsort(MutableCsr<T> const& a);

}  // namespace septum::sparse::opaque
