#pragma once

#include <cstddef>
#include <cstdint>

#include "FWCore/Table/interface/HostDevice.h"

#define SOA_HOST_DEVICE SEPTUM_HOST_DEVICE
#if defined(__CUDACC__) || defined(__HIP__)
#define SOA_HOST_ONLY __attribute__((host))
#define SOA_DEVICE_ONLY __attribute__((device))
#else
#define SOA_HOST_ONLY
#define SOA_DEVICE_ONLY
#endif
#define SOA_INLINE inline __attribute__((always_inline))

namespace cms::soa {

  using size_type = std::int32_t;
  using byte_size_type = std::size_t;

  struct CacheLineSize {
    static constexpr byte_size_type defaultSize = 128;
  };

  /// Whether a layout refuses a buffer that is not aligned as its items are.
  struct AlignmentEnforcement {
    static constexpr bool relaxed = false, enforced = true;
  };

  /// A promise that a view's columns do not overlap. The code is the same with and without it.
  namespace RestrictQualify {
    inline constexpr bool enabled = true, disabled = false, Default = enabled;
  }

  /// Whether a view checks the index of a row. With `extended`, the error names the caller's file and line.
  namespace RangeChecking {
    inline constexpr int disabled = 0, enabled = 1, extended = 2, Default = enabled;
  }

}  // namespace cms::soa
