#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "FWCore/Engine/interface/AsyncModule.h"
#include "FWCore/Engine/interface/BatchedModule.h"
#include "FWCore/Engine/interface/OrderedOutput.h"
#include "FWCore/Engine/interface/PlanReader.h"
#include "FWCore/Framework/interface/EventSetup.h"
#include "FWCore/Framework/interface/detail/ModuleClass.h"
#include "FWCore/Planner/interface/Options.h"
#include "FWCore/Utilities/interface/CallContext.h"

namespace edm {
  class ActivityRegistry;
}

namespace septum::internal {

  class KeepRules;

  /// Finds the plugin that `parameters` names and checks its kind, then validates them.
  PluginEntry const& findAndValidate(char const* category, edm::ParameterSet& parameters);

  /// A module of the job, or its source: the objects, and all that the scheduler keeps about them.
  class Module {
  public:
    Module(char const* category,
           edm::ParameterSet parameters,
           unsigned id,
           Options const& options,
           edm::ActivityRegistry& registry);
    ~Module();

    edm::ModuleDescription const& description() const { return declared.description(); }
    Ports const& ports() const { return declared.ports(); }
    std::string const& label() const { return description().moduleLabel(); }
    unsigned id() const { return description().id(); }
    bool is(std::string_view kind) const { return kind == type.kind; }
    bool isSource() const { return id() == 0; }
    bool has(Interest interest) const { return (type.interests & interest) != 0; }
    bool takesPartIn(Phase phase) const;
    edm::EDConsumerBase& copyFor(unsigned stream) const { return *copies_[type.perStream ? stream : 0]; }

    /// Lets it see who reads what, and settle how it is to be called.
    void finishPlanning(PlannedJob const& job);
    /// Calls the methods of any phase but events. An end is called only if its begin succeeded.
    void transit(Phase phase,
                 edm::StreamID stream,
                 ProductStore* store = nullptr,
                 ConditionLookup* conditions = nullptr);

    void warnOfUnreadParameters() const;
    /// Destroys the objects, and keeps what they declared.
    void drop();
    bool isDropped() const { return copies_.empty(); }

    ModuleClass type;
    /// What else it is, once planning has finished. Each is null unless the job makes use of that.
    BatchedModule* batched = nullptr;
    AsyncModule const* async = nullptr;
    OrderedOutput* output = nullptr;
    /// Indices of `Schedule::resourceCapacities`, in the order in which they must be taken.
    std::vector<unsigned> resources;
    Declarations declared;
    /// Null unless it is a legacy module.
    std::unique_ptr<UndeclaredInputs const> legacyInputs;
    /// Null unless it is an output module.
    std::shared_ptr<KeepRules const> outputCommands;
    edm::ParameterSet parameters;
    bool runsDespiteFailures;
    /// Of an output module; changed only under its resource.
    std::atomic<long long> writesLeft = -1;

  private:
    void construct(unsigned copies, edm::ActivityRegistry& registry);
    void checkInstanceNames() const;
    void findInterfaces();
    unsigned char& isBegun(Phase phase, edm::StreamID stream, ProductStore const* store);

    ModuleCaches caches_;
    std::vector<std::unique_ptr<edm::EDConsumerBase>> copies_;
    bool isValidated_ = false;
    std::mutex summaryMutex_;
    /// For each begin phase, and each stream or open lumi: whether it succeeded and has not ended.
    std::vector<unsigned char> begun_;
  };

  using Modules = std::vector<std::unique_ptr<Module>>;

  constexpr bool isGlobal(Phase phase) {
    using enum Phase;
    return phase == GlobalBeginRun || phase == GlobalBeginLumi || phase == GlobalEndLumi || phase == GlobalEndRun;
  }
  edm::Transition transitionOf(Phase phase);

}  // namespace septum::internal
