#pragma once

#include <memory>

#include "HeterogeneousCore/Device/src/Inputs.h"

namespace septum::internal::offload {

  /// One call of a device module: its inputs, the module's own method, and its downloads.
  class Call {
  public:
    Call(DeviceModule const& module, Wiring& wiring, Batch const& batch);

    /// The caller must keep the work until the events have ended, also if `run` throws.
    std::unique_ptr<QueuedWork> makeWork();
    /// Keeps the holder only if the host needs the result.
    void run(edm::WaitingTaskHolder holder);

  private:
    friend class device::Queue;

    DeviceStream& chooseStream() const;
    bool queueAll();
    Ticket download(bool const* accepted);
    std::exception_ptr abandon();

    DeviceModule const& module_;
    Wiring& wiring_;
    Batch const& batch_;
    Inputs inputs_;
    QueuedWork* work_ = nullptr;
    /// The number of the kernel that is being waited for in the synchronous mode, from 1; otherwise 0.
    unsigned awaitedLaunch_ = 0;
    unsigned launches_ = 0;
    bool hasLentStream_ = false;
  };

}  // namespace septum::internal::offload
