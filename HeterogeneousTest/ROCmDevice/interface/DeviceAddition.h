#pragma once

#include <cstddef>

#include <hip/hip_runtime.h>

namespace cms::rocmtest {

  // out[i] = in1[i] + in2[i]. Call it from every thread of a one-dimensional grid of any size.
  __device__ void add_vectors_f(float const* __restrict__ in1,
                                float const* __restrict__ in2,
                                float* __restrict__ out,
                                std::size_t size);
  __device__ void add_vectors_d(double const* __restrict__ in1,
                                double const* __restrict__ in2,
                                double* __restrict__ out,
                                std::size_t size);

}  // namespace cms::rocmtest
