#include "FWCore/Planner/interface/Module.h"

#include <algorithm>
#include <optional>
#include <span>

#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/ParameterSet/interface/MissedParameters.h"
#include "FWCore/ParameterSet/interface/Validation.h"
#include "FWCore/Planner/interface/Failures.h"
#include "FWCore/Planner/interface/SetupCall.h"
#include "FWCore/Planner/interface/Signalled.h"
#include "FWCore/Planner/src/OutputProducts.h"
#include "FWCore/ServiceRegistry/interface/ActivityRegistry.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    constexpr unsigned beginPhaseCount = static_cast<unsigned>(Phase::Event) - 1;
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
      : declared(edm::ModuleDescription(given.getParameter<std::string>("@module_type"),
                                        given.getParameter<std::string>("@module_label"),
                                        options.processName,
                                        id)),
        parameters(std::move(given)),
        begun_(std::size_t{beginPhaseCount} * options.streams) {
    caches_.streams.resize(options.streams);
    caches_.runs.resize(1);
    caches_.lumis.resize(options.lumis);
    runsDespiteFailures = std::ranges::count(options.callDespiteFailures, label()) > 0;
    try {
      PluginEntry const& plugin = findAndValidate(category, parameters);
      type = *static_cast<ModuleClass const*>(plugin.maker);
      isValidated_ = plugin.describe != nullptr;
      if (!isValidated_)
        trackReads(parameters);
      MissedParameters missed;
      construct(type.perStream ? options.streams : 1, registry);
      if (!isSource())
        checkInstanceNames();
      if (auto* const role = dynamic_cast<OutputRole*>(&copyFor(0)))
        outputCommands = consumeKeptProducts(*role, parameters, registry);
      if (!isValidated_)
        missed.refuseIn(parameters);
    } catch (...) {
      drop();
      std::rethrow_exception(withContext(std::current_exception(), {"Constructing " + describe(description())}));
    }
    if (is("OutputModule"))
      writesLeft = options.maxEventsOf(label());
    // Its count of events needs them one at a time.
    if (writesLeft >= 0)
      declared.limitConcurrency(1);
  }

  Module::~Module() { drop(); }

  void Module::construct(unsigned copies, edm::ActivityRegistry& registry) {
    SetupCall const call(description());
    auto const make = [&] {
      for (unsigned copy = 0; copy < copies; ++copy)
        copies_.push_back(type.make(Construction(parameters, declared, caches_, copy == 0)));
    };
    if (isSource())
      make();
    else
      signalled(registry.preModuleConstructionSignal_, registry.postModuleConstructionSignal_, make, description());
  }

  void Module::checkInstanceNames() const {
    for (auto const& product : declared.outputs())
      if (product.productInstanceName().find_first_of("_:") != std::string::npos)
        throw edm::Exception(edm::errors::Configuration)
            << "The instance name '" << product.productInstanceName()
            << "' may hold no underscore or colon: they separate the parts of a product's name.";
  }

  void Module::finishPlanning(PlannedJob const& job) {
    if (isDropped())
      return;
    SetupCall const call(description());
    try {
      if (auto* const reader = dynamic_cast<PlanReader*>(&copyFor(0)))
        reader->jobPlanned(job, type.interests);
      findInterfaces();
    } catch (...) {
      std::rethrow_exception(withContext(std::current_exception(), {"Planning for " + describe(description())}));
    }
  }

  void Module::findInterfaces() {
    edm::EDConsumerBase* const object = &copyFor(0);
    if (auto* const candidate = dynamic_cast<BatchedModule*>(object); candidate && candidate->wantsBatches())
      batched = candidate;
    if (auto* const candidate = dynamic_cast<AsyncModule*>(object); candidate && candidate->mayLeaveWork())
      async = candidate;
    output = dynamic_cast<OrderedOutput*>(object);
    if (batched && (type.perStream || declared.concurrencyLimit() > 0 || !declared.resources().empty()))
      throw edm::Exception(edm::errors::LogicError) << "Only an edm::global module can be a septum::BatchedModule.";
  }

  void Module::drop() {
    SetupCall const call(description(), Phase::EndJob);
    declared.forgetWatchers();
    caches_.streams.clear();
    copies_.clear();
    caches_.global.reset();
  }

  bool Module::takesPartIn(Phase phase) const {
    return !isDropped() && (type.interests & interestIn(phase)) == interestIn(phase);
  }

  unsigned char& Module::isBegun(Phase phase, edm::StreamID stream, ProductStore const* store) {
    // No more lumis are open than there are streams.
    unsigned const index = stream != edm::StreamID::invalidStreamID() ? stream.value() : store ? store->index : 0;
    return begun_[index * beginPhaseCount + static_cast<unsigned>(beginOf(phase)) - 1];
  }

  void Module::transit(Phase phase, edm::StreamID stream, ProductStore* store, ConditionLookup* conditions) {
    unsigned char& begun = isBegun(phase, stream, store);
    if (!isBegin(phase) && !std::exchange(begun, 0))
      return;

    PhaseCall call{phase, stream};
    std::optional<edm::Run> run;
    std::optional<edm::LuminosityBlock> lumi;
    edm::EventSetup setup;
    if (store) {
      edm::Transition const transition = transitionOf(phase);
      setup = edm::EventSetup(*conditions, transition);
      call.setup = &setup;
      if (store->branch == edm::InRun)
        call.run = &run.emplace(*store, ports(), transition);
      else
        call.lumi = &lumi.emplace(*store, ports(), transition);
    }

    edm::EDConsumerBase& copy = copyFor(stream == edm::StreamID::invalidStreamID() ? 0 : stream.value());
    for (auto const& method : std::span(type.methods, type.methodCount)) {
      if (method.phase != phase)
        continue;
      // Streams add to a summary one after another. These calls are rare and brief, so waiting does no harm.
      std::unique_lock lock(summaryMutex_, std::defer_lock);
      if (method.order == Order::Summaries && !isGlobal(phase))
        lock.lock();
      method.call(copy, call);
    }
    if (store && isGlobal(phase) && !isBegin(phase))
      (store->branch == edm::InRun ? caches_.runs : caches_.lumis)[store->index] = {};
    begun = isBegin(phase);
  }

  void Module::warnOfUnreadParameters() const {
    if (isValidated_)
      return;
    for (auto const& name : unreadParameters(parameters))
      edm::LogWarning("UnreadParameter") << describe(description()) << " never read its parameter '" << name
                                         << "'. Is it misspelt?";
  }

}  // namespace septum::internal
