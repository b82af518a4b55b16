#include "HeterogeneousCore/Device/src/Call.h"

#include "HeterogeneousCore/Device/interface/Queue.h"
#include "HeterogeneousCore/HIPRuntime/interface/detail/Checking.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal::offload {

  namespace {
    /// Keeps the CPU back end from handing work to another thread, when this one is about to wait for it.
    struct OwnThreadScope {
      explicit OwnThreadScope(bool isWanted) { promiseToWait(isWanted); }
      OwnThreadScope(OwnThreadScope const&) = delete;
      OwnThreadScope& operator=(OwnThreadScope const&) = delete;
      ~OwnThreadScope() { promiseToWait(false); }
    };
  }  // namespace

  Call::Call(DeviceModule const& module, Wiring& wiring, Batch const& batch)
      : module_(module), wiring_(wiring), transfer_(*wiring.transfer), batch_(batch), inputs_(wiring, batch) {}

  std::unique_ptr<LaunchedCall> Call::prepare() {
    ProductStore const* const single = wiring_.batches ? nullptr : batch_.parts().front().stores[0];
    DeviceStream& stream =
        transfer_.chooseStream({inputs_.firstOnDevice(), batch_.size(), single, wiring_.launches, wiring_.onlyStream});
    auto launched = std::make_unique<LaunchedCall>(wiring_, stream, static_cast<unsigned>(batch_.size()));
    launched_ = launched.get();
    return launched;
  }

  std::size_t Call::run(edm::WaitingTaskHolder holder) {
    std::unique_lock lock(transfer_.devices.oneCallAtATime, std::defer_lock);
    if (transfer_.devices.settings.isSynchronous)
      lock.lock();
    OwnThreadScope const ownThread(transfer_.waitsAtOnce());
    try {
      DeviceScope const scope(work().stream.device);
      launched_->begin();
      launched_->endStage(inputs_.bring(work()) ? Timeline::Stage::Upload : Timeline::Stage::Other);
      queueKernels();
      launched_->endKernels();
    } catch (...) {
      std::rethrow_exception(launched_->abandon());
    }
    inputs_.shareUploads(*launched_);
    std::size_t const bytes = work().bytesUsed;
    launched_->holdEvents(std::move(holder));
    return bytes;
  }

  void Call::queueKernels() {
    bool* accepted = nullptr;
    if (wiring_.role == DeviceModule::Role::Filter) {
      accepted = static_cast<bool*>(work().allocate(batch_.size(), Lifetime::Events));
      launched_->verdicts = {accepted, batch_.size()};
    }
    device::Queue queue(*this);
    module_.runOnDevice(queue, accepted);
    if (hasLentStream_)
      hipCheck(hipGetLastError(), "the module has launched something with <<<>>>");
  }

}  // namespace septum::internal::offload
