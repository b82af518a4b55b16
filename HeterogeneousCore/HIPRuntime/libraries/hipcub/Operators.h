#pragma once

// What hipCUB has and CUB 3 no longer does, so that cpu and cuda both need it.

#include <hip/hip_runtime.h>

#define HIPCUB_WARP_THREADS 32
#define HIPCUB_DEVICE_WARP_THREADS 32
#define HIPCUB_HOST_WARP_THREADS ::hipcub::detail::warpSizeOfDevice()
#define HIPCUB_HOST_DEVICE __host__ __device__
#define HIPCUB_DEVICE __device__
#define HIPCUB_HOST __host__
#define HipcubDebug(...) ::hipcub::Debug((__VA_ARGS__), __FILE__, __LINE__)

namespace hipcub {
#define SEPTUM_CUB_OPERATOR(Name, result)                                         \
  struct Name {                                                                   \
    template <class A, class B>                                                   \
    __host__ __device__ constexpr auto operator()(A const& a, B const& b) const { \
      return result;                                                              \
    }                                                                             \
  };
  SEPTUM_CUB_OPERATOR(Sum, a + b)
  SEPTUM_CUB_OPERATOR(Difference, a - b)
  SEPTUM_CUB_OPERATOR(Division, a / b)
  SEPTUM_CUB_OPERATOR(Min, b < a ? b : a)
  SEPTUM_CUB_OPERATOR(Max, a < b ? b : a)
  SEPTUM_CUB_OPERATOR(Equality, a == b)
  SEPTUM_CUB_OPERATOR(Inequality, a != b)
#undef SEPTUM_CUB_OPERATOR

  __device__ inline unsigned RowMajorTid(int width, int height, int) {
    return (threadIdx.z * height + threadIdx.y) * width + threadIdx.x;
  }
  __device__ inline unsigned LaneId() { return __lane_id(); }
  __device__ inline unsigned WarpId() { return hipcub::RowMajorTid(blockDim.x, blockDim.y, blockDim.z) / warpSize; }

  inline hipError_t Debug(hipError_t error, char const* file, int line) {
    if (error != hipSuccess) {
      std::fprintf(stderr, "%s:%d: %s\n", file, line, hipGetErrorString(error));
    }
    return error;
  }

  namespace detail {
    inline int warpSizeOfDevice() {
      int device = 0, size = 0;
      static_cast<void>(hipGetDevice(&device));
      static_cast<void>(hipDeviceGetAttribute(&size, hipDeviceAttributeWarpSize, device));
      return size;
    }
  }  // namespace detail
}  // namespace hipcub
