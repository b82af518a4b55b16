#include "HeterogeneousCore/Device/src/LaunchedCall.h"

#include <algorithm>

#include "FWCore/Engine/interface/BatchAttempt.h"
#include "FWCore/Utilities/interface/CallContext.h"

namespace septum::internal::offload {

  namespace {
    std::string describeDimensions(dim3 size) {
      return std::to_string(size.x) + " x " + std::to_string(size.y) + " x " + std::to_string(size.z);
    }
  }  // namespace

  LaunchedCall::LaunchedCall(Wiring const& wiring, DeviceStream& stream, unsigned events)
      : work(wiring.transfer->devices, stream),
        outputs(wiring.outputs.size()),
        wiring_(wiring),
        events_(events),
        waitsAtOnce_(wiring.transfer->waitsAtOnce()) {}

  void LaunchedCall::begin() {
    work.stream.count(calls);
    // Also now, since a kernel may fault before the call is concluded.
    wiring_.lastTickets->note(work.stream, work.stream.nextTicket());
    if (!wiring_.registry->deviceWorkSignal_.empty())
      timeline_ =
          wiring_.transfer->startTimeline({*wiring_.registry, wiring_.declared.description(), work.stream, events_});
  }

  void LaunchedCall::launch(KernelLaunch const& launch, void** arguments) {
    auto const& [blocks, threads, sharedBytes] = launch.grid;
    if (blocks.x == 0 || blocks.y == 0 || blocks.z == 0)
      return;
    hipError_t const result =
        hipLaunchKernel(launch.kernel, blocks, threads, arguments, sharedBytes, work.stream.handle);
    if (result != hipSuccess)
      throw cms::Exception("LaunchFailure")
          << "Launch " << launch.number << " of this call is refused with " << hipGetErrorName(result) << ". It has "
          << describeDimensions(blocks) << " blocks of " << describeDimensions(threads) << " threads, and "
          << sharedBytes << " bytes of dynamic shared memory.";
    if (waitsAtOnce_) {
      awaitedLaunch_ = launch.number;
      work.wait();
      awaitedLaunch_ = 0;
    }
  }

  void LaunchedCall::refuseSecondPut(unsigned port) const {
    if (outputs[port] || std::ranges::count(countedOutputs, port, &CountedOutput::port) > 0)
      throw edm::Exception(edm::errors::InsertFailure)
          << "An Output<" << wiring_.outputs[port].layout->name << "> is put twice.";
  }

  void LaunchedCall::endKernels() {
    if (waitsAtOnce_) {
      work.wait();
      fillCounted();
    }
    endStage(Timeline::Stage::Kernels);
    if (waitsAtOnce_ || countedOutputs.empty())
      return conclude();
    countsTicket_ = work.stream.mark();
    wiring_.lastTickets->note(work.stream, countsTicket_);
  }

  RowPartition LaunchedCall::partitionOf(CountedOutput const& output) const {
    auto const [sum, largest] = *output.total;
    if (sum == std::uint64_t{largest} * events_)
      return QueuedWork::evenPartition(events_, largest);
    RowPartition partition = QueuedWork::boundedPartition(events_, sum, largest);
    partition.offsets = output.offsets;
    return partition;
  }

  void LaunchedCall::fillCounted() {
    for (CountedOutput const& output : countedOutputs) {
      DeviceTable& table =
          work.allocateTable(*wiring_.outputs[output.port].layout, partitionOf(output), Lifetime::Events);
      wiring_.transfer->learnOffsets(work, table);
      outputs[output.port] = &table;
      output.arguments(table.view(), [&](void** arguments) { launch(output.fill, arguments); });
    }
  }

  void LaunchedCall::run() {
    try {
      if (countingFailure_)
        std::rethrow_exception(countingFailure_);
      // For the messages that name the module.
      PhaseContext const phase{Phase::Event};
      CallScope const call(&wiring_.declared.description(), phase);
      DeviceScope const device(work.stream.device);
      std::size_t const bytesBefore = work.bytesUsed;
      wiring_.lastTickets->note(work.stream, work.stream.nextTicket());
      endStage(Timeline::Stage::Other);
      fillCounted();
      endStage(Timeline::Stage::Kernels);
      if (settleTotals_)
        std::exchange(settleTotals_, nullptr)(true);
      conclude();
      laterBytes = work.bytesUsed - bytesBefore;
    } catch (...) {
      return fail();
    }
    awaitConclusion();
  }

