#include "FWCore/Scheduler/src/InFlightEvent.h"

#include <algorithm>
#include <mutex>

namespace septum::internal {

  InFlightEvent::InFlightEvent(Schedule const& schedule)
      : BatchableStore(edm::InEvent, schedule.catalog.cellCount(), schedule.catalog.storageBytes(edm::InEvent)),
        next(schedule.program.steps.data()),
        room(new std::byte[schedule.modules.size() * (sizeof(void*) + sizeof(Mark))]),
        marks(reinterpret_cast<Mark*>(room.get() + schedule.modules.size() * sizeof(void*))),
        done(reinterpret_cast<Step const**>(room.get())),
        endOfDone(done) {
    std::fill_n(marks, schedule.modules.size(), Mark::Idle);
    paths.resize(schedule.paths.all().size());
    batchPlaces.resize(schedule.program.batched.size());
  }

  std::size_t bytesOfEvent(Schedule const& schedule) {
    return sizeof(InFlightEvent) + schedule.catalog.cellCount() * sizeof(void*) +
           schedule.catalog.storageBytes(edm::InEvent) + schedule.modules.size() * (sizeof(Mark) + sizeof(void*));
  }

  EventPool::EventPool(Schedule const& schedule)
      : schedule_(schedule), mostInCache_(std::max<std::size_t>((192 << 10) / bytesOfEvent(schedule), 1)) {}

  void EventPool::refill(std::vector<InFlightEvent*>& spare) {
    std::unique_lock lock(mutex_);
    auto const first = free_.end() - std::ptrdiff_t(std::min(free_.size(), mostInCache_));
    spare.insert(spare.end(), first, free_.end());
    free_.erase(first, free_.end());
    if (!spare.empty())
      return;
    lock.unlock();
    auto made = std::make_unique<InFlightEvent>(schedule_);
    lock.lock();
    spare.push_back(all_.emplace_back(std::move(made)).get());
  }

  void SpareEvents::take(std::size_t count, std::vector<InFlightEvent*>& events) {
    while (count > 0) {
      if (spare_.empty())
        pool_.refill(spare_);
      auto const first = spare_.end() - std::ptrdiff_t(std::min(count, spare_.size()));
      count -= spare_.end() - first;
      events.insert(events.end(), first, spare_.end());
      spare_.erase(first, spare_.end());
    }
  }

  void EventPool::takeAll(std::vector<InFlightEvent*> const& events) {
    std::lock_guard const lock(mutex_);
    free_.insert(free_.end(), events.begin(), events.end());
  }

  void EventPool::trim(std::vector<InFlightEvent*>& spare) {
    if (spare.size() <= 3 * mostInCache_)
      return;
    // The latest are still in the cache.
    auto const end = spare.end() - std::ptrdiff_t(mostInCache_);
    std::lock_guard const lock(mutex_);
    free_.insert(free_.end(), spare.begin(), end);
    spare.erase(spare.begin(), end);
  }

}  // namespace septum::internal
