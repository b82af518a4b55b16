#pragma once

#include <array>
#include <cstdint>
#include <mutex>

#include "HeterogeneousCore/HIPRuntime/src/cpu/Device.h"

/// It only keeps the accounts: freed memory goes back to the C library, so what is reserved is what is used.
/// It is never deleted, since its allocations may outlive it, and so that a stale handle is an error.
struct ihipMemPoolHandle_t {
  ihipMemPoolHandle_t(int device, size_t maxBytes);

  /// False if that would exceed its limit.
  bool take(size_t bytes);
  void giveBack(size_t bytes);

  int const device;
  size_t const maxBytes;
  std::atomic<bool> alive = true;
  std::mutex mutex;
  /// By hipMemPoolAttr.
  std::array<std::uint64_t, hipMemPoolAttrUsedMemHigh + 1> attributes{0, 1, 1, 1};
  std::array<hipMemAccessFlags, septum::internal::maxDevices> access{};
};

namespace septum::internal {
  using MemoryPool = ihipMemPoolHandle_t;
}
