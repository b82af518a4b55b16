#pragma once

#include <memory>

#include "HeterogeneousCore/Device/src/Inputs.h"

namespace septum::internal::offload {

  /// One call of a device module, while its thread is in it: the inputs, and the module's own method.
  class Call {
  public:
    Call(DeviceModule const& module, Wiring& wiring, Batch const& batch);

    /// The caller must keep the result until the events have ended, also if `run` throws.
    std::unique_ptr<LaunchedCall> prepare();
    /// Keeps the holder only if the host needs the result. Returns how much of the device's memory the call needs.
    std::size_t run(edm::WaitingTaskHolder holder);

  private:
    friend class device::Queue;
    friend class UntypedQueue;

    QueuedWork& work() const { return launched_->work; }
    void queueKernels();

    DeviceModule const& module_;
    Wiring& wiring_;
    Transfer& transfer_;
    Batch const& batch_;
    Inputs inputs_;
    LaunchedCall* launched_ = nullptr;
    unsigned launches_ = 0;
    bool hasLentStream_ = false;
  };

}  // namespace septum::internal::offload
