#pragma once

/// Marks a function that both host code and kernels may call. Unlike `__host__ __device__`, it needs no GPU header.
#if defined(__CUDACC__) || defined(__HIP__)
#define SEPTUM_HOST_DEVICE __attribute__((host)) __attribute__((device))
#else
#define SEPTUM_HOST_DEVICE
#endif
