#include "FWCore/Input/src/EventSelection.h"

#include <algorithm>

namespace septum::internal {

  EventSet::EventSet(std::vector<edm::LuminosityBlockRange> const& ranges) {
    for (auto const& range : ranges) {
      withLumis_.emplace_back(edm::EventID{range.startRun(), range.startLumi(), 0},
                              edm::EventID{range.endRun(), range.endLumi(), edm::EventID::maxEventNumber()});
    }
    order(withLumis_);
  }

  EventSet::EventSet(std::vector<edm::EventRange> const& ranges) {
    for (auto const& range : ranges) {
      auto& kind = range.startLumi() == 0 && range.endLumi() == 0 ? withoutLumis_ : withLumis_;
      kind.emplace_back(range.startEventID(), range.endEventID());
    }
    order(withLumis_);
    order(withoutLumis_);
  }

  bool EventSet::contains(edm::EventID const& id) const {
    return contains(withLumis_, id) || contains(withoutLumis_, {id.run(), 0, id.event()});
  }

  void EventSet::order(Ranges& ranges) {
    std::sort(ranges.begin(), ranges.end());
    // A range inside an earlier one takes that one's end, so that only the last range to start need be looked at.
    for (std::size_t i = 1; i < ranges.size(); ++i) {
      ranges[i].second = std::max(ranges[i].second, ranges[i - 1].second);
    }
  }

  bool EventSet::contains(Ranges const& ranges, edm::EventID const& id) {
    auto const later = std::ranges::upper_bound(ranges, id, {}, &Ranges::value_type::first);
    return later != ranges.begin() && id <= std::prev(later)->second;
  }

  bool EventSelection::acceptsAll() const {
    return firstRun <= 1 && lumisToProcess.empty() && lumisToSkip.empty() && eventsToProcess.empty() &&
           eventsToSkip.empty();
  }

  bool EventSelection::acceptsLumi(edm::EventID const& id) const {
    // The default firstRun must not drop the events of a file whose run number is 0.
    return (firstRun <= 1 || id.run() >= firstRun) && (lumisToProcess.empty() || lumisToProcess.contains(id)) &&
           !lumisToSkip.contains(id);
  }

}  // namespace septum::internal
