#include "FWCore/Scheduler/src/EventLoop.h"

#include <x86intrin.h>

#include <algorithm>

namespace septum::internal {

  EventLoop::EventLoop(Runtime& runtime)
      : runtime_(runtime),
        dispatcher_(runtime,
                    [this] {
                      std::lock_guard const lock(mutex_);
                      isAtRest_ = true;
                      rested_.notify_one();
                    }),
        startedTicks_(__rdtsc()) {
    workers_.resize(runtime.options.streams);
    // The last that is added is the first that is woken.
    for (unsigned index = runtime.options.streams; index-- > 0;)
      workers_[index] = std::make_unique<Worker>(index, runtime, dispatcher_, kept_);

    Modules const& modules = runtime.schedule.modules;
    // Until a call has been timed, it may be long. But looking for other work at every call costs too much in a large
    // job.
    constexpr std::size_t largeJob = 500;
    for (auto const& module : modules) {
      runtime.isLong[module->id()] = runtime.schedule.program.steps.size() < largeJob;
      runtime.outputsBelowLimit += module->writesLeft > 0;
    }
    if (runtime.outputsBelowLimit == 0 &&
        std::ranges::any_of(modules, [](auto const& module) { return module->writesLeft == 0; }))
      runtime.areOutputsAtLimit = true;
  }

  void EventLoop::run() {
    kept_.isWanted = false;
    runUntilRest(Dispatcher::anyNumber);
    if (!dispatcher_.hasFinished())
      runtime_.failures.attempt("Running the events", [] {
        throw edm::Exception(edm::errors::LogicError, "The scheduler has stopped with work left. Please report this.");
      });
  }

  ProductStore* EventLoop::runOneEvent() {
    kept_.isWanted = true;
    runUntilRest(1);
    return kept_.event;
  }

  void EventLoop::runUntilRest(std::size_t events) {
    workers_.front()->releaseKept();
    // One worker without batches needs ticks only to notice a signal.
    bool const needsFewTicks = workers_.size() == 1 && runtime_.schedule.program.batched.empty();
    std::chrono::milliseconds const period(needsFewTicks ? 200 : 5);
    isAtRest_ = false;
    dispatcher_.start(events);
    for (std::unique_lock lock(mutex_); !rested_.wait_for(lock, period, [this] { return isAtRest_; }); lock.lock()) {
      lock.unlock();
      attendStop();
      runtime_.tick.fetch_add(1, std::memory_order_relaxed);
      runtime_.pool.spare(runtime_.guests.sampleCores());
      dispatcher_.attend();
    }
    runtime_.pool.spare(0);
    runtime_.pool.quiesce();
    if (runtime_.isStopOverdue)
      for (auto const& module : runtime_.schedule.modules)
        if (module->output)
          module->output->eventsTurnedAway();
  }

  // Events that were read as light ones may turn out heavy, and a batch system does not wait for thousands of those.
  void EventLoop::attendStop() {
    if (runtime_.stopRequested && !stopNoticed_)
      stopNoticed_ = Clock::now();
    if (stopNoticed_ && Clock::now() - *stopNoticed_ > std::chrono::seconds(1))
      runtime_.isStopOverdue = true;
  }

  Tally EventLoop::tally() const {
    Tally total(runtime_.schedule.modules.size(), runtime_.schedule.paths);
    for (auto const& worker : workers_)
      total += *worker->tally();
    for (std::size_t module = 0; module < total.ticks.size(); ++module)
      total.ticks[module] += runtime_.ticksElsewhere[module];
    total.secondsPerTick =
        std::chrono::duration<double>(Clock::now() - started_).count() / double(__rdtsc() - startedTicks_);
    return total;
  }

  std::uint64_t EventLoop::eventsReached() const {
    std::uint64_t events = dispatcher_.eventsEnded();
    for (auto const& worker : workers_)
      events += worker->eventsInHand();
    return events;
  }

  std::vector<PendingCall> EventLoop::pendingCalls(Wanted const& isWanted) {
    std::vector<PendingCall> found;
    for (auto const& worker : workers_)
      worker->findPendingCalls(isWanted, found);

    std::uint64_t const sourcePlace = workers_.size(), ordinal = dispatcher_.reader().ordinalBeingRead();
    if (unsigned const seconds = ordinal > 0 ? isWanted(sourcePlace, ordinal) : 0)
      found.push_back({"Reading record " + std::to_string(ordinal), describe(runtime_.schedule.source().description()),
                       false, seconds});

    dispatcher_.forEachAwaitedBatch([&](LaunchedBatch const& batch) {
      if (unsigned const seconds = isWanted(sourcePlace + batch.serial, 0))
        found.push_back({describe({Phase::Event, edm::StreamID::invalidStreamID(), &batch.subject()}),
                         describe(batch.queue.module().description()), true, seconds});
    });
    return found;
  }

}  // namespace septum::internal
