#pragma once

#include <memory>
#include <span>
#include <vector>

#include "FWCore/Engine/interface/Batch.h"
#include "FWCore/Engine/interface/JobThreads.h"
#include "HeterogeneousCore/Device/interface/Grid.h"
#include "HeterogeneousCore/Device/src/Wiring.h"

namespace septum::internal::offload {

  struct KernelLaunch {
    void const* kernel;
    device::Grid grid;
    /// Among the call's launches, from 1.
    unsigned number;
  };

  /// An output that can be allocated and filled only once the host has the total of its counts.
  struct CountedOutput {
    unsigned port;
    /// On the device.
    unsigned const* offsets;
    CountsTotal const* total;
    KernelLaunch fill;
    FillArguments arguments;
  };

  /// What stays of a call until its events have ended: its work, and the products that each event is to get.
  class LaunchedCall final : public BatchState, private Runnable {
  public:
    LaunchedCall(Wiring const& wiring, DeviceStream& stream, unsigned events);

    // The steps of a call, in order. The stream's device must be current until `endKernels` has returned.

    void begin();
    void endStage(Timeline::Stage stage) {
      if (timeline_)
        timeline_->endStage(stage);
    }
    void launch(KernelLaunch const& launch, void** arguments);
    /// Concludes the call, unless that needs totals of counts which are still on their way.
    void endKernels();
    bool awaitsCounts() const { return countsTicket_ != 0; }
    /// Keeps the holder for as long as the host needs to wait. The caller must not touch this object afterwards.
    void holdEvents(edm::WaitingTaskHolder holder);

    /// In a handler, in place of the remaining steps. Returns the error to report.
    std::exception_ptr abandon();

    unsigned events() const { return events_; }

    void refuseSecondPut(unsigned port) const;
    /// An exact partition with `counts[event]` rows for each event.
    template <class Count>
    RowPartition partitionBy(Count const* counts) {
      RowPartition partition = work.partitionOf(events_, [=](unsigned event) -> std::size_t { return counts[event]; });
      if (partition.limits)
        partition.offsets = static_cast<unsigned const*>(
            wiring_.transfer->uploadBytes(work, partition.limits, (events_ + 1) * sizeof(unsigned), Lifetime::Events));
      return partition;
    }

    /// Whether the events went on with no wait, and the work has not ended.
    bool hasWorkLeft() const { return isLeftRunning_ && !work.hasFinished(); }
    void awaitWorkLeft(edm::WaitingTaskHolder holder) const;

    QueuedWork work;
    /// By port; null for what was not put.
    std::vector<DeviceTable*> outputs;
    std::vector<CountedOutput> countedOutputs;
    std::vector<HostOutput> hostOutputs;
    std::vector<std::pair<DeviceTable const*, ProductPlace>> deviceOutputs;
    /// Host tables that other modules want on the device too, with their cells.
    std::vector<std::pair<DeviceTable const*, unsigned>> sharedUploads;
    /// Room for their `shares`.
    std::vector<std::unique_ptr<std::byte[]>> shareRooms;
    /// Whether the events are told of those only in the event method.
    bool sharesLate = false;
    /// What it has on the device of a file's columns. Other modules may read the same ones, in tables of their own.
    std::vector<HostTables> fileUploads;
    /// A filter's: the device's until the call is concluded, and then the host's.
    std::span<bool const> verdicts;

  private:
    RowPartition partitionOf(CountedOutput const& output) const;
    void fillCounted();
    /// Goes on, on any of the job's threads, when the totals have arrived.
    void run() override;
    /// Queues what follows the kernels, and closes the work.
    void conclude();
    void listOutputs();
    /// These give up the holder, sooner or later. Another thread may then destroy this object.
    void awaitConclusion();
    void fail();
    void release(std::exception_ptr const& error);

    Wiring const& wiring_;
    unsigned const events_;
    /// Null unless a service watches.
    std::shared_ptr<Timeline> timeline_;
    /// Here and not in the callback, which would then need an allocation.
    edm::WaitingTaskHolder holder_;
    bool const waitsAtOnce_;
    bool isLeftRunning_ = false;
    /// The number of the launch that is being waited for; otherwise 0.
    unsigned awaitedLaunch_ = 0;
    /// That of the mark behind the totals, while they are on their way; otherwise 0.
    Ticket countsTicket_ = 0;
    std::exception_ptr countingFailure_;
    /// What the call has held back from running totals, if it has outlasted its batch's attempt.
    std::function<void(bool counts)> settleTotals_;
  };

}  // namespace septum::internal::offload
