#pragma once

// From 6.2 to 6.4, ROCm has the warp functions with a mask only on request.
#ifndef HIP_ENABLE_WARP_SYNC_BUILTINS
#define HIP_ENABLE_WARP_SYNC_BUILTINS
#endif

#include_next <hip/hip_runtime.h>
// ROCm's header may have found its own copy of this one.
#include <hip/hip_runtime_api.h>

#ifdef __HIPCC__
#include "HeterogeneousCore/HIPRuntime/interface/detail/rocm/Intrinsics.h"
#endif

// For the framework's headers, since naming HIP's macro would cost each of their users a second pass on the CPU.
#ifdef __HIP_DEVICE_COMPILE__
#define SEPTUM_DETAIL_GPU_PASS
#endif
