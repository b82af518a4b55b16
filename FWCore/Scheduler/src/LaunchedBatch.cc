#include "FWCore/Scheduler/src/LaunchedBatch.h"

#include "FWCore/Scheduler/src/Dispatcher.h"
#include "FWCore/Scheduler/src/Signalled.h"

namespace septum::internal {

  void LaunchedBatch::launch(Runtime& runtime, edm::StreamID stream) {
    node_ = runtime.schedule.planFor(Phase::Event).batched[lane];
    // This hold keeps the batch from completing before the module has returned.
    hold();
    // Once the job has failed, the events only have to be wound up.
    if (!runtime.failures.any())
      call(runtime, *runtime.schedule.modules[node_], stream);
    if (releaseQuietly()) {
      settle();
      dispatcher_.takeBack(*this, Dispatcher::From::Stream);
    }
  }

  void LaunchedBatch::call(Runtime& runtime, Module& module, edm::StreamID stream) {
    stores_.reserve(events.size());
    for (Passenger const* passenger : events)
      stores_.push_back(&passenger->store);
    // The first event stands for all in messages, for the watchdog and in the time report.
    Slot& first = events.front()->event.slot;
    Occasion const occasion{Phase::Event, stream, stores_.front()->identity.id()};
    CallScope const scope(&module.state.description, occasion);
    first.show(Phase::Event, occasion.id);
    first.setActivity(node_, Slot::Activity::InCall);
    auto const started = Dispatcher::Clock::now();

    edm::EventSetup const setup(runtime.schedule.conditions, edm::Transition::Event);
    Batch batch(stores_, module.state.ports, setup);
    try {
      signalled(
          runtime.registry.preModuleBatchSignal_, runtime.registry.postModuleBatchSignal_,
          [&] { module.maker.launch(module.copyFor(stream), batch, edm::WaitingTaskHolder(*this)); },
          module.state.description, static_cast<unsigned>(events.size()));
    } catch (...) {
      failure = std::current_exception();
    }
    state = std::move(batch.state);

    if (first.tally)
      first.tally->seconds[node_] += std::chrono::duration<double>(Dispatcher::Clock::now() - started).count();
    first.setActivity(node_, Slot::Activity::AwaitingWork);
  }

  void LaunchedBatch::completed() noexcept {
    settle();
    dispatcher_.takeBack(*this, Dispatcher::From::Outside);
  }

  void LaunchedBatch::settle() {
    events.front()->event.slot.setActivity(node_, Slot::Activity::None);
    std::exception_ptr const outside = takeFailure();
    if (failure || outside)
      failure = withContext(failure ? failure : outside,
                            {"Working on a batch of " + std::to_string(events.size()) +
                             (events.size() == 1 ? " event" : " events, any of which may be the cause")});
  }

  void LaunchedBatch::noteEnded(std::size_t eventCount) {
    if (unended_.fetch_sub(eventCount, std::memory_order_acq_rel) == eventCount)
      delete this;
  }

}  // namespace septum::internal
