#include "FWCore/Utilities/interface/detail/EventIdentity.h"

#include <mutex>

namespace septum::internal {

  void EventIdentity::fetchNumber() const {
    EventNumbers const* const numbers = numbers_.load(std::memory_order_acquire);
    if (!numbers)
      return;
    edm::EventNumber_t const number = numbers->eventNumberAt(position_);
    // Two modules of one event may ask at once. It is rare to get here: once read, numbers come with their events.
    static std::mutex mutex;
    std::lock_guard const lock(mutex);
    if (hasNumber())
      return;
    whole_.id_.event_ = number;
    numbers_.store(nullptr, std::memory_order_release);
  }

}  // namespace septum::internal
