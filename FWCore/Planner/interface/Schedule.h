#pragma once

#include <array>
#include <vector>

#include "FWCore/Framework/interface/InputSource.h"
#include "FWCore/Planner/interface/Catalog.h"
#include "FWCore/Planner/interface/Conditions.h"
#include "FWCore/Planner/interface/Program.h"

namespace septum::internal {

  /// A job's modules, with all that is worked out about them before the first event.
  class Schedule {
  public:
    Schedule(edm::ParameterSet const& job, Options const& options, edm::ActivityRegistry& registry);

    Module& source() const { return *modules.front(); }
    edm::InputSource& sourceObject() const { return static_cast<edm::InputSource&>(source().copyFor(0)); }
    /// For the begin or end of a run or lumi.
    std::vector<Module*> const& modulesAt(Phase phase) const { return transitions_[static_cast<unsigned>(phase)]; }
    /// The objects that a stream calls, by module.
    edm::EDConsumerBase* const* copiesFor(unsigned stream) const { return &copies_[stream * modules.size()]; }

    Conditions conditions;
    /// By id: the source comes first.
    Modules const modules;
    Paths const paths;
    Catalog catalog;
    Observers observers;
    Program program;
    /// How many calls may use each resource at a time.
    std::vector<unsigned> resourceCapacities;

  private:
    void dropUnconsumed();
    void shareResources();

    std::vector<edm::EDConsumerBase*> copies_;
    std::array<std::vector<Module*>, phaseCount> transitions_;
  };

}  // namespace septum::internal
