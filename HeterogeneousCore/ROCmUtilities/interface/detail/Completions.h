#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>

#include <hip/hip_runtime.h>

// The service behind `whenDone`: the one place that notices that device work has ended.
namespace septum::internal {

  /// A stream whose own kernels count its progress in pinned memory, where the host reads it with no call of the
  /// driver.
  struct StreamProgress {
    int device;
    hipStream_t stream;
    std::uint64_t* counter;

    bool hasReached(std::uint64_t value) const {
      return std::atomic_ref(*counter).load(std::memory_order_acquire) >= value;
    }
  };

  /// As `whenDone`, for work that ends with a kernel that writes `value`, and much quicker if that work is brief. The
  /// kernel must have been queued, and `progress` must live until the callback is called.
  void whenReached(StreamProgress const& progress,
                   std::uint64_t value,
                   std::function<void(std::exception_ptr)> callback);

  /// Waits for all callbacks, and frees the service's events, which would not survive hipDeviceReset.
  void finishCompletions();

}  // namespace septum::internal
