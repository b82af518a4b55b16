#pragma once

// hipLaunchKernelEx, for cpu, cuda and a ROCm that lacks it. Included by hip_runtime_api.h, after HIP's basic types.

#define SEPTUM_SUPPLIES_EXTENDED_LAUNCH

// A ROCm that defines this macro has the two types already, for its graphs.
#ifndef hipKernelNodeAttrValue
enum hipLaunchAttributeID : int { hipLaunchAttributeCooperative = 2 };

union hipLaunchAttributeValue {
  char pad[64];
  int cooperative;
};
#endif

struct hipLaunchAttribute {
  hipLaunchAttributeID id;
  char pad[8 - sizeof(hipLaunchAttributeID)];
  union {
    hipLaunchAttributeValue val;
    hipLaunchAttributeValue value;
  };
};

struct hipLaunchConfig_t {
  dim3 gridDim;
  dim3 blockDim;
  size_t dynamicSmemBytes;
  hipStream_t stream;
  hipLaunchAttribute* attrs;
  unsigned numAttrs;
};

hipError_t hipLaunchKernelExC(hipLaunchConfig_t const* config, void const* kernel, void** arguments);

template <class... Parameters, class... Arguments>
hipError_t hipLaunchKernelEx(hipLaunchConfig_t const* config, void (*kernel)(Parameters...), Arguments&&... arguments) {
  static_assert(sizeof...(Parameters) == sizeof...(Arguments), "the kernel takes another number of arguments");
  auto const launch = [&](Parameters... converted) {
    void* pointers[] = {static_cast<void*>(&converted)..., nullptr};
    return hipLaunchKernelExC(config, reinterpret_cast<void const*>(kernel), pointers);
  };
  return launch(static_cast<Arguments&&>(arguments)...);
}
