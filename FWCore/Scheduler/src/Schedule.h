#pragma once

#include <array>
#include <deque>

#include "FWCore/Framework/src/Conditions.h"
#include "FWCore/Scheduler/src/Catalog.h"
#include "FWCore/Scheduler/src/Plan.h"
#include "FWCore/Scheduler/src/Resource.h"

namespace septum::internal {

  /// A job's modules, with all that is worked out about them before the first event.
  class Schedule {
  public:
    Schedule(edm::ParameterSet const& job, Options const& options, edm::ActivityRegistry& registry);

    Module& source() const { return *modules.front(); }
    Plan const& planFor(Phase phase) const { return plans_[static_cast<unsigned>(phase)]; }
    /// The objects that a stream calls, by module.
    edm::EDConsumerBase* const* copiesFor(unsigned stream) const { return &copies_[stream * modules.size()]; }
    /// How many lumis may be open at once.
    unsigned lumis() const { return lumis_; }

    Conditions conditions;
    /// By id: the source comes first.
    Modules const modules;
    Paths const paths;
    Catalog catalog;

  private:
    void dropUnconsumed();
    void shareResources();

    std::deque<Resource> resources_;
    std::vector<edm::EDConsumerBase*> copies_;
    std::array<Plan, phaseCount> plans_;
    unsigned lumis_;
  };

}  // namespace septum::internal
