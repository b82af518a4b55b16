#pragma once

// Makes thrust::hip the device system of CCCL's Thrust, unless the program has chosen another.

#ifdef THRUST_DEVICE_SYSTEM
#include_next <thrust/detail/config/device_system.h>
#else
#define SEPTUM_THRUST_ON_HIP
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_CPP
#include_next <thrust/detail/config/device_system.h>
#undef __THRUST_DEVICE_SYSTEM_NAMESPACE
#define __THRUST_DEVICE_SYSTEM_NAMESPACE hip
// One header serves every algorithm.
#undef __THRUST_DEVICE_SYSTEM_ALGORITH_DETAIL_HEADER_INCLUDE
// clang-format off
#define __THRUST_DEVICE_SYSTEM_ALGORITH_DETAIL_HEADER_INCLUDE(name) <thrust/system/hip/execution_policy.h>
// clang-format on
#endif
