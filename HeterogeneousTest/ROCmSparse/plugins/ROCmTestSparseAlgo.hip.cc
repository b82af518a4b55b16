#include "HeterogeneousTest/ROCmSparse/plugins/ROCmTestSparseAlgo.h"

#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"
#include "HeterogeneousTest/ROCmSparse/interface/SparseDevice.h"
#include "HeterogeneousTest/ROCmSparse/interface/SparseKernel.h"

namespace septum::sparse::impl {

  // An uneven grid, since any must do.
  constexpr int blocks = 7, threads = 45;

  template <class T>
  __global__ void ownCsrmv(T alpha, Csr<T> a, T const* x, T beta, T* y) {
    device::csrmv(alpha, a, x, beta, y);
  }

  template <class T>
  __global__ void ownEllmv(T alpha, Ell<T> a, T const* x, T beta, T* y) {
    device::ellmv(alpha, a, x, beta, y);
  }

  __global__ void ownCoo2csr(int rows, int entries, int const* rowIndices, int* offsets) {
    device::coo2csr(rows, entries, rowIndices, offsets);
  }

  template <class T>
  __global__ void ownCsrsort(MutableCsr<T> a) {
    device::csrsort(a);
  }

  template <Kernels kernels, class T>
  void Algo<kernels, T>::csrmv(T alpha, Csr<T> const& a, T const* x, T beta, T* y) {
    if (kernels == Kernels::own) {
      ownCsrmv<<<blocks, threads>>>(alpha, a, x, beta, y);
    } else {
      kernel::csrmv<<<blocks, threads>>>(alpha, a, x, beta, y);
    }
    hipCheck(hipGetLastError());
  }

  template <Kernels kernels, class T>
  void Algo<kernels, T>::ellmv(T alpha, Ell<T> const& a, T const* x, T beta, T* y) {
    if (kernels == Kernels::own) {
      ownEllmv<<<blocks, threads>>>(alpha, a, x, beta, y);
    } else {
      kernel::ellmv<<<blocks, threads>>>(alpha, a, x, beta, y);
    }
    hipCheck(hipGetLastError());
  }

  template <Kernels kernels, class T>
  void Algo<kernels, T>::coo2csr(int rows, int entries, int const* rowIndices, int* offsets) {
    if (kernels == Kernels::own) {
      ownCoo2csr<<<blocks, threads>>>(rows, entries, rowIndices, offsets);
    } else {
      kernel::coo2csr<<<blocks, threads>>>(rows, entries, rowIndices, offsets);
    }
    hipCheck(hipGetLastError());
  }

  template <Kernels kernels, class T>
  void Algo<kernels, T>::csrsort(MutableCsr<T> const& a) {
    if (kernels == Kernels::own) {
      ownCsrsort<<<blocks, threads>>>(a);
    } else {
      kernel::csrsort<<<blocks, threads>>>(a);
    }
    hipCheck(hipGetLastError());
  }

  template struct Algo<Kernels::own, float>;
  template struct Algo<Kernels::own, double>;
  template struct Algo<Kernels::library, float>;
  template struct Algo<Kernels::library, double>;

}  // namespace septum::sparse::impl
