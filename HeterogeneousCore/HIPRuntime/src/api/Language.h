#pragma once

// The parts of HIP's kernel language that are spelled alike on cpu and cuda.

// Programs count on these, which AMD's header brings.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <type_traits>

#define hipLaunchKernelGGL(kernel, grid, block, sharedBytes, stream, ...) \
  do {                                                                    \
    kernel<<<(grid), (block), (sharedBytes), (stream)>>>(__VA_ARGS__);    \
  } while (false)

#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

__device__ inline unsigned __lane_id() {
  return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) & (warpSize - 1);
}

// AMD's choice between hardware atomics and a loop.
#define SEPTUM_SAFE_AND_UNSAFE(operation)                                           \
  template <class T>                                                                \
  __device__ T safeAtomic##operation(T* address, std::type_identity_t<T> value) {   \
    return atomic##operation(address, value);                                       \
  }                                                                                 \
  template <class T>                                                                \
  __device__ T unsafeAtomic##operation(T* address, std::type_identity_t<T> value) { \
    return atomic##operation(address, value);                                       \
  }
SEPTUM_SAFE_AND_UNSAFE(Add)
SEPTUM_SAFE_AND_UNSAFE(Min)
SEPTUM_SAFE_AND_UNSAFE(Max)
#undef SEPTUM_SAFE_AND_UNSAFE
