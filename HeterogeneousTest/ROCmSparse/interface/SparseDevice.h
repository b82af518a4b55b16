#pragma once

#include <hip/hip_runtime.h>

#include "HeterogeneousTest/ROCmSparse/interface/Matrices.h"

// Call these from every thread of a grid of any shape; each row is one thread's. They check nothing.
namespace septum::sparse::device {

  // y = alpha * a * x + beta * y. If beta is 0, y is not read.
  __device__ void csrmv(float alpha, Csr<float> a, float const* x, float beta, float* y);
  __device__ void csrmv(double alpha, Csr<double> a, double const* x, double beta, double* y);
  __device__ void ellmv(float alpha, Ell<float> a, float const* x, float beta, float* y);
  __device__ void ellmv(double alpha, Ell<double> a, double const* x, double beta, double* y);

  // Turns each entry's row, in rising order, into the rows + 1 offsets of a Csr.
  __device__ void coo2csr(int rows, int entries, int const* rowIndices, int* offsets);

  // Sorts each row's entries by column. Those of one column may change places.
  __device__ void csrsort(MutableCsr<float> a);
  __device__ void csrsort(MutableCsr<double> a);

}  // namespace septum::sparse::device
