#pragma once

#include <hip/hip_runtime.h>

namespace septum::internal::offload {

  /// Where each event's rows begin. Both arrays have `events + 1` entries; null stands for multiples of `stride`.
  struct RowPartition {
    /// On the device.
    unsigned const* offsets = nullptr;
    /// On the host: the offsets if each event had as many rows as it may have.
    unsigned const* limits = nullptr;
    unsigned events = 0;
    unsigned stride = 0;
    /// The most rows of all events together. Unless it is exact, that may be fewer than the limits add up to.
    unsigned capacity = 0;
    /// Whether the limits are the offsets.
    bool isExact = true;

    unsigned limit(unsigned event) const { return limits ? limits[event] : event * stride; }
    unsigned mostRowsOf(unsigned event) const { return limit(event + 1) - limit(event); }
  };

  /// How many of the sorted values are below the bound.
  __host__ __device__ inline unsigned countBelow(unsigned const* values, unsigned count, unsigned bound) {
    unsigned low = 0;
    while (low < count) {
      unsigned const middle = low + (count - low) / 2;
      if (values[middle] < bound)
        low = middle + 1;
      else
        count = middle;
    }
    return low;
  }

}  // namespace septum::internal::offload
