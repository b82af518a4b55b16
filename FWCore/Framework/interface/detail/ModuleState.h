#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "FWCore/Framework/interface/Provenance.h"
#include "FWCore/Framework/interface/detail/ConditionRequest.h"
#include "FWCore/Framework/interface/detail/Input.h"
#include "FWCore/Framework/interface/detail/Ports.h"
#include "FWCore/Utilities/interface/ModuleDescription.h"

namespace edm {
  class ActivityRegistry;
  class ParameterSet;
}  // namespace edm

namespace septum::internal {

  class InputHistory;
  class KeepRules;

  using Cache = std::shared_ptr<void const>;

  /// A module's caches for one open run or lumi.
  struct ScopeCaches {
    Cache cache, summary;
  };

  /// All that the copies of one module share: what it declared, and its caches.
  struct ModuleState {
    /// The planner fills it in.
    Ports ports{this};

    std::vector<edm::ProductDescription> outputs;
    /// The first `ports.inputCount` have tokens; the rest is what a legacy module may read undeclared.
    std::vector<Input> inputs;
    std::vector<std::unique_ptr<ConditionRequest>> conditions;
    std::vector<std::string> resources;
    std::vector<std::function<void(edm::ProductDescription const&)>> productWatchers;

    edm::ModuleDescription description;
    std::vector<edm::ProductDescription const*> const* catalog = nullptr;
    /// How many calls may overlap; 0 for any number.
    unsigned concurrencyLimit = 0;
    bool isLegacy = false;
    bool isSource = false;
    /// Whether a copy is being constructed that must declare what the first one did.
    bool repeatsDeclarations = false;
    bool acceptsDeclarations = true;
    /// Null for a module that is made by hand.
    edm::ActivityRegistry* registry = nullptr;
    /// The whole job's configuration, and its source's state. Both are for use in `ModuleMaker::planned` only.
    edm::ParameterSet const* jobConfiguration = nullptr;
    ModuleState const* source = nullptr;
    /// For a source that reads files: what they say of the processes that made them.
    std::shared_ptr<InputHistory const> inputHistory;
    /// For an output module: what it keeps, and whether its limit in `maxEvents.output` has kept an event from it.
    std::shared_ptr<KeepRules const> outputCommands;
    bool hasTurnedEventsAway = false;

    /// The `Interest`s of its class. It may change them until `ModuleMaker::planned` returns.
    unsigned interests = 0;
    bool isOnDevice = false;

    Cache globalCache;
    std::vector<Cache> streamCaches;
    /// By branch type, then by the index of the run or lumi.
    std::vector<ScopeCaches> scopeCaches[edm::NumBranchTypes];
  };

  /// Tells the module that this thread constructs next which state is its own.
  class ConstructionScope {
  public:
    explicit ConstructionScope(ModuleState& state);
    ConstructionScope(ConstructionScope const&) = delete;
    ConstructionScope& operator=(ConstructionScope const&) = delete;
    ~ConstructionScope();
  };

}  // namespace septum::internal
