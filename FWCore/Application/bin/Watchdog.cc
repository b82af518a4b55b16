#include "FWCore/Application/bin/Watchdog.h"

#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/Planner/interface/Options.h"
#include "FWCore/Planner/interface/SetupCall.h"

namespace septum::internal {

  Watchdog::~Watchdog() {
    std::unique_lock lock(mutex_);
    hasEnded_ = true;
    lock.unlock();
    ended_.notify_one();
    if (thread_.joinable())
      thread_.join();
  }

  void Watchdog::watch(Options& options, edm::ActivityRegistry&) {
    patienceSeconds_ = options.watchdogSeconds;
    if (patienceSeconds_ > 0)
      thread_ = std::thread([this] {
        std::unique_lock lock(mutex_);
        while (!ended_.wait_for(lock, std::chrono::seconds(1), [this] { return hasEnded_; }))
          check();
      });
  }

  void Watchdog::loopBegins(LoopView& loop) {
    std::lock_guard const lock(mutex_);
    loop_ = &loop;
  }

  void Watchdog::loopEnds() {
    std::lock_guard const lock(mutex_);
    loop_ = nullptr;
  }

  void Watchdog::check() {
    auto const earlier = std::exchange(timers_, {});
    auto const overdueSeconds = [&](std::uint64_t place, std::uint64_t serial) {
      auto const found = earlier.find(place);
      unsigned const seconds = found != earlier.end() && found->second.serial == serial ? found->second.seconds + 1 : 0;
      timers_[place] = {serial, seconds};
      return seconds % patienceSeconds_ == 0 ? seconds : 0;
    };
    auto calls = loop_ ? loop_->pendingCalls(overdueSeconds) : std::vector<PendingCall>();
    constexpr std::uint64_t mainThread = ~std::uint64_t{0};
    if (auto const call = SetupCall::inProgress())
      if (unsigned const seconds = overdueSeconds(mainThread, call->serial))
        calls.push_back({call->phaseContext, call->module, false, seconds});
    for (PendingCall const& call : calls)
      edm::LogSystem("Watchdog") << call.phaseContext << " has not ended after " << call.seconds
                                 << " s: " << call.module
                                 << (call.awaitsOutsideWork ? " is still waiting for its outside work."
                                                            : " is still running.");
  }

}  // namespace septum::internal
