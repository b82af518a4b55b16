#pragma once

#include "HeterogeneousCore/Device/src/Transfer.h"

namespace septum::internal::offload {

  /// For devices with memory of their own, whose work the host does not wait for.
  std::shared_ptr<Transfer> makeGpuTransfer();

}  // namespace septum::internal::offload
