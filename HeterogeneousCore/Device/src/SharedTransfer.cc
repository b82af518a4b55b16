#include "HeterogeneousCore/Device/src/SharedTransfer.h"

#include <mutex>

#include "HeterogeneousCore/Device/src/GpuTransfer.h"
#include "HeterogeneousCore/Device/src/HostTransfer.h"
#include "HeterogeneousCore/HIPRuntime/interface/Backend.h"
#include "HeterogeneousCore/HIPRuntime/interface/detail/Checking.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal::offload {

  namespace {
    std::shared_ptr<Transfer> makeTransfer() {
      int devices = 0;
      hipCheck(hipGetDeviceCount(&devices));
      // The checking mode and several CPU devices are there to test what a GPU needs.
      return backendName() == "cpu" && devices == 1 && !isChecking() ? makeHostTransfer() : makeGpuTransfer();
    }
  }  // namespace

  std::shared_ptr<Transfer> sharedTransfer() {
    static std::mutex mutex;
    static std::weak_ptr<Transfer> current;
    std::lock_guard const lock(mutex);
    auto transfer = current.lock();
    if (!transfer)
      current = transfer = makeTransfer();
    return transfer;
  }

  std::shared_ptr<Devices> sharedDevices() {
    auto const transfer = sharedTransfer();
    return {transfer, &transfer->devices};
  }

}  // namespace septum::internal::offload
