#include "FWCore/Planner/interface/Schedule.h"

#include <algorithm>
#include <map>
#include <set>

#include "FWCore/Planner/interface/Failures.h"
#include "FWCore/Planner/interface/SetupCall.h"
#include "FWCore/Planner/interface/TriggerResultInserter.h"
#include "FWCore/Planner/src/OrderCheck.h"
#include "FWCore/Planner/src/VariationCheck.h"
#include "FWCore/ServiceRegistry/interface/ActivityRegistry.h"

namespace septum::internal {

  namespace {
    void addConditionModule(Conditions& conditions, edm::ParameterSet parameters, bool isPreferred) {
      edm::ModuleDescription const description(parameters.getParameter<std::string>("@module_type"),
                                               parameters.getParameter<std::string>("@module_label"));
      bool const isSource = parameters.getParameter<std::string>("@module_edm_type") == "ESSource";
      SetupCall const call(description);
      try {
        // Every module accepts this parameter, whatever its description says.
        constexpr char const* suffixName = "appendToDataLabel";
        auto const suffix = parameters.exists(suffixName) ? parameters.getParameter<std::string>(suffixName) : "";
        if (parameters.exists(suffixName))
          parameters.eraseSimpleParameter(suffixName);
        PluginEntry const& plugin = findAndValidate(isSource ? esSourceCategory : esProducerCategory, parameters);
        parameters.addParameter(suffixName, suffix);
        auto const make = *static_cast<ConditionModuleMaker const*>(plugin.maker);
        conditions.add(make(parameters), description, suffix, isPreferred ? 2 : isSource ? 0 : 1);
      } catch (...) {
        std::rethrow_exception(withContext(std::current_exception(), {"Constructing " + describe(description)}));
      }
    }

    void addConditionModules(Conditions& conditions, edm::ParameterSet const& job) {
      std::set<std::string> preferred;
      for (auto const& prefer : job.getParameterSetVector("esPrefers")) {
        for (auto const& name : prefer.getParameterNames())
          if (!name.starts_with('@'))
            throw edm::Exception(edm::errors::UnimplementedFeature)
                << "An ESPrefer for single records (" << name << ") is not supported: prefer the whole module.";
        preferred.insert(prefer.getParameter<std::string>("@module_label"));
      }
      for (auto const& module : job.getParameterSetVector("esModules"))
        addConditionModule(conditions, module, preferred.contains(module.getParameter<std::string>("@module_label")));
      conditions.finishAdding();
    }

    void loadLibraryOf(edm::ParameterSet const& module) {
      edm::ModuleDescription const description(module.getParameter<std::string>("@module_type"),
                                               module.getParameter<std::string>("@module_label"));
      try {
        findPlugin(moduleCategory, description.moduleName());
      } catch (...) {
        std::rethrow_exception(withContext(std::current_exception(), {"Constructing " + describe(description)}));
      }
    }

    Modules makeModules(edm::ParameterSet const& job, Options const& options, edm::ActivityRegistry& registry) {
      Modules modules;
      auto const add = [&](char const* category, edm::ParameterSet const& parameters) {
        auto const id = static_cast<unsigned>(modules.size());
        modules.push_back(std::make_unique<Module>(category, parameters, id, options, registry));
      };
      // The source brings stored products back as the types that these libraries make known.
      std::ranges::for_each(job.getParameterSetVector("modules"), loadLibraryOf);
      add(sourceCategory, job.getParameterSet("source"));
      for (auto const& parameters : job.getParameterSetVector("modules"))
        add(moduleCategory, parameters);

      std::vector<std::string> pathNames;
      for (auto const& path : job.getParameterSetVector("paths"))
        if (!path.getParameter<bool>("isEndPath"))
          pathNames.push_back(path.getParameter<std::string>("name"));
      if (!pathNames.empty())
        add(moduleCategory, triggerResultInserter(pathNames));
      return modules;
    }

