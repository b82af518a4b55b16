#pragma once

#include <functional>
#include <span>

#include "HeterogeneousCore/Device/src/HostTables.h"

namespace septum::internal::offload {

  /// Joins each input's events, and takes all that is not on the device yet there in one copy.
  void uploadTables(QueuedWork& work, std::span<HostTables> inputs);

  /// `fill` is handed room on the host for the bytes, and their address on the device, which is also the result.
  void* uploadFilled(QueuedWork& work,
                     std::size_t bytes,
                     Lifetime lifetime,
                     std::function<void(char* host, char* device)> const& fill);

}  // namespace septum::internal::offload
