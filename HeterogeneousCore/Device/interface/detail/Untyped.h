#pragma once

#include <functional>

#include "HeterogeneousCore/Device/interface/detail/RowPartition.h"

// What the queue's templates pass to code that knows neither rows nor kernels by type.
namespace septum::internal::offload {

  /// A table's columns on the device.
  struct UntypedView {
    void const* const* columns;
    RowPartition partition;
  };

  /// Keeps a kernel's arguments but for the table that it fills. Given that, it calls `launch` with the addresses of
  /// all.
  using FillArguments = std::function<void(UntypedView const& table, std::function<void(void**)> const& launch)>;

}  // namespace septum::internal::offload
