#include "FWCore/Application/bin/PlanExport.h"

#include "FWCore/Application/bin/JsonFile.h"
#include "FWCore/Planner/interface/Schedule.h"
#include "FWCore/Scheduler/interface/Job.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    Json outputsOf(Module const& module) {
      Json outputs = Json::array();
      for (auto const& product : module.declared.outputs()) {
        ProductRecord const& record = product.record();
        outputs.push_back({{"cell", record.cell},
                           {"type", product.className()},
                           {"label", record.label},
                           {"instance", record.instance},
                           {"transition", nameOf(record.transition)},
                           {"on_device", module.type.isOnDevice && record.type->isTransient && !record.type->structure},
                           {"transient", record.type->isTransient}});
      }
      return outputs;
    }

    /// Not what a legacy module may read undeclared. The cell is 0 if nothing matches.
    Json inputsOf(Module const& module) {
      Json inputs = Json::array();
      for (Input const& input : module.declared.inputs().first(module.ports().inputCount))
        inputs.push_back({{"cell", input.product ? input.product->record().cell : 0},
                          {"type", typeName(*input.type.info)},
                          {"tag", input.tag.encode()},
                          {"fallback", input.isFallback}});
      return inputs;
    }

    Json toJson(Module const& module, Paths const& paths) {
      return {{"id", module.id()},
              {"label", module.label()},
              {"type", module.description().moduleName()},
              {"is_source", module.isSource()},
              {"is_filter", module.is("EDFilter")},
              {"on_device", module.type.isOnDevice},
              {"is_batched", module.batched != nullptr},
              {"batch_size", module.batched ? module.batched->batchSettings.size : 0},
              {"selects", module.is("OutputModule") ? Selection(module, paths).paths() : std::vector<unsigned>()},
              {"inputs", inputsOf(module)},
              {"outputs", outputsOf(module)}};
    }

    Json toJson(Path const& path) {
      constexpr char const* needs[] = {"nothing", "pass", "reject"};
      Json entries = Json::array();
      for (PathEntry const& entry : path.entries)
        entries.push_back({{"module", entry.module}, {"needs", needs[static_cast<unsigned>(entry.needs)]}});
      return {{"name", path.name}, {"is_end_path", path.isEndPath}, {"entries", entries}};
    }

    struct PlanCopier : JobObserver {
      void planned(Schedule const& schedule) override {
        for (auto const& module : schedule.modules)
          if (!module->isDropped())
            modules.push_back(toJson(*module, schedule.paths));
        for (Path const& path : schedule.paths.all())
          paths.push_back(toJson(path));
      }

      Json modules = Json::array(), paths = Json::array();
    };
  }  // namespace

  void exportPlan(edm::ParameterSet job, std::string const& fileName) {
    JsonFile file(fileName);
    // The logger would empty the log files of an earlier run.
    edm::ParameterSet logger = job.getParameterSet("messageLogger");
    logger.addUntrackedParameter("files", edm::ParameterSet());
    job.addParameter("messageLogger", logger);

    PlanCopier copier;
    std::atomic<bool> stopRequested = false;
    Job const planned(job, stopRequested, {&copier});
    auto const process = job.getParameter<std::string>("processName");
    file.stream() << toText({{"process", process}, {"modules", copier.modules}, {"paths", copier.paths}}) << '\n';
    file.commit();
  }

}  // namespace septum::internal
