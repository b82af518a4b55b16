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
#define SEPTUM_ATOMIC_ON_REALS(name, plain)                                                  \
  template <class T>                                                                         \
    requires std::is_floating_point_v<T>                                                     \
  __device__ T name(T* address, std::type_identity_t<T> value) {                             \
    return plain(address, value);                                                            \
  }                                                                                          \
  template <class T>                                                                         \
    requires std::is_integral_v<T>                                                           \
  [[deprecated("HIP 7 has this only for float and double: use " #plain)]] __device__ T name( \
      T* address, std::type_identity_t<T> value) {                                           \
    return plain(address, value);                                                            \
  }
SEPTUM_ATOMIC_ON_REALS(safeAtomicAdd, atomicAdd)
SEPTUM_ATOMIC_ON_REALS(safeAtomicMin, atomicMin)
SEPTUM_ATOMIC_ON_REALS(safeAtomicMax, atomicMax)
SEPTUM_ATOMIC_ON_REALS(unsafeAtomicAdd, atomicAdd)
SEPTUM_ATOMIC_ON_REALS(unsafeAtomicMin, atomicMin)
SEPTUM_ATOMIC_ON_REALS(unsafeAtomicMax, atomicMax)
#undef SEPTUM_ATOMIC_ON_REALS
