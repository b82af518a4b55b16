#pragma once

#include <cassert>

#if defined(ALPAKA_ACC_CPU_B_SEQ_T_SEQ_ENABLED) + defined(ALPAKA_ACC_GPU_CUDA_ENABLED) + \
        defined(ALPAKA_ACC_GPU_HIP_ENABLED) >                                            \
    1
#error "A source is compiled for one alpaka back end at a time: leave the ALPAKA_ACC_* macros to ALPAKA_BACKENDS"
#endif
#ifdef ALPAKA_ACC_CPU_B_TBB_T_SEQ_ENABLED
#error "Septum does not have alpaka's back end tbb"
#endif

#if defined(ALPAKA_ACC_GPU_CUDA_ENABLED) || defined(ALPAKA_ACC_GPU_HIP_ENABLED)
#define SEPTUM_ALPAKA_GPU
#endif

#if defined(__CUDACC__) || defined(__HIPCC__)
#define SEPTUM_ALPAKA_DEVICE_COMPILER
#define ALPAKA_FN_ACC __device__
#define ALPAKA_FN_HOST __host__
#define ALPAKA_FN_HOST_ACC __host__ __device__
#else
#define ALPAKA_FN_ACC
#define ALPAKA_FN_HOST
#define ALPAKA_FN_HOST_ACC
#endif

#define ALPAKA_FN_INLINE __attribute__((always_inline)) inline

/// Before a template for both sides, lets it call what is for one side only.
#ifdef __NVCC__
#define ALPAKA_NO_HOST_ACC_WARNING _Pragma("nv_exec_check_disable")
#else
#define ALPAKA_NO_HOST_ACC_WARNING
#endif

#define ALPAKA_ASSERT(...) assert((__VA_ARGS__))
#define ALPAKA_ASSERT_ACC(...) assert((__VA_ARGS__))
#define ALPAKA_ASSERT_OFFLOAD(...) assert((__VA_ARGS__))

#define ALPAKA_STATIC_ACC_MEM_GLOBAL \
  static_assert(false, "Septum does not have alpaka's global device variables: pass a buffer's data() to the kernel");
#define ALPAKA_STATIC_ACC_MEM_CONSTANT ALPAKA_STATIC_ACC_MEM_GLOBAL
