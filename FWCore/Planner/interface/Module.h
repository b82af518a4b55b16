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
#include "FWCore/Framework/interface/detail/ModuleMaker.h"
#include "FWCore/Planner/interface/Options.h"
#include "FWCore/Utilities/interface/CallContext.h"

namespace edm {
  class ActivityRegistry;
}

namespace septum::internal {

  class Conditions;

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

    std::string const& label() const { return state.description.moduleLabel(); }
    unsigned id() const { return state.description.id(); }
    bool is(std::string_view kind) const { return kind == kind_; }
    bool has(Interest interest) const { return (state.interests & interest) != 0; }
    bool takesPartIn(Phase phase) const;
    edm::EDConsumerBase& copyFor(unsigned stream) const { return *copies_[maker.perStream ? stream : 0]; }

    /// Lets it see who reads what, and settle how it is to be called.
    void finishPlanning();
    /// Calls the methods of any phase but events. An end is called only if its begin succeeded.
    void transit(Phase phase, edm::StreamID stream, ProductStore* store = nullptr, Conditions* conditions = nullptr);

    void warnOfUnreadParameters() const;
    /// Destroys the objects, and keeps what they declared.
    void drop();
    bool isDropped() const { return copies_.empty(); }

    ModuleMaker maker{};
    /// What else it is, once planning has finished. Each is null unless the job makes use of that.
    BatchedModule* batched = nullptr;
    AsyncModule const* async = nullptr;
    OrderedOutput* output = nullptr;
    /// Indices of `Schedule::resourceCapacities`, in the order in which they must be taken.
    std::vector<unsigned> resources;
    ModuleState state;
    edm::ParameterSet parameters;
    bool runsDespiteFailures;
    /// Of an output module; changed only under its resource.
    std::atomic<long long> writesLeft = -1;

  private:
    void construct(unsigned copies, edm::ActivityRegistry& registry);
    void findInterfaces();
    unsigned char& isBegun(Phase phase, edm::StreamID stream, ProductStore const* store);

    std::vector<std::unique_ptr<edm::EDConsumerBase>> copies_;
    std::string_view kind_;
    bool isValidated_ = false;
    std::mutex summaryMutex_;
    /// For each begin phase, and each stream or open lumi: whether it succeeded and has not ended.
    std::vector<unsigned char> begun_;
  };

  using Modules = std::vector<std::unique_ptr<Module>>;

  constexpr bool isBegin(Phase phase) { return phase < Phase::Event; }
  constexpr bool isGlobal(Phase phase) {
    using enum Phase;
    return phase == GlobalBeginRun || phase == GlobalBeginLumi || phase == GlobalEndLumi || phase == GlobalEndRun;
  }
  edm::Transition transitionOf(Phase phase);

}  // namespace septum::internal
