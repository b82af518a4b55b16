#include "FWCore/Scheduler/src/EventLoop.h"

#include <algorithm>
#include <chrono>

namespace septum::internal {

  EventLoop::EventLoop(Runtime& runtime)
      : runtime_(runtime),
        feed_(runtime),
        scopes_(runtime),
        watchdog_(runtime.schedule.modules, feed_, runtime.options.watchdogSeconds) {
    for (unsigned index = 0; index < runtime.options.streams; ++index) {
      streams_.push_back(std::make_unique<Stream>(index, runtime, feed_, scopes_, [this] { noteRest(); }));
      watchdog_.watch(streams_.back()->slot());
    }
    for (auto const& module : runtime.schedule.modules)
      runtime.outputsBelowLimit += module->writesLeft > 0;
    bool const hasFullOutput =
        std::ranges::any_of(runtime.schedule.modules, [](auto const& module) { return module->writesLeft == 0; });
    if (hasFullOutput && runtime.outputsBelowLimit == 0)
      runtime.stopRequested = true;
  }

  void EventLoop::run(bool pauseAfterEvent) {
    running_ = streams_.size();
    for (auto const& stream : streams_)
      stream->resume(pauseAfterEvent);
    std::unique_lock lock(mutex_);
    while (!allAtRest_.wait_for(lock, std::chrono::seconds(1), [this] { return running_ == 0; }))
      watchdog_.check();
    lock.unlock();
    runtime_.pool.quiesce();
  }

  void EventLoop::noteRest() {
    std::lock_guard const lock(mutex_);
    if (--running_ == 0)
      allAtRest_.notify_one();
  }

  Tally EventLoop::tally() const {
    Tally total(runtime_.schedule.modules.size(), runtime_.schedule.paths);
    for (auto const& stream : streams_)
      total += stream->slot().tally.value();
    return total;
  }

}  // namespace septum::internal
