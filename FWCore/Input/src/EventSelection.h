#pragma once

#include <utility>
#include <vector>

#include "FWCore/EventFormat/interface/IdParts.h"
#include "FWCore/Utilities/interface/Identifiers.h"

namespace septum::internal {

  /// The events of some lumi or event ranges. A look-up is a binary search: golden JSONs hold thousands of ranges.
  class EventSet {
  public:
    EventSet() = default;
    explicit EventSet(std::vector<edm::LuminosityBlockRange> const& ranges);
    explicit EventSet(std::vector<edm::EventRange> const& ranges);

    bool empty() const { return withLumis_.empty() && withoutLumis_.empty(); }
    bool contains(edm::EventID const& id) const;
    /// Whether one range of lumis starts no later than `start` and ends no earlier than `end`.
    bool spans(edm::EventID const& start, edm::EventID const& end) const { return spans(withLumis_, start, end); }
    /// What a file must store for the ranges to mean anything. It need not store a run or lumi that is 1 in all of
    /// them, as long as they go by a finer part.
    IdParts const& neededParts() const { return neededParts_; }

  private:
    using Ranges = std::vector<std::pair<edm::EventID, edm::EventID>>;
    static void order(Ranges& ranges);
    static bool spans(Ranges const& ranges, edm::EventID const& start, edm::EventID const& end);

    Ranges withLumis_;
    Ranges withoutLumis_;
    IdParts neededParts_{};
  };

  /// Which events a source delivers. An empty `...ToProcess` set asks for all.
  struct EventSelection {
    EventSet lumisToProcess, lumisToSkip, eventsToProcess, eventsToSkip;
    edm::RunNumber_t firstRun = 1;

    bool acceptsAll() const;
    bool needsEventNumbers() const { return !eventsToProcess.empty() || !eventsToSkip.empty(); }
    IdParts neededParts() const;
    /// False only if it accepts no lumi of the run.
    bool mayAcceptRun(edm::RunNumber_t run) const;
    /// An event must pass both of these. The first gives one answer for all events of a lumi.
    bool acceptsLumi(edm::EventID const& id) const;
    bool acceptsEvent(edm::EventID const& id) const {
      return (eventsToProcess.empty() || eventsToProcess.contains(id)) &&
             (eventsToSkip.empty() || !eventsToSkip.contains(id));
    }
  };

}  // namespace septum::internal
