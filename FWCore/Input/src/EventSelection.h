#pragma once

#include <utility>
#include <vector>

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

  private:
    using Ranges = std::vector<std::pair<edm::EventID, edm::EventID>>;
    static void order(Ranges& ranges);
    static bool contains(Ranges const& ranges, edm::EventID const& id);

    Ranges withLumis_;
    Ranges withoutLumis_;
  };

  /// Which events a source delivers. An empty `...ToProcess` set asks for all.
  struct EventSelection {
    EventSet lumisToProcess, lumisToSkip, eventsToProcess, eventsToSkip;
    edm::RunNumber_t firstRun = 1;

    bool acceptsAll() const;
    /// An event must pass both of these. The first gives one answer for all events of a lumi.
    bool acceptsLumi(edm::EventID const& id) const;
    bool acceptsEvent(edm::EventID const& id) const {
      return (eventsToProcess.empty() || eventsToProcess.contains(id)) &&
             (eventsToSkip.empty() || !eventsToSkip.contains(id));
    }
  };

}  // namespace septum::internal
