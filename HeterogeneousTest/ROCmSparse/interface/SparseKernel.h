#pragma once

#include <hip/hip_runtime.h>

#include "HeterogeneousTest/ROCmSparse/interface/Matrices.h"

// Each calls its namesake in SparseDevice.h, on a grid of any shape.
namespace septum::sparse::kernel {

  __global__ void csrmv(float alpha, Csr<float> a, float const* x, float beta, float* y);
  __global__ void csrmv(double alpha, Csr<double> a, double const* x, double beta, double* y);
  __global__ void ellmv(float alpha, Ell<float> a, float const* x, float beta, float* y);
  __global__ void ellmv(double alpha, Ell<double> a, double const* x, double beta, double* y);

  __global__ void coo2csr(int rows, int entries, int const* rowIndices, int* offsets);

  __global__ void csrsort(MutableCsr<float> a);
  __global__ void csrsort(MutableCsr<double> a);

}  // namespace septum::sparse::kernel