  void LaunchedCall::conclude() {
    listOutputs();
    Ticket const ticket =
        wiring_.leavesWork ? work.stream.nextTicket() : wiring_.transfer->download(work, hostOutputs, verdicts);
    if (!wiring_.leavesWork)
      endStage(Timeline::Stage::Download);
    wiring_.lastTickets->note(work.stream, ticket);
    if (work.devices.settings.isSynchronous)
      work.wait();
    work.close(ticket);
    if (timeline_)
      timeline_->report();
  }

  void LaunchedCall::listOutputs() {
    auto const& places = wiring_.declared.ports().outputs;
    for (std::size_t index = 0; index < outputs.size(); ++index) {
      Wiring::OutputPort const& port = wiring_.outputs[index];
      DeviceTable* const table = outputs[index];
      if (table && port.isPutOnDevice)
        deviceOutputs.emplace_back(table, places[port.declaration]);
      if (table && port.isPutOnHost) {
        ProductPlace const& place = places[port.declaration + 1];
        hostOutputs.push_back({table, table->layout->borrow, place, place.type->inlineSize != 0});
      }
    }
  }

  void LaunchedCall::holdEvents(edm::WaitingTaskHolder holder) {
    holder_ = std::move(holder);
    if (!awaitsCounts())
      return awaitConclusion();
    try {
      // The filling kernels may add to those totals too.
      if (currentBatchAttempt)
        settleTotals_ = currentBatchAttempt->handOver();
      // The completion thread must not allocate and launch, since all other waits would queue behind that.
      work.stream.whenFinished(countsTicket_, [this, threads = currentJobThreads](std::exception_ptr const& error) {
        countingFailure_ = error;
        threads->submit(*this);
      });
    } catch (...) {
      fail();
    }
  }

  void LaunchedCall::awaitConclusion() {
    isLeftRunning_ = wiring_.leavesWork;
    if (isLeftRunning_ || work.hasFinished())
      return release(nullptr);
    try {
      work.stream.whenFinished(work.ticket(), [this](std::exception_ptr const& error) { release(error); });
    } catch (...) {
      fail();
    }
  }

  void LaunchedCall::fail() {
    std::exception_ptr const error = abandon();
    edm::WaitingTaskHolder holder = std::move(holder_);
    holder.presetTaskAsFailed(error);
    try {
      if (settleTotals_)
        settleTotals_(false);
    } catch (...) {
      holder.presetTaskAsFailed(std::current_exception());
    }
  }

  void LaunchedCall::release(std::exception_ptr const& error) {
    edm::WaitingTaskHolder holder = std::move(holder_);
    holder.doneWaiting(error ? work.devices.explain(work.stream, error) : nullptr);
  }

  // What has been queued may use the events' products, so it must end before they do. Failures are rare enough to
  // block.
  std::exception_ptr LaunchedCall::abandon() {
    static_cast<void>(hipStreamSynchronize(work.stream.handle));
    work.close(0);
    deviceOutputs.clear();
    std::string culprit;
    if (waitsAtOnce_) {
      culprit = (awaitedLaunch_ != 0 ? "launch " + std::to_string(awaitedLaunch_) + " of " : "") + "module '" +
                wiring_.declared.description().moduleLabel() + "'";
      // On the host, other modules' kernels may have been running too.
      if (!work.devices.settings.isSynchronous)
        culprit += ", or in one that ran beside it";
    }
    return work.devices.explain(work.stream, std::current_exception(), culprit);
  }

  void LaunchedCall::awaitWorkLeft(edm::WaitingTaskHolder holder) const {
    auto const done = [&devices = work.devices, &stream = work.stream,
                       holder](std::exception_ptr const& error) mutable {
      holder.doneWaiting(error ? devices.explain(stream, error) : nullptr);
    };
    try {
      DeviceScope const scope(work.stream.device);
      work.stream.markUpTo(work.ticket());
      if (!work.hasFinished())
        work.stream.whenFinished(work.ticket(), done);
    } catch (...) {
      holder.doneWaiting(work.devices.explain(work.stream, std::current_exception()));
    }
  }

}  // namespace septum::internal::offload
