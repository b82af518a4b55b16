#pragma once

#include "HeterogeneousCore/Device/src/Transfer.h"

namespace septum::internal::offload {

  /// The one that suits the back end, for all device modules of the process. It lives as long as any of them, so it
  /// ends before ROCmService resets the devices.
  std::shared_ptr<Transfer> sharedTransfer();

}  // namespace septum::internal::offload
