#include "FWCore/Input/src/EventSelection.h"

#include <algorithm>
#include <functional>

namespace septum::internal {

  EventSet::EventSet(std::vector<edm::LuminosityBlockRange> const& ranges) {
    // Where a LumiList ends a whole run.
    constexpr edm::LuminosityBlockNumber_t endOfRun = 0xFFFFFFF;
    for (auto const& range : ranges) {
      bool const cutsRun = range.startLumi() > 1 || range.endLumi() < endOfRun;
      neededParts_[RunPart] |= !cutsRun || range.startRun() != 1 || range.endRun() != 1;
      neededParts_[LumiPart] |= cutsRun;
      withLumis_.emplace_back(edm::EventID{range.startRun(), range.startLumi(), 0},
                              edm::EventID{range.endRun(), range.endLumi(), edm::EventID::maxEventNumber()});
    }
    order(withLumis_);
  }

  EventSet::EventSet(std::vector<edm::EventRange> const& ranges) {
    for (auto const& range : ranges) {
      neededParts_[RunPart] |= range.startRun() != 1 || range.endRun() != 1;
      neededParts_[LumiPart] |= range.startLumi() > 1 || range.endLumi() > 1;
      neededParts_[EventPart] = true;
      auto& kind = range.startLumi() == 0 && range.endLumi() == 0 ? withoutLumis_ : withLumis_;
      kind.emplace_back(range.startEventID(), range.endEventID());
    }
    order(withLumis_);
    order(withoutLumis_);
  }

  bool EventSet::contains(edm::EventID const& id) const {
    edm::EventID const inRun{id.run(), 0, id.event()};
    return spans(withLumis_, id, id) || spans(withoutLumis_, inRun, inRun);
  }

  void EventSet::order(Ranges& ranges) {
    std::sort(ranges.begin(), ranges.end());
    // A range inside an earlier one takes that one's end, so that only the last range to start need be looked at.
    for (std::size_t i = 1; i < ranges.size(); ++i) {
      ranges[i].second = std::max(ranges[i].second, ranges[i - 1].second);
    }
  }

  bool EventSet::spans(Ranges const& ranges, edm::EventID const& start, edm::EventID const& end) {
    auto const later = std::ranges::upper_bound(ranges, start, {}, &Ranges::value_type::first);
    return later != ranges.begin() && end <= std::prev(later)->second;
  }

  bool EventSelection::acceptsAll() const {
    return firstRun <= 1 && lumisToProcess.empty() && lumisToSkip.empty() && eventsToProcess.empty() &&
           eventsToSkip.empty();
  }

  IdParts EventSelection::neededParts() const {
    IdParts needed{firstRun > 1};
    for (auto const* const set : {&lumisToProcess, &lumisToSkip, &eventsToProcess, &eventsToSkip})
      std::ranges::transform(needed, set->neededParts(), needed.begin(), std::logical_or{});
    return needed;
  }

  bool EventSelection::mayAcceptRun(edm::RunNumber_t run) const {
    edm::EventID const first{run, 1, 0}, last{run, edm::EventID::maxLuminosityBlockNumber(), 0};
    return (firstRun <= 1 || run >= firstRun) && (lumisToProcess.empty() || lumisToProcess.spans(last, first)) &&
           !lumisToSkip.spans(first, last);
  }

  bool EventSelection::acceptsLumi(edm::EventID const& id) const {
    // The default firstRun must not drop the events of a file whose run number is 0.
    return (firstRun <= 1 || id.run() >= firstRun) && (lumisToProcess.empty() || lumisToProcess.contains(id)) &&
           !lumisToSkip.contains(id);
  }

}  // namespace septum::internal
