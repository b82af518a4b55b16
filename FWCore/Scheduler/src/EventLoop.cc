#include "FWCore/Scheduler/src/EventLoop.h"

#include <algorithm>
#include <chrono>

namespace septum::internal {

  EventLoop::EventLoop(Runtime& runtime)
      : runtime_(runtime),
        feed_(runtime),
        scopes_(runtime),
        watchdog_(runtime.schedule.modules, feed_, runtime.options.watchdogSeconds) {
    if (!runtime.schedule.planFor(Phase::Event).batched.empty())
      dispatcher_ = std::make_unique<Dispatcher>(runtime, feed_);
    for (unsigned index = 0; index < runtime.options.streams; ++index)
      streams_.push_back(
          std::make_unique<Stream>(index, runtime, feed_, scopes_, dispatcher_.get(), [this] { noteRest(); }));
    for (auto const& module : runtime.schedule.modules)
      runtime.outputsBelowLimit += module->writesLeft > 0;
    bool const hasFullOutput =
        std::ranges::any_of(runtime.schedule.modules, [](auto const& module) { return module->writesLeft == 0; });
    if (hasFullOutput && runtime.outputsBelowLimit == 0)
      runtime.stopRequested = true;
  }

  void EventLoop::run(bool pauseAfterEvent) {
    using namespace std::chrono_literals;
    if (dispatcher_)
      dispatcher_->allowOnlyOneEvent(pauseAfterEvent);
    running_ = streams_.size();
    for (auto const& stream : streams_)
      stream->resume(pauseAfterEvent);
    auto nextCheck = Dispatcher::Clock::now() + 1s;
    while (!restsBy(dispatcher_ ? std::min(nextCheck, dispatcher_->attendDeadlines()) : nextCheck))
      if (auto const now = Dispatcher::Clock::now(); now >= nextCheck) {
        watchdog_.check(slots());
        nextCheck = now + 1s;
      }
    runtime_.pool.quiesce();
  }

  bool EventLoop::restsBy(Dispatcher::Clock::time_point time) {
    std::unique_lock lock(mutex_);
    return allAtRest_.wait_until(lock, time, [this] { return running_ == 0; });
  }

  std::vector<Slot const*> EventLoop::slots() const {
    std::vector<Slot const*> all;
    for (auto const& stream : streams_)
      all.push_back(&stream->slot());
    if (dispatcher_)
      std::ranges::copy(dispatcher_->slots(), std::back_inserter(all));
    return all;
  }

  void EventLoop::noteRest() {
    std::lock_guard const lock(mutex_);
    if (--running_ == 0)
      allAtRest_.notify_one();
  }

  Tally EventLoop::tally() const {
    Tally total(runtime_.schedule.modules.size(), runtime_.schedule.paths);
    for (Slot const* slot : slots())
      total += slot->tally.value();
    return total;
  }

}  // namespace septum::internal
