#pragma once

#include <hip/hip_runtime.h>

namespace passes {
  inline constexpr int onHost = 1, onDevice = 2;

  /// Defined in other files.
  __host__ __device__ int sideElsewhere();
  int sideInHostSource();

  __host__ __device__ inline int side() {
#ifdef __HIP_DEVICE_COMPILE__
    return onDevice;
#else
    return onHost;
#endif
  }

  template <class T>
  __host__ __device__ T sideThroughTemplate() {
    return side();
  }
}  // namespace passes
