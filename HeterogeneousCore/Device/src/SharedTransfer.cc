#include "HeterogeneousCore/Device/src/SharedTransfer.h"

#include <mutex>

#include "HeterogeneousCore/Device/src/GpuTransfer.h"
#include "HeterogeneousCore/Device/src/HostTransfer.h"
#include "HeterogeneousCore/ROCmUtilities/interface/detail/DeviceAccess.h"

namespace septum::internal::offload {

  std::shared_ptr<Transfer> sharedTransfer() {
    static std::mutex mutex;
    static std::weak_ptr<Transfer> current;
    std::lock_guard const lock(mutex);
    auto transfer = current.lock();
    if (!transfer)
      current = transfer = kernelsUseHostMemory() ? makeHostTransfer() : makeGpuTransfer();
    return transfer;
  }

  std::shared_ptr<Devices> sharedDevices() {
    auto const transfer = sharedTransfer();
    return {transfer, &transfer->devices};
  }

}  // namespace septum::internal::offload
