#include "FWCore/Planner/interface/Module.h"

#include <algorithm>
#include <optional>
#include <span>

#include "FWCore/Framework/interface/EventSetup.h"
#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/ParameterSet/interface/MissedParameters.h"
#include "FWCore/ParameterSet/interface/Validation.h"
#include "FWCore/Planner/interface/Failures.h"
#include "FWCore/Planner/interface/SetupCall.h"
#include "FWCore/Planner/interface/Signalled.h"
#include "FWCore/ServiceRegistry/interface/ActivityRegistry.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    constexpr unsigned beginPhaseCount = static_cast<unsigned>(Phase::Event) - 1;

    /// The phases are symmetric around Event.
    Phase beginOf(Phase phase) {
      return isBegin(phase) ? phase : static_cast<Phase>(2 * static_cast<int>(Phase::Event) - static_cast<int>(phase));
    }

    std::span<Hook const> hooksOf(Phase phase) {
      // In the order of their calls. Each phase has one stretch of them.
      static constexpr Hook all[] = {Hook::BeginJob,     Hook::BeginStream, Hook::GlobalBegin, Hook::BeginSummary,
                                     Hook::BeginProduce, Hook::StreamBegin, Hook::StreamEnd,   Hook::StreamSummary,
                                     Hook::EndSummary,   Hook::EndProduce,  Hook::GlobalEnd,   Hook::EndStream,
                                     Hook::EndJob};
      auto const from = [](Hook first, std::size_t count) {
        return std::span<Hook const>(all).subspan(static_cast<std::size_t>(first), count);
      };
      switch (phase) {
        case Phase::BeginJob:
          return from(Hook::BeginJob, 1);
        case Phase::BeginStream:
          return from(Hook::BeginStream, 1);
        case Phase::GlobalBeginRun:
        case Phase::GlobalBeginLumi:
          return from(Hook::GlobalBegin, 3);
        case Phase::StreamBeginRun:
        case Phase::StreamBeginLumi:
          return from(Hook::StreamBegin, 1);
        case Phase::StreamEndRun:
        case Phase::StreamEndLumi:
          return from(Hook::StreamEnd, 2);
        case Phase::GlobalEndRun:
        case Phase::GlobalEndLumi:
          return from(Hook::EndSummary, 3);
        case Phase::EndStream:
          return from(Hook::EndStream, 1);
        default:
          return from(Hook::EndJob, 1);
      }
    }
  }  // namespace

  edm::Transition transitionOf(Phase phase) {
    Phase const begin = beginOf(phase);
    if (begin == Phase::GlobalBeginRun || begin == Phase::StreamBeginRun)
      return isBegin(phase) ? edm::Transition::BeginRun : edm::Transition::EndRun;
    if (begin == Phase::GlobalBeginLumi || begin == Phase::StreamBeginLumi)
      return isBegin(phase) ? edm::Transition::BeginLuminosityBlock : edm::Transition::EndLuminosityBlock;
    return edm::Transition::Event;
  }

  PluginEntry const& findAndValidate(char const* category, edm::ParameterSet& parameters) {
    auto const type = parameters.getParameter<std::string>("@module_type");
    auto const configuredKind = parameters.getParameter<std::string>("@module_edm_type");
    PluginEntry const& plugin = findPlugin(category, type);
    if (configuredKind != plugin.kind)
      throw edm::Exception(edm::errors::Configuration)
          << type << " is configured as cms." << configuredKind << ", but its class needs cms." << plugin.kind << '.';
    validate(plugin.describe, parameters);
    return plugin;
  }

  Module::Module(char const* category,
                 edm::ParameterSet given,
                 unsigned id,
                 Options const& options,
                 edm::ActivityRegistry& registry)
      : parameters(std::move(given)), begun_(std::size_t{beginPhaseCount} * options.streams) {
    state.description =
        edm::ModuleDescription(parameters.getParameter<std::string>("@module_type"),
                               parameters.getParameter<std::string>("@module_label"), options.processName, id);
    state.registry = &registry;
    state.streamCaches.resize(options.streams);
    state.scopeCaches[edm::InRun].resize(1);
    state.scopeCaches[edm::InLumi].resize(options.lumis);
    runsDespiteFailures = std::ranges::count(options.callDespiteFailures, label()) > 0;
    try {
      PluginEntry const& plugin = findAndValidate(category, parameters);
      maker = *static_cast<ModuleMaker const*>(plugin.maker);
      state.interests = maker.interests;
      kind_ = plugin.kind;
      state.isSource = is("Source");
      isValidated_ = plugin.describe != nullptr;
      if (!isValidated_)
        trackReads(parameters);
      MissedParameters missed;
      construct(maker.perStream ? options.streams : 1, registry);
      if (!isValidated_)
        missed.refuseIn(parameters);
    } catch (...) {
      drop();
      std::rethrow_exception(withContext(std::current_exception(), {"Constructing " + describe(state.description)}));
    }
    if (is("OutputModule"))
      writesLeft = options.maxEventsOf(label());
    // Its count of events needs them one at a time.
    if (writesLeft >= 0)
      state.concurrencyLimit = 1;
  }

  Module::~Module() { drop(); }

  void Module::construct(unsigned copies, edm::ActivityRegistry& registry) {
    SetupCall const call(state.description);
    auto const make = [&] {
      for (unsigned copy = 0; copy < copies; ++copy) {
        ConstructionScope const scope(state);
        state.repeatsDeclarations = copy > 0;
        copies_.push_back(maker.make(parameters, state));
      }
      state.repeatsDeclarations = false;
    };
    if (state.isSource)
      make();
    else
      signalled(registry.preModuleConstructionSignal_, registry.postModuleConstructionSignal_, make, state.description);
  }

  void Module::finishPlanning() {
    if (isDropped())
      return;
    SetupCall const call(state.description);
    try {
      if (maker.planned)
        maker.planned(copyFor(0));
      findInterfaces();
    } catch (...) {
      std::rethrow_exception(withContext(std::current_exception(), {"Planning for " + describe(state.description)}));
    }
  }

  void Module::findInterfaces() {
    edm::EDConsumerBase* const object = &copyFor(0);
    if (auto* const candidate = dynamic_cast<BatchedModule*>(object); candidate && candidate->wantsBatches())
      batched = candidate;
    if (auto* const candidate = dynamic_cast<AsyncModule*>(object); candidate && candidate->mayLeaveWork())
      async = candidate;
    output = dynamic_cast<OrderedOutput*>(object);
    if (batched && (maker.perStream || state.concurrencyLimit > 0 || !state.resources.empty()))
      throw edm::Exception(edm::errors::LogicError) << "Only an edm::global module can be a septum::BatchedModule.";
  }

  void Module::drop() {
    SetupCall const call(state.description, Phase::EndJob);
    state.productWatchers.clear();
    state.streamCaches.clear();
    copies_.clear();
    state.globalCache.reset();
  }

  bool Module::takesPartIn(Phase phase) const {
    if (isDropped())
      return false;
    switch (beginOf(phase)) {
      case Phase::GlobalBeginRun:
        return has(globalRuns);
      case Phase::StreamBeginRun:
        return has(streamRuns);
      case Phase::GlobalBeginLumi:
        return has(globalLumis);
      case Phase::StreamBeginLumi:
        return has(streamLumis);
      default:
        return true;
    }
  }

  unsigned char& Module::isBegun(Phase phase, edm::StreamID stream, ProductStore const* store) {
    // No more lumis are open than there are streams.
    unsigned const index = stream != edm::StreamID::invalidStreamID() ? stream.value() : store ? store->index : 0;
    return begun_[index * beginPhaseCount + static_cast<unsigned>(beginOf(phase)) - 1];
  }

  void Module::transit(Phase phase, edm::StreamID stream, ProductStore* store, Conditions* conditions) {
    unsigned char& begun = isBegun(phase, stream, store);
    if (!isBegin(phase) && !std::exchange(begun, 0))
      return;

    HookCall call{Hook::BeginJob, stream};
    std::optional<edm::Run> run;
    std::optional<edm::LuminosityBlock> lumi;
    edm::EventSetup setup;
    if (store) {
      edm::Transition const transition = transitionOf(phase);
      setup = edm::EventSetup(*conditions, transition);
      call.setup = &setup;
      if (store->branch == edm::InRun)
        call.run = &run.emplace(*store, state.ports, transition);
      else
        call.lumi = &lumi.emplace(*store, state.ports, transition);
    }

    edm::EDConsumerBase& copy = copyFor(stream == edm::StreamID::invalidStreamID() ? 0 : stream.value());
    for (Hook const hook : hooksOf(phase)) {
      call.hook = hook;
      // Streams add to a summary one after another. These calls are rare and brief, so waiting does no harm.
      std::unique_lock lock(summaryMutex_, std::defer_lock);
      if (hook == Hook::StreamSummary)
        lock.lock();
      maker.hook(copy, call);
    }
    if (call.hook == Hook::GlobalEnd)
      state.scopeCaches[store->branch][store->index] = {};
    begun = isBegin(phase);
  }

  void Module::warnOfUnreadParameters() const {
    if (isValidated_)
      return;
    for (auto const& name : unreadParameters(parameters))
      edm::LogWarning("UnreadParameter") << describe(state.description) << " never read its parameter '" << name
                                         << "'. Is it misspelt?";
  }

}  // namespace septum::internal
