#pragma once

#include <sstream>

#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/Scheduler/test/RandomJob.h"

// A model as the framework's parameters, and as text.
namespace septum::test {

  inline std::string labelOf(std::size_t module) { return "m" + std::to_string(module); }
  inline std::string pathName(std::size_t path) {
    return path == Clause::everyPath ? "p*" : "p" + std::to_string(path);
  }
  inline std::string typeOf(Kind kind, Role role, bool isQuiet) {
    constexpr char const* kinds[] = {"Global",           "Stream",         "One",
                                     "OneWatchingLumis", "Limited",        "Legacy",
                                     "GlobalExternal",   "StreamExternal", "Batched"};
    return (isQuiet ? "Quiet" : "") + std::string(kinds[int(kind)]) +
           std::array{"Producer", "Filter", "Analyzer", "Output"}[int(role)];
  }

  inline std::vector<std::string> selectEventsOf(ModuleModel const& module) {
    std::vector<std::string> clauses;
    for (Clause const& clause : module.selection)
      clauses.push_back((clause.negated ? "!" : "") + pathName(clause.path));
    return clauses;
  }

  inline edm::ParameterSet component(std::string const& label, std::string const& type, std::string const& kind) {
    edm::ParameterSet parameters;
    parameters.addParameter("@module_label", label);
    parameters.addParameter("@module_type", type);
    parameters.addParameter("@module_edm_type", kind);
    return parameters;
  }

  inline edm::ParameterSet configure(ModuleModel const& module, unsigned index) {
    auto parameters = component(labelOf(index), typeOf(module.kind, module.role, module.isQuiet),
                                std::array{"EDProducer", "EDFilter", "EDAnalyzer", "OutputModule"}[int(module.role)]);
    parameters.addParameter("index", index);
    parameters.addUntrackedParameter("concurrencyLimit", module.limit);
    parameters.addUntrackedParameter("batchSize", module.batchSize);
    parameters.addUntrackedParameter("batchSeconds", module.batchSeconds);
    parameters.addUntrackedParameter("readsSourceInBulk", module.readsSourceInBulk);
    parameters.addUntrackedParameter("leavesWork", module.leavesWork);
    std::vector<std::string> resources, commands = {"drop *", "keep *_source_*_*"};
    for (unsigned const resource : module.resources)
      resources.push_back(std::to_string(resource));
    parameters.addUntrackedParameter("resources", resources);
    if (module.role != Role::Output)
      return parameters;

    for (unsigned const input : module.inputs)
      commands.push_back("keep *_" + labelOf(input) + "_*_*");
    if (module.readsDecisions)
      commands.emplace_back("keep *_TriggerResults_*_*");
    parameters.addUntrackedParameter("outputCommands", commands);
    edm::ParameterSet selection;
    selection.addParameter("SelectEvents", selectEventsOf(module));
    parameters.addUntrackedParameter("SelectEvents", selection);
    return parameters;
  }

  inline edm::ParameterSet configure(PathModel const& path, unsigned index) {
    std::vector<std::string> labels, actions;
    std::vector<unsigned> waits;
    for (auto const& entry : path.entries) {
      if (entry.waits)
        waits.push_back(static_cast<unsigned>(labels.size()));
      labels.push_back(labelOf(entry.module));
      actions.emplace_back(std::array{"run", "invert", "ignore"}[int(entry.action)]);
    }
    edm::ParameterSet parameters;
    parameters.addParameter("name", pathName(index));
    parameters.addParameter("isEndPath", path.isEndPath);
    parameters.addParameter("modules", labels);
    parameters.addParameter("actions", actions);
    parameters.addParameter("waits", waits);
    return parameters;
  }

