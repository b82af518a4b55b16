#pragma once

#include "HeterogeneousCore/Device/src/Transfer.h"

namespace septum::internal::offload {

  /// For the CPU as the only device: kernels run on the module's own thread, and use the host's tables where they lie.
  std::shared_ptr<Transfer> makeHostTransfer();

}  // namespace septum::internal::offload
