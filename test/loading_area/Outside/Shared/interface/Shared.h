#pragma once

#include <cstddef>

#include <hip/hip_runtime.h>

// A user's library whose one source file holds both device code and host state.
namespace outside {

  extern int timesConstructed;  // counted by a static constructor
  int countCall();              // counted in a function's static variable
  float* exchangeMemory(float* deviceMemory);

  __device__ void doubleAll(float const* in, float* out, std::size_t size);
  __global__ void doubleKernel(float const* in, float* out, std::size_t size);

}  // namespace outside