  inline edm::ParameterSet configure(JobModel const& job) {
    std::vector<edm::ParameterSet> modules, paths, services(job.isWatched);
    std::vector<std::string> despiteFailures;
    for (unsigned index = 0; index < job.modules.size(); ++index) {
      modules.push_back(configure(job.modules[index], index));
      if (job.modules[index].runsDespiteFailures)
        despiteFailures.push_back(labelOf(index));
    }
    for (unsigned index = 0; index < job.paths.size(); ++index)
      paths.push_back(configure(job.paths[index], index));
    for (auto& service : services)
      service.addParameter<std::string>("@service_type", "PathWatcher");

    edm::ParameterSet options, silent, logger, backend, parameters;
    options.addUntrackedParameter("numberOfThreads", job.threads);
    options.addUntrackedParameter("numberOfStreams", job.streams);
    options.addUntrackedParameter("numberOfConcurrentLuminosityBlocks", job.lumis);
    options.addUntrackedParameter("numberOfEventsInFlight", job.eventsInFlight);
    options.addUntrackedParameter("TryToContinue", std::vector<std::string>{categories[int(Throws::TryToContinue)]});
    options.addUntrackedParameter("IgnoreCompletely", std::vector<std::string>{categories[int(Throws::Ignored)]});
    options.addUntrackedParameter("modulesToCallForTryToContinue", despiteFailures);
    silent.addUntrackedParameter("enable", false);
    logger.addUntrackedParameter("cerr", silent);
    backend.addParameter<std::string>("name", "cpu");

    parameters.addParameter<std::string>("processName", "TEST");
    parameters.addParameter("source",
                            component("source", job.hasRanges ? "ModelRangeSource" : "ModelSource", "Source"));
    parameters.addParameter("modules", modules);
    parameters.addParameter("paths", paths);
    parameters.addParameter("services", services);
    parameters.addParameter("options", options);
    parameters.addParameter("messageLogger", logger);
    parameters.addParameter("backend", backend);
    for (auto const* name : {"aliases", "esModules", "esPrefers"})
      parameters.addParameter(name, std::vector<edm::ParameterSet>());
    for (auto const* name : {"maxEvents", "maxLuminosityBlocks"})
      parameters.addParameter(name, edm::ParameterSet());
    return parameters;
  }

  inline std::string describe(JobModel const& job) {
    std::ostringstream text;
    text << "seed " << job.seed << ": " << job.threads << " threads, " << job.streams << " streams, " << job.lumis
         << " lumis and " << job.eventsInFlight << " events at a time, sharing " << job.sharing
         << (job.isWatched ? ", watched" : "") << (job.hasRanges ? ", in ranges" : "")
         << (job.repeatsLumis ? ", with lumi numbers that come back" : "");
    for (unsigned index = 0; index < job.modules.size(); ++index) {
      ModuleModel const& module = job.modules[index];
      text << "\n  " << labelOf(index) << " = " << typeOf(module.kind, module.role, module.isQuiet);
      for (unsigned const input : module.inputs)
        text << " <" << labelOf(input);
      text << (module.readsDecisions ? " <TriggerResults" : "");
      for (auto const& clause : selectEventsOf(module))
        text << " select:" << clause;
      for (unsigned const resource : module.resources)
        text << " resource:" << resource;
      if (module.kind == Kind::Batched)
        text << " batch:" << module.batchSize << " within:" << module.batchSeconds
             << " leaves work:" << module.leavesWork << " in bulk:" << module.readsSourceInBulk;
      if (module.throws != Throws::Never)
        text << " throws:" << categories[int(module.throws)];
      if (module.fatalPhase != internal::Phase::Event)
        text << " fails at " << nameOf(module.fatalPhase);
      text << (module.runsDespiteFailures ? " (runs despite failures)" : "");
    }
    for (unsigned index = 0; index < job.paths.size(); ++index) {
      text << "\n  " << pathName(index) << (job.paths[index].isEndPath ? " = EndPath" : " = Path");
      for (auto const& entry : job.paths[index].entries)
        text << (entry.waits ? " wait:" : " ") << std::array{"", "~", "ignore:"}[int(entry.action)]
             << labelOf(entry.module);
    }
    text << "\n  source:";
    for (auto const& id : job.items)
      text << ' ' << id.run() << ':' << id.luminosityBlock() << ':' << id.event();
    return text.str() + '\n';
  }

}  // namespace septum::test
