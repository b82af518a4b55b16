// Lets clangd and clang-tidy read a .hip.cc file with the cpu back end's headers. No build includes it.
#pragma once

// Those headers do not mark device functions, so let any function be called from anywhere.
#pragma clang force_cuda_host_device begin

#define __septum_global__ __attribute__((global))
#define __septum_shared__

#include <hip/hip_runtime.h>

// What clang makes of <<<...>>>; the name depends on its version.
extern "C" int hipConfigureCall(dim3, dim3, size_t = 0, hipStream_t = nullptr);
extern "C" int __hipPushCallConfiguration(dim3, dim3, size_t = 0, hipStream_t = nullptr);
