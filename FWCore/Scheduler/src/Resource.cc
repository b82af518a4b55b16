#include "FWCore/Scheduler/src/Resource.h"

#include <immintrin.h>

namespace septum::internal {

  bool Resource::take(Waiter waiter) {
    // Most holders are done in less time than it takes to park and wake.
    constexpr int patience = 64;
    for (int spins = 0; spins < patience && free_.load(std::memory_order_relaxed) == 0; ++spins)
      _mm_pause();

    mutex_.lock();
    unsigned const available = free_.load(std::memory_order_relaxed);
    bool const isFirst = firstIsWoken_ && queue_.front() == waiter;
    bool const taken = available > 0 && (isFirst || !firstWasOvertaken_);
    if (taken)
      free_.store(available - 1, std::memory_order_relaxed);
    if (isFirst) {
      firstIsWoken_ = false;
      firstWasOvertaken_ = !taken;
      if (taken)
        queue_.pop_front();
    } else if (!taken) {
      queue_.push_back(waiter);
    }
    unlockAndWake();
    return taken;
  }

  void Resource::give() {
    mutex_.lock();
    free_.store(free_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    unlockAndWake();
  }

  void Resource::unlockAndWake() {
    if (queue_.empty() || firstIsWoken_ || free_.load(std::memory_order_relaxed) == 0) {
      mutex_.unlock();
      return;
    }
    firstIsWoken_ = true;
    Waiter const first = queue_.front();
    mutex_.unlock();
    first.wake();
  }

}  // namespace septum::internal
