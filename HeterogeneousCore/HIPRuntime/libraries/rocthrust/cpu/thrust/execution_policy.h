#pragma once

// CCCL's header, less `thrust::host` and `thrust::device` where system/hip/execution_policy.h has defined them.

// clang-format off
#include <thrust/detail/config.h>
// All that it includes comes first, so that the macros reach only its own text.
#include <thrust/detail/execution_policy.h>
#include <thrust/detail/seq.h>
#include __THRUST_HOST_SYSTEM_ALGORITH_HEADER_INCLUDE(execution_policy.h)
#include __THRUST_DEVICE_SYSTEM_ALGORITH_HEADER_INCLUDE(execution_policy.h)
// clang-format on

#pragma push_macro("host")
#pragma push_macro("device")
#ifdef SEPTUM_THRUST_HAS_POLICIES
#define host unusedHostPolicy
#define device unusedDevicePolicy
#endif
#include_next <thrust/execution_policy.h>
#pragma pop_macro("device")
#pragma pop_macro("host")
