#pragma once

#include_next <hip/hip_runtime_api.h>

#if HIP_VERSION < 50300000
inline constexpr auto hipLimitStackSize = static_cast<hipLimit_t>(0);
inline hipError_t hipDeviceSetLimit(hipLimit_t, size_t) { return hipErrorUnsupportedLimit; }
#endif

#if HIP_VERSION < 60500000
#include "HeterogeneousCore/HIPRuntime/interface/detail/api/ExtendedLaunch.h"
#endif
