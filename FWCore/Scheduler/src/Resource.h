#pragma once

#include <oneapi/tbb/spin_mutex.h>

#include <atomic>
#include <deque>

#include "FWCore/Planner/interface/Module.h"
#include "FWCore/Scheduler/src/Inbox.h"

namespace septum::internal {

  /// Something that only so many calls may use at a time. It parks work, never a thread.
  class alignas(64) Resource {
  public:
    explicit Resource(unsigned capacity) : free_(capacity) {}

    /// If this fails, `waiter` is woken later, and must then try again. It spins up to `patience` times first.
    bool take(Waiter waiter, int patience);
    void give();

  private:
    bool lockIfFree();
    /// Locks as soon as it is free, or when patience ends.
    void spinAndLock(int patience);
    /// Unlocks, and wakes the first in the queue if there is something for it.
    void unlockAndWake();

    tbb::spin_mutex mutex_;
    /// Changed under the mutex; atomic so that it can be watched without.
    std::atomic<unsigned> free_;
    // Only the first in the queue is ever woken. Others may overtake it while it wakes up, which keeps a busy resource
    // in use; but only so often, so that it cannot starve.
    bool firstIsWoken_ = false;
    unsigned overtakings_ = 0;
    std::atomic<unsigned> spinners_ = 0;
    std::deque<Waiter> queue_;
  };

  /// All the job's resources.
  class Resources {
  public:
    /// Most holders are done in less time than it takes to park and wake, also those that call for many events.
    static constexpr int patienceForCall = 64, patienceForGroup = 3072;

    explicit Resources(std::vector<unsigned> const& capacities);

    /// `taken` counts those that the caller has, from one try to the next. It is 0 again once it has all.
    bool takeAll(Module const& module, unsigned& taken, Waiter waiter, int patience = patienceForCall);
    void giveAll(Module const& module);

  private:
    std::deque<Resource> all_;
  };

}  // namespace septum::internal
