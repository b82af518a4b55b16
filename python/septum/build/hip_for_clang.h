// Lets clangd and clang-tidy read a .hip.cc file with the cpu back end's headers. No build includes it.
#pragma once

#define __septum_shared__
#define __septum_launch_bounds__(...)

#ifndef __HIP__  // read as plain C++, which has no <<<...>>>
#define __septum_global__
#include <hip/hip_runtime.h>
#else
#define __septum_global__ __attribute__((global))
#include <hip/hip_runtime.h>

#undef __host__
#undef __device__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))

// What clang makes of <<<...>>>; the name depends on its version.
extern "C" int hipConfigureCall(dim3, dim3, size_t = 0, hipStream_t = nullptr);
extern "C" int __hipPushCallConfiguration(dim3, dim3, size_t = 0, hipStream_t = nullptr);
#endif
