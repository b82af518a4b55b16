#pragma once

#include <cuda_fp16.h>
#include <hip/hip_runtime.h>

#include "HeterogeneousCore/HIPRuntime/interface/detail/api/NarrowConstants.h"

#ifdef __CUDACC__
__device__ inline __half2 __hisinf2(__half2 a) { return __floats2half2_rn(__hisinf(a.x) != 0, __hisinf(a.y) != 0); }
__device__ inline __half2 unsafeAtomicAdd(__half2* address, __half2 value) { return atomicAdd(address, value); }
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
__device__ inline __half unsafeAtomicAdd(__half* address, __half value) { return atomicAdd(address, value); }
#endif
#endif
