#include "FWCore/Scheduler/src/Group.h"

#include <algorithm>

namespace septum::internal {

  std::size_t Group::countBefore(std::uint64_t ordinal) const {
    if (isRange())
      return std::min<std::uint64_t>(range.count, ordinal - firstInRange);
    auto const all = stores();
    return std::ranges::partition_point(all, [=](auto const* event) { return event->ordinal < ordinal; }) - all.begin();
  }

  Group Group::takeFront(std::size_t count) {
    if (count >= size())
      return std::exchange(*this, {});
    Group front{range, firstInRange, lumiBeginTime, {}, 0, step, isInOrder, lumi, arrivals, batches};
    if (isRange())
      front.range.count = static_cast<unsigned>(count);
    else
      front.events.assign(stores().data(), stores().data() + count);
    dropFront(count);
    return front;
  }

  void Group::dropFront(std::size_t count) {
    auto const events = static_cast<unsigned>(count);
    for (Arrival& arrival : arrivals)
      arrival.first += events;
    if (isRange()) {
      range.first += events;
      range.count -= events;
      firstInRange += events;
    } else {
      taken += events;
    }
  }

  void Group::clear() {
    range = {};
    events.clear();
    taken = 0;
    step = Step::none;
    isInOrder = true;
    lumi = nullptr;
    arrivals.clear();
    batches.clear();
  }

  Group Group::offshoot() const {
    Group other;
    other.range.block = range.block;
    other.batches = batches;
    for (Arrival const& arrival : arrivals)
      other.batches.push_back(arrival.batch);
    return other;
  }

}  // namespace septum::internal
