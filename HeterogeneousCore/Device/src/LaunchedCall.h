#pragma once

#include <memory>
#include <span>
#include <vector>

#include "FWCore/Engine/interface/Batch.h"
#include "HeterogeneousCore/Device/src/Wiring.h"

namespace septum::internal::offload {

  /// What stays of a call until its events have ended: its work, and the products that each event is to get.
  class LaunchedCall final : public BatchState {
  public:
    LaunchedCall(Wiring const& wiring, DeviceStream& stream, unsigned events);

    // The steps of a call, in order. The stream's device must be current for the first three.

    void begin();
    void endStage(Timeline::Stage stage) {
      if (timeline_)
        timeline_->endStage(stage);
    }
    /// Queues what follows the module's kernels, and closes the work.
    void conclude();
    /// Keeps the holder for as long as the host needs to wait.
    void holdEvents(edm::WaitingTaskHolder holder);

    /// In a handler, in place of the remaining steps. Returns the error to report. `launch` is the number of the
    /// kernel that was being waited for, from 1, or else 0.
    std::exception_ptr abandon(unsigned launch);

    /// Whether the events went on with no wait, and the work has not ended.
    bool hasWorkLeft() const { return isLeftRunning_ && !work.hasFinished(); }
    void awaitWorkLeft(edm::WaitingTaskHolder holder) const;

    QueuedWork work;
    /// By port; null for what was not put.
    std::vector<DeviceTable*> outputs;
    std::vector<HostOutput> hostOutputs;
    std::vector<std::pair<DeviceTable const*, ProductPlace>> deviceOutputs;
    /// Host tables that other modules want on the device too, with their cells.
    std::vector<std::pair<DeviceTable const*, unsigned>> sharedUploads;
    /// Whether the events are told of those only in the event method.
    bool sharesLate = false;
    /// A filter's: the device's until the call is concluded, and then the host's.
    std::span<bool const> verdicts;

  private:
    void listOutputs();
    void release(std::exception_ptr const& error);

    Wiring const& wiring_;
    unsigned const events_;
    /// Null unless a service watches.
    std::shared_ptr<Timeline> timeline_;
    /// Here and not in the callback, which would then need an allocation.
    edm::WaitingTaskHolder holder_;
    bool isLeftRunning_ = false;
  };

}  // namespace septum::internal::offload
