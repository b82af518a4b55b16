#include "HeterogeneousCore/Device/src/Watcher.h"

#include <algorithm>
#include <memory>

#include "HeterogeneousCore/HIPRuntime/interface/detail/Checking.h"

namespace septum::internal::offload {

  namespace {
    /// The thread spins for this long after something has happened, and then looks between naps,
    /// which grow with the wait.
    constexpr std::chrono::microseconds spinTime{200}, napTime{50};
    constexpr std::chrono::milliseconds patience{20};
  }  // namespace

  Watcher::~Watcher() {
    {
      std::lock_guard const lock(mutex_);
      isEnding_ = true;
    }
    wake_.notify_one();
    if (thread_.joinable())
      thread_.join();
  }

  void Watcher::add(DeviceStream& stream, Ticket ticket, edm::WaitingTaskHolder holder) {
    stream.count(waits);
    {
      std::lock_guard const lock(mutex_);
      if (!thread_.joinable())
        thread_ = std::thread([this] { watch(); });
      added_.push_back({&stream, ticket, std::move(holder), {}});
      hasAdded_.store(true, std::memory_order_relaxed);
    }
    wake_.notify_one();
  }

  void Watcher::watch() {
    for (Clock::time_point lastNews;;) {
      auto const now = Clock::now();
      bool const hasNew = takeNew(now);
      if (releaseFinished() || hasNew)
        lastNews = now;
      passOnOld(now);
      if (lastNews == now)
        continue;
      if (now - lastNews < spinTime && !isChecking()) {
        std::this_thread::yield();
        continue;
      }
      std::unique_lock lock(mutex_);
      auto const hasNews = [this] { return !added_.empty() || isEnding_; };
      if (watched_.empty())
        wake_.wait(lock, hasNews);
      else
        wake_.wait_for(lock, std::max<Clock::duration>(napTime, (now - lastNews) / 16), hasNews);
      if (isEnding_)
        return;
    }
  }

  bool Watcher::takeNew(Clock::time_point now) {
    if (!hasAdded_.load(std::memory_order_relaxed))
      return false;
    std::lock_guard const lock(mutex_);
    for (Wait& wait : added_)
      watched_.emplace_back(std::move(wait)).since = now;
    added_.clear();
    hasAdded_.store(false, std::memory_order_relaxed);
    return true;
  }

  bool Watcher::releaseFinished() {
    for (Wait& wait : watched_)
      if (wait.stream->hasFinished(wait.ticket))
        wait.holder.doneWaiting(nullptr);
    return std::erase_if(watched_, [](Wait const& wait) { return !wait.holder.hasTask(); }) > 0;
  }

  void Watcher::passOnOld(Clock::time_point now) {
    // In the checking mode nothing runs until the driver is asked.
    while (!watched_.empty() && (now - watched_.front().since > patience || isChecking())) {
      DeviceStream& stream = *watched_.front().stream;
      Ticket const ticket = watched_.front().ticket;
      auto const holders = std::make_shared<std::vector<edm::WaitingTaskHolder>>();
      for (Wait& wait : watched_)
        if (wait.stream == &stream && wait.ticket <= ticket)
          holders->push_back(std::move(wait.holder));
      std::erase_if(watched_, [](Wait const& wait) { return !wait.holder.hasTask(); });

      auto const release = [this, &stream, holders](std::exception_ptr const& error) {
        // Each gets an exception of its own, since context is added to it.
        for (auto& holder : *holders)
          holder.presetTaskAsFailed(error ? explain_(stream, error) : nullptr);
        holders->clear();
      };
      try {
        DeviceScope const scope(stream.device);
        whenDone(stream.handle, release);
      } catch (...) {
        release(std::current_exception());
      }
    }
  }

}  // namespace septum::internal::offload
