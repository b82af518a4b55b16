#pragma once

#include <algorithm>
#include <cstdint>

#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/Utilities/interface/Identifiers.h"

namespace septum::internal {

  /// The ids and times that a source's parameters ask for. Events are indexed from 0.
  struct EventCounting {
    static constexpr std::uint64_t noLimit = ~std::uint64_t{0};

    struct Counted {
      edm::EventAuxiliary identity() const { return edm::EventAuxiliary(id, time); }

      edm::EventID id;
      edm::Timestamp time, lumiBeginTime;
    };

    explicit EventCounting(edm::ParameterSet const& parameters);

    Counted at(std::uint64_t index) const {
      edm::Timestamp const time(firstTime + index * timeStep);
      // Most jobs have one lumi, and need no division.
      if (index < eventsInLumi) [[likely]]
        return {{first.run(), first.luminosityBlock(), first.event() + index}, time, edm::Timestamp(firstTime)};
      std::uint64_t const runs = index / eventsInRun, inRun = index % eventsInRun;
      return {{static_cast<edm::RunNumber_t>(first.run() + runs),
               static_cast<edm::LuminosityBlockNumber_t>(first.luminosityBlock() + inRun / eventsInLumi),
               (runs == 0 ? first.event() : 1) + inRun},
              time,
              edm::Timestamp(time.value() - inRun % eventsInLumi * timeStep)};
    }

    /// These count the event itself.
    std::uint64_t leftInRun(std::uint64_t index) const { return eventsInRun - index % eventsInRun; }
    std::uint64_t leftInLumi(std::uint64_t index) const {
      return std::min(leftInRun(index), eventsInLumi - index % eventsInRun % eventsInLumi);
    }

    edm::EventID first;
    edm::TimeValue_t firstTime, timeStep;
    /// The second is not above the first.
    std::uint64_t eventsInRun, eventsInLumi;
  };

}  // namespace septum::internal
