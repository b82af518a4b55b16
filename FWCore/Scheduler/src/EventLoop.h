#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

#include "FWCore/Scheduler/src/Worker.h"

namespace septum::internal {

  /// The dispatcher and its workers. The thread that runs it only keeps time for them.
  class EventLoop final : public LoopView {
  public:
    explicit EventLoop(Runtime& runtime);

    /// Until the job's end.
    void run();
    /// Null if the job has failed, or has no further event. Its products stay until the next call of either.
    ProductStore* runOneEvent();

    Tally tally() const;

    std::uint64_t eventsReached() const override;
    std::vector<PendingCall> pendingCalls(Wanted const& isWanted) override;

  private:
    void runUntilRest(std::size_t events);
    void attendStop();

    Runtime& runtime_;
    KeptEvent kept_;
    Dispatcher dispatcher_;
    std::vector<std::unique_ptr<Worker>> workers_;
    /// To tell the length of the processor's ticks.
    Clock::time_point const started_ = Clock::now();
    std::uint64_t const startedTicks_;

    std::mutex mutex_;
    std::condition_variable rested_;
    bool isAtRest_ = false;
    std::optional<Clock::time_point> stopNoticed_;
  };

}  // namespace septum::internal