    Observers observersIn(edm::ActivityRegistry const& signals) {
      Observers observers{.keepState = signals.hasStatefulService};
      auto const isWatched = [&](auto const&... each) {
        observers.keepState |= (each.hasActiveWatcher() || ...);
        return (!each.empty() || ...);
      };
      observers.ofSource = isWatched(signals.preSourceEventSignal_, signals.postSourceEventSignal_);
      observers.ofEvents = isWatched(signals.preEventSignal_, signals.postEventSignal_);
      observers.ofPathBegins = isWatched(signals.prePathEventSignal_);
      observers.ofPathEnds = isWatched(signals.postPathEventSignal_);
      observers.ofCalls = isWatched(signals.preModuleEventSignal_, signals.postModuleEventSignal_,
                                    signals.preModuleEventAcquireSignal_, signals.postModuleEventAcquireSignal_);
      auto const isAwaited = [](auto const&... each) { return (each.hasActiveWatcher() || ...); };
      observers.ofStreamRuns = isAwaited(signals.preStreamBeginRunSignal_, signals.postStreamBeginRunSignal_,
                                         signals.preStreamEndRunSignal_, signals.postStreamEndRunSignal_);
      observers.ofStreamLumis = isAwaited(signals.preStreamBeginLumiSignal_, signals.postStreamBeginLumiSignal_,
                                          signals.preStreamEndLumiSignal_, signals.postStreamEndLumiSignal_);
      observers.ofLumis =
          observers.ofStreamLumis || isAwaited(signals.preGlobalBeginLumiSignal_, signals.postGlobalBeginLumiSignal_,
                                               signals.preGlobalEndLumiSignal_, signals.postGlobalEndLumiSignal_);
      return observers;
    }
  }  // namespace

  Schedule::Schedule(edm::ParameterSet const& job, Options const& options, edm::ActivityRegistry& registry)
      : modules(makeModules(job, options, registry)),
        paths(job.getParameterSetVector("paths"), modules),
        catalog(modules, paths, job.getParameterSetVector("aliases"), options.maxEvents),
        observers(observersIn(registry)) {
    addConditionModules(conditions, job);
    dropUnconsumed();
    checkOrder(modules, paths);
    checkVariations(modules);
    catalog.countReaders(modules);
    for (auto const& module : modules)
      module->finishPlanning({job, sourceObject(), registry, options.streams});
    // With one thread, no two calls overlap anyway.
    if (options.threads > 1)
      shareResources();
    for (auto const& module : modules)
      for (auto const& request : module->declared.conditions())
        conditions.resolve(*request);
    for (unsigned stream = 0; stream < options.streams; ++stream)
      for (auto const& module : modules)
        copies_.push_back(module->isDropped() ? nullptr : &module->copyFor(stream));
    for (auto phase = static_cast<unsigned>(Phase::GlobalBeginRun); Phase(phase) <= Phase::GlobalEndRun; ++phase)
      if (Phase(phase) != Phase::Event)
        transitions_[phase] = planTransition(Phase(phase), modules);
    program = planEvents(modules, paths, options, observers);
    registry.requestCallsOf = [this](unsigned module) {
      for (Step const& step : program.steps)
        if (step.op == Op::Call && step.module == module)
          std::atomic_ref(step.careBits).fetch_or(Step::isRequested, std::memory_order_relaxed);
    };
    if (auto* const columns = dynamic_cast<ColumnSource*>(&sourceObject()))
      columns->allowLateProducts(program.lateCells);
  }

  void Schedule::dropUnconsumed() {
    std::vector<bool> isNeeded(modules.size());
    std::vector<unsigned> toVisit;
    for (auto const& module : modules)
      if (module->isSource() || module->has(everyEvent) || !paths.placesOf(module->id()).empty())
        toVisit.push_back(module->id());
    while (!toVisit.empty()) {
      unsigned const id = toVisit.back();
      toVisit.pop_back();
      if (isNeeded[id])
        continue;
      isNeeded[id] = true;
      for (Input const& input : modules[id]->declared.inputs())
        if (input.product)
          toVisit.push_back(input.product->record().producer);
    }
    for (auto const& module : modules)
      if (!isNeeded[module->id()])
        module->drop();
  }

  void Schedule::shareResources() {
    auto const add = [this](unsigned capacity) {
      resourceCapacities.push_back(capacity);
      return static_cast<unsigned>(resourceCapacities.size() - 1);
    };
    std::map<std::string, unsigned> named;
    for (auto const& module : modules) {
      // Everyone takes them in the order of their names, so that no two can each hold what the other waits for.
      auto const names = module->declared.resources();
      for (auto const& name : std::set(names.begin(), names.end())) {
        auto const [resource, isNew] = named.try_emplace(name);
        if (isNew)
          resource->second = add(1);
        module->resources.push_back(resource->second);
      }
      // A shared resource already keeps a `one` module's calls apart.
      if (module->resources.empty() && module->declared.concurrencyLimit() > 0)
        module->resources.push_back(add(module->declared.concurrencyLimit()));
    }
  }

}  // namespace septum::internal
