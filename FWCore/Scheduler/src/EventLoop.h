#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

#include "FWCore/Scheduler/src/Stream.h"
#include "FWCore/Scheduler/src/Watchdog.h"

namespace septum::internal {

  /// Everything between `beginStream` and `endStream`.
  class EventLoop {
  public:
    explicit EventLoop(Runtime& runtime);

    /// Sets the streams going, and watches over them until all have come to rest.
    void run(bool pauseAfterEvent);
    /// The event after which the first stream has paused.
    ProductStore& pausedEvent() const { return streams_.front()->pausedEvent(); }
    Feed const& feed() const { return feed_; }
    /// Only with `keepsTally`.
    Tally tally() const;

  private:
    bool restsBy(Dispatcher::Clock::time_point time);
    void noteRest();
    std::vector<Slot const*> slots() const;

    Runtime& runtime_;
    Feed feed_;
    Scopes scopes_;
    /// Only with batched modules.
    std::unique_ptr<Dispatcher> dispatcher_;
    std::vector<std::unique_ptr<Stream>> streams_;
    Watchdog watchdog_;

    std::mutex mutex_;
    std::condition_variable allAtRest_;
    std::size_t running_ = 0;
  };

}  // namespace septum::internal
