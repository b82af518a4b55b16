#include "HeterogeneousCore/Device/src/Call.h"

#include <algorithm>

#include "HeterogeneousCore/Device/interface/Queue.h"
#include "HeterogeneousCore/Device/src/Download.h"
#include "HeterogeneousCore/Device/src/Timeline.h"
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
      : module_(module), wiring_(wiring), batch_(batch), inputs_(wiring, batch) {}

  std::unique_ptr<QueuedWork> Call::makeWork() {
    auto work = std::make_unique<QueuedWork>(*wiring_.devices, chooseStream());
    work->outputs.resize(wiring_.outputs.size());
    work_ = work.get();
    return work;
  }

  DeviceStream& Call::chooseStream() const {
    Devices& devices = *wiring_.devices;
    if (devices.isHost()) {
      // So that a thread gets back the memory that is in its cache.
      static std::atomic<unsigned> threads = 0;
      thread_local unsigned const thread = threads++;
      return devices.stream(0, thread);
    }
    DeviceTable const* const input = inputs_.firstOnDevice();
    // The events of a finished batch need not queue up behind each other.
    if (input && (input->partition.events == batch_.size() || !input->work->hasFinished()))
      return input->work->stream;
    ProductStore const* const single = wiring_.batches ? nullptr : batch_.parts().front().stores[0];
    std::uint64_t const ordinal = single ? single->ordinal : wiring_.launches.fetch_add(1, std::memory_order_relaxed);
    return devices.stream(input ? input->work->stream.device : ordinal % devices.count(),
                          single ? single->index : ordinal / devices.count());
  }

  void Call::run(edm::WaitingTaskHolder holder) {
    Devices& devices = work_->devices;
    std::unique_lock lock(devices.oneCallAtATime, std::defer_lock);
    if (devices.settings.isSynchronous)
      lock.lock();
    OwnThreadScope const ownThread(devices.isHost());
    bool hostWaits = false;
    try {
      DeviceScope const scope(work_->stream.device);
      hostWaits = queueAll();
    } catch (...) {
      std::rethrow_exception(abandon());
    }
    inputs_.shareUploads(*work_);
    for (std::size_t port = 0; port < wiring_.outputs.size(); ++port)
      if (work_->outputs[port] && wiring_.outputs[port].isPutOnDevice)
        work_->deviceOutputs.emplace_back(work_->outputs[port],
                                          wiring_.state.ports.outputs[wiring_.outputs[port].declaration]);
    work_->isLeftRunning = !hostWaits;
    if (hostWaits)
      devices.hold(work_->stream, work_->ticket(), std::move(holder));
  }

  // Says whether the host must wait for the work.
  bool Call::queueAll() {
    QueuedWork& work = *work_;
    DeviceStream& stream = work.stream;
    bool const isHost = work.devices.isHost();
    auto const events = static_cast<unsigned>(batch_.size());
    stream.count(calls);
    // Also now, since a kernel may fault before this call returns.
    if (!isHost)
      stream.noteWork(wiring_.state.description, stream.nextTicket());

    Timeline timeline(wiring_.state, work, events);
    timeline.endStage(inputs_.bring(work) && !isHost ? "upload" : nullptr);

    bool const isFilter = wiring_.role == DeviceModule::Role::Filter;
    auto* const accepted =
        isFilter ? static_cast<bool*>(work.allocate(events, isHost ? Lifetime::Events : Lifetime::Call)) : nullptr;
    device::Queue queue(*this);
    module_.septumRun(queue, accepted);
    if (hasLentStream_)
      hipCheck(hipGetLastError(), "the module has launched something with <<<>>>");
    if (isHost)
      work.wait();
    timeline.endStage("kernels");

    bool const hostWaits = !wiring_.leavesWork;
    Ticket const ticket = hostWaits ? download(accepted) : stream.nextTicket();
    if (hostWaits && !isHost)
      timeline.endStage("download");
    if (!isHost)
      stream.noteWork(wiring_.state.description, ticket);
    if (work.devices.settings.isSynchronous)
      work.wait();
    work.close(ticket);
    timeline.report();
    return hostWaits;
  }

  Ticket Call::download(bool const* accepted) {
    Download download(*work_);
    for (std::size_t port = 0; port < wiring_.outputs.size(); ++port) {
      DeviceTable* const table = work_->outputs[port];
      if (!table || !wiring_.outputs[port].isPutOnHost)
        continue;
      ProductPlace const& place = wiring_.state.ports.outputs[wiring_.outputs[port].declaration + 1];
      auto columns = work_->devices.isHost() ? table->columns : download.add(*table);
      work_->hostOutputs.push_back(
          {table->layout->borrow, place, place.type->inlineSize != 0, std::move(columns), table->partition});
    }
    if (accepted)
      work_->accepted = static_cast<bool const*>(download.add(accepted, batch_.size()));
    return download.finish();
  }

  // What has been queued may use the events' products, so it must end before they do. Failures are rare enough to
  // block.
  std::exception_ptr Call::abandon() {
    static_cast<void>(hipStreamSynchronize(work_->stream.handle));
    work_->close(0);
    std::string culprit;
    if (work_->devices.waitsAtOnce())
      culprit = (awaitedLaunch_ != 0 ? "launch " + std::to_string(awaitedLaunch_) + " of " : "") + "module '" +
                wiring_.state.description.moduleLabel() + "'";
    // On the host, other modules' kernels may have been running too.
    if (!culprit.empty() && !work_->devices.settings.isSynchronous)
      culprit += ", or in one that ran beside it";
    return work_->devices.explain(work_->stream, std::current_exception(), culprit);
  }

}  // namespace septum::internal::offload
