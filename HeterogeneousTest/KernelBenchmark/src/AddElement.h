#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>

namespace septum::internal {
  __device__ inline void addElement(float const* __restrict__ in1,
                                    float const* __restrict__ in2,
                                    float* __restrict__ out,
                                    std::size_t size) {
    if (std::size_t const i = blockIdx.x * blockDim.x + threadIdx.x; i < size) {
      out[i] = in1[i] + in2[i];
    }
  }

  /// The same, behind the boundary of a shared library.
  __device__ void addElementInLibrary(float const* __restrict__ in1,
                                      float const* __restrict__ in2,
                                      float* __restrict__ out,
                                      std::size_t size);
}  // namespace septum::internal
