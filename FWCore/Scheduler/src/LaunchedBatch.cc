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
    if (releaseQuietly())
      handBack(From::Stream);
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
    bool hasReturned = false;
    auto const action = [&] {
      module.maker.launch(module.copyFor(stream), batch, edm::WaitingTaskHolder(*this));
      hasReturned = true;
    };
    try {
      signalled(runtime.registry.preModuleBatchSignal_, runtime.registry.postModuleBatchSignal_, action,
                module.state.description, static_cast<unsigned>(events.size()));
    } catch (...) {
      failure = withContext(std::current_exception());
      // If the job goes on, only the events that cause it may be lost, whichever others share their batch.
      isToBeHalved_ = !hasReturned && events.size() > 1 &&
                      runtime.options.reactionTo(asException(failure).category()) != Reaction::StopJob;
    }
    state = std::move(batch.state);

    if (first.tally)
      first.tally->seconds[node_] += std::chrono::duration<double>(Dispatcher::Clock::now() - started).count();
    first.setActivity(node_, Slot::Activity::AwaitingWork);
  }

  void LaunchedBatch::completed() noexcept { handBack(From::Outside); }

  void LaunchedBatch::handBack(From from) {
    events.front()->event.slot.setActivity(node_, Slot::Activity::None);
    if (isToBeHalved_) [[unlikely]] {
      // While the job cannot end yet, since the state may need the module.
      state.reset();
      dispatcher_.takeBackInHalves(*this, from);
      delete this;
      return;
    }
    std::exception_ptr const outside = takeFailure();
    if (failure || outside)
      failure = withContext(failure ? failure : outside,
                            {"Working on a batch of " + std::to_string(events.size()) +
                             (events.size() == 1 ? " event" : " events, any of which may be the cause")});
    dispatcher_.takeBack(*this, from);
  }

  void LaunchedBatch::noteEnded(std::size_t eventCount) {
    if (unended_.fetch_sub(eventCount, std::memory_order_acq_rel) == eventCount)
      delete this;
  }

}  // namespace septum::internal
