#include "HeterogeneousCore/Device/src/LaunchedCall.h"

namespace septum::internal::offload {

  LaunchedCall::LaunchedCall(Wiring const& wiring, DeviceStream& stream, unsigned events)
      : work(wiring.transfer->devices, stream), outputs(wiring.outputs.size()), wiring_(wiring), events_(events) {}

  void LaunchedCall::begin() {
    work.stream.count(calls);
    // Also now, since a kernel may fault before the call is concluded.
    wiring_.lastTickets->note(work.stream, work.stream.nextTicket());
    if (auto* const registry = wiring_.state.registry; registry && !registry->deviceWorkSignal_.empty())
      timeline_ = wiring_.transfer->startTimeline({*registry, wiring_.state.description, work.stream, events_});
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
    auto const& places = wiring_.state.ports.outputs;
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
    isLeftRunning_ = wiring_.leavesWork;
    if (isLeftRunning_ || work.hasFinished())
      return;
    holder_ = std::move(holder);
    try {
      work.stream.whenFinished(work.ticket(), [this](std::exception_ptr const& error) { release(error); });
    } catch (...) {
      release(abandon(0));
    }
  }

  void LaunchedCall::release(std::exception_ptr const& error) {
    // Moved out first: once it is done, another thread may destroy this object.
    edm::WaitingTaskHolder holder = std::move(holder_);
    holder.doneWaiting(error ? work.devices.explain(work.stream, error) : nullptr);
  }

  // What has been queued may use the events' products, so it must end before they do. Failures are rare enough to
  // block.
  std::exception_ptr LaunchedCall::abandon(unsigned launch) {
    static_cast<void>(hipStreamSynchronize(work.stream.handle));
    work.close(0);
    deviceOutputs.clear();
    std::string culprit;
    if (wiring_.transfer->waitsAtOnce()) {
      culprit = (launch != 0 ? "launch " + std::to_string(launch) + " of " : "") + "module '" +
                wiring_.state.description.moduleLabel() + "'";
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
