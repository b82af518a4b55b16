#include "FWCore/Planner/interface/Program.h"

#include <algorithm>
#include <numeric>

#include "FWCore/Planner/interface/TriggerResultInserter.h"
#include "FWCore/Planner/src/Stages.h"
#include "FWCore/Planner/src/StepOrder.h"

namespace septum::internal {

  namespace {
    void addAfterProducers(
        Module& module, Phase phase, Modules const& modules, std::vector<bool>& isAdded, std::vector<Module*>& order) {
      if (!module.takesPartIn(phase) || isAdded[module.id()])
        return;
      isAdded[module.id()] = true;
      if (isGlobal(phase))
        for (unsigned const producer : producersFor(module, transitionOf(phase)))
          addAfterProducers(*modules[producer], phase, modules, isAdded, order);
      order.push_back(&module);
    }
  }  // namespace

  std::vector<unsigned> producersFor(Module const& module, edm::Transition transition) {
    std::vector<unsigned> producers;
    for (Input const& input : module.declared.inputs()) {
      ProductRecord const* const record = input.product ? &input.product->record() : nullptr;
      // A module's own methods for one run or lumi are in order anyway.
      if (record && record->transition == transition && record->producer != 0 &&
          (record->producer != module.id() || transition == edm::Transition::Event))
        producers.push_back(record->producer);
    }
    std::ranges::sort(producers);
    producers.erase(std::unique(producers.begin(), producers.end()), producers.end());
    return producers;
  }

  std::vector<unsigned> decidingPaths(Module const& module, Paths const& paths) {
    if (module.is("OutputModule"))
      return Selection(module, paths).paths();
    std::vector<unsigned> all(isTriggerResultInserter(module) ? paths.triggerNames().size() : 0);
    std::iota(all.begin(), all.end(), 0U);
    return all;
  }

  Program planEvents(Modules const& modules, Paths const& paths, Options const& options, Observers const& observers) {
    Program program;
    program.needs.resize(modules.size());
    for (auto const& module : modules) {
      if (module->isDropped())
        continue;
      program.needs[module->id()] = {producersFor(*module, edm::Transition::Event), decidingPaths(*module, paths)};
      if (module->batched) {
        module->batched->batchSettings.index = static_cast<unsigned>(program.batched.size());
        program.batched.push_back(module->id());
      }
    }
    orderSteps(program, modules, paths, observers.ofPathBegins);
    for (auto const& module : modules)
      if (module->async)
        program.steps.push_back({.op = Op::Drain, .module = module->id(), .ports = module->ports()});
    program.hasAsyncModules = !program.steps.empty() && program.steps.back().op == Op::Drain;
    planLumis(program, modules, options, observers);
    program.steps.push_back({Op::End});
    linkSteps(program, paths);
    findSharedCalls(program, modules, options, observers);
    chainBatches(program, modules, observers);
    return program;
  }

  std::vector<Module*> planTransition(Phase phase, Modules const& modules) {
    std::vector<Module*> order;
    std::vector<bool> isAdded(modules.size());
    for (auto const& module : modules)
      addAfterProducers(*module, phase, modules, isAdded, order);
    return order;
  }

}  // namespace septum::internal
