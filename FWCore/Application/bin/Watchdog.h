#pragma once

#include <condition_variable>
#include <cstdint>
#include <map>
#include <mutex>
#include <thread>

#include "FWCore/Scheduler/interface/JobObserver.h"
#include "FWCore/Scheduler/interface/LoopView.h"

namespace septum::internal {

  /// Names the modules that keep the job from getting on. It only warns: the job may just be slow.
  class Watchdog : public JobObserver {
  public:
    ~Watchdog() override;

    void watch(Options& options, edm::ActivityRegistry&) override;
    void loopBegins(LoopView& loop) override;
    void loopEnds() override;

  private:
    /// For how long a place's serial number has been the same.
    struct Timer {
      std::uint64_t serial = 0;
      unsigned seconds = 0;
    };

    /// Once a second.
    void check();

    unsigned patienceSeconds_ = 0;
    std::map<std::uint64_t, Timer> timers_;

    std::mutex mutex_;
    std::condition_variable ended_;
    bool hasEnded_ = false;
    LoopView* loop_ = nullptr;
    std::thread thread_;
  };

}  // namespace septum::internal
