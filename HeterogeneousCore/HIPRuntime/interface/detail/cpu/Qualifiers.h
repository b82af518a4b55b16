#pragma once

#ifdef __HIPCC__
// Markers for septum.hiprewrite, which runs after the preprocessor.
#define __global__ __septum_global__
#define __shared__ __septum_shared__
#define __launch_bounds__(...) __septum_launch_bounds__(__VA_ARGS__)
#else
#define __launch_bounds__(...)
#define __global__
#define __shared__
#endif

#ifdef SEPTUM_MARK_DEVICE_CODE
#define __device__ __septum_device__
#else
#define __device__
#endif

#define __host__
#define __constant__
#define __managed__
#define __align__(bytes) __attribute__((aligned(bytes)))
// Not always_inline, which g++ makes an error where the GPU compilers give up quietly. Kernels are flattened anyway.
#define __forceinline__ inline
// Empty, since the standard library writes __attribute__((__noinline__)).
#define __noinline__
