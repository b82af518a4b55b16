#pragma once

// Hints that stand before a loop. Only the compilers for GPUs get them: g++ has none without a count, and unrolls short
// loops by itself.
#if defined(__CUDA_ARCH__) || defined(SEPTUM_DETAIL_GPU_PASS)
#define SEPTUM_DETAIL_PRAGMA(text) _Pragma(#text)
#define CMS_UNROLL_LOOP _Pragma("unroll")
#define CMS_UNROLL_LOOP_COUNT(count) SEPTUM_DETAIL_PRAGMA(unroll(count))
#define CMS_UNROLL_LOOP_DISABLE _Pragma("unroll 1")
#else
#define CMS_UNROLL_LOOP
#define CMS_UNROLL_LOOP_COUNT(count)
#define CMS_UNROLL_LOOP_DISABLE
#endif

#define CMS_DEVICE_UNROLL_LOOP CMS_UNROLL_LOOP
#define CMS_DEVICE_UNROLL_LOOP_COUNT(count) CMS_UNROLL_LOOP_COUNT(count)
#define CMS_DEVICE_UNROLL_LOOP_DISABLE CMS_UNROLL_LOOP_DISABLE
