#include "FWCore/Scheduler/src/Resource.h"

#include <immintrin.h>

namespace septum::internal {

  bool Resource::lockIfFree() {
    if (free_.load(std::memory_order_relaxed) == 0 || !mutex_.try_lock())
      return false;
    bool const isFree = free_.load(std::memory_order_relaxed) > 0;
    if (!isFree)
      mutex_.unlock();
    return isFree;
  }

  void Resource::spinAndLock(int patience) {
    if (lockIfFree())
      return;
    // A few that spin keep it busy, also if they lose a round. Any more had better lend their threads to other work.
    constexpr unsigned mostSpinners = 4;
    bool isLocked = false;
    if (spinners_.fetch_add(1, std::memory_order_relaxed) < mostSpinners)
      for (int spins = 0; spins < patience && !isLocked; ++spins) {
        _mm_pause();
        isLocked = lockIfFree();
      }
    spinners_.fetch_sub(1, std::memory_order_relaxed);
    if (!isLocked)
      mutex_.lock();
  }

  bool Resource::take(Waiter waiter, int patience) {
    constexpr unsigned mostOvertakings = 256;
    spinAndLock(patience);
    unsigned const available = free_.load(std::memory_order_relaxed);
    bool const isFirst = firstIsWoken_ && queue_.front() == waiter;
    bool const taken = available > 0 && (isFirst || overtakings_ < mostOvertakings);
    if (taken)
      free_.store(available - 1, std::memory_order_relaxed);
    if (isFirst)
      firstIsWoken_ = false;
    if (isFirst && taken) {
      queue_.pop_front();
      overtakings_ = 0;
    } else if (taken) {
      overtakings_ += queue_.empty() ? 0 : 1;
    } else if (!isFirst) {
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

  Resources::Resources(std::vector<unsigned> const& capacities) {
    for (unsigned const capacity : capacities)
      all_.emplace_back(capacity);
  }

  bool Resources::takeAll(Module const& module, unsigned& taken, Waiter waiter, int patience) {
    for (; taken < module.resources.size(); ++taken)
      if (!all_[module.resources[taken]].take(waiter, patience))
        return false;
    taken = 0;
    return true;
  }

  void Resources::giveAll(Module const& module) {
    for (unsigned const resource : module.resources)
      all_[resource].give();
  }

}  // namespace septum::internal
