#pragma once

#include <oneapi/tbb/spin_mutex.h>

#include <atomic>
#include <deque>

namespace septum::internal {

  class Slot;

  /// A node of a slot, parked until something wakes it.
  struct Waiter {
    void wake() const;
    bool operator==(Waiter const&) const = default;

    Slot* slot;
    unsigned node;
  };

  /// Something that only so many calls may use at a time. It parks work, never a thread.
  class alignas(64) Resource {
  public:
    explicit Resource(unsigned capacity) : free_(capacity) {}

    /// If this fails, `waiter` is woken later, and must then try again.
    bool take(Waiter waiter);
    void give();

  private:
    /// Unlocks, and wakes the first in the queue if there is something for it.
    void unlockAndWake();

    tbb::spin_mutex mutex_;
    /// Changed under the mutex; atomic so that it can be watched without.
    std::atomic<unsigned> free_;
    // Only the first in the queue is ever woken. Others may overtake it while it wakes up, which keeps a busy resource
    // in use; but only once, so that it cannot starve.
    bool firstIsWoken_ = false, firstWasOvertaken_ = false;
    std::deque<Waiter> queue_;
  };

}  // namespace septum::internal
