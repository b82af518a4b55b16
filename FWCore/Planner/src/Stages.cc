#include "FWCore/Planner/src/Stages.h"

#include <algorithm>

namespace septum::internal {

  namespace {
    bool isBatchedCall(Step const& step, Modules const& modules) {
      return step.op == Op::Call && modules[step.module]->batched;
    }

    /// For each step: whether an event can stop before it while its stream starts others, with nobody able to tell.
    std::vector<bool> findPauses(Program const& program,
                                 Modules const& modules,
                                 Options const& options,
                                 Observers const& observers) {
      std::vector<bool> mayPause;
      // With one stream, any module may count on having one event at a time.
      bool isUnseen = program.isOrdered && options.streams > 1 && !observers.keepState;
      for (Step const& step : program.steps) {
        mayPause.push_back(isUnseen);
        if (step.op != Op::Call)
          continue;
        Module const& module = *modules[step.module];
        // Events overlap in a batch anyway.
        isUnseen |= module.batched && program.isOrdered;
        isUnseen &= !module.has(streamRuns) && (module.batched || !module.type.acquire);
      }
      return mayPause;
    }

    bool needsOpenLumi(Module const& module) {
      if (module.isDropped() || module.has(lumisApartFromEvents))
        return false;
      return module.has(globalLumis) || module.has(streamLumis) ||
             std::ranges::any_of(module.declared.inputs(),
                                 [](Input const& input) { return input.product && input.branch == edm::InLumi; });
    }

    /// Whether something of the module may still use what it keeps for the lumi after its call.
    bool outlastsCall(Module const& module) {
      return module.async || std::ranges::any_of(module.declared.outputs(), [](auto const& product) {
               return product.branchType() == edm::InEvent;
             });
    }

    /// For each step: whether a `Select` may skip it, so that nothing can be put in before it.
    std::vector<bool> findSelected(std::vector<Step> const& steps) {
      std::vector<bool> isSelected(steps.size() + 1);
      unsigned output = Step::none;
      for (std::size_t index = 0; index < steps.size(); ++index) {
        isSelected[index] = output != Step::none;
        if (steps[index].op == Op::Select)
          output = steps[index].module;
        else if (steps[index].op == Op::Call && steps[index].module == output)
          output = Step::none;
      }
      return isSelected;
    }

    /// Whether the follower can be launched before the module has put its products into the events.
    bool canDoWithout(Module const& follower, unsigned producer) {
      auto const& inputs = follower.declared.inputs();
      for (unsigned index = 0; index < inputs.size(); ++index)
        if (auto const* const product = inputs[index].product; product && product->branchType() == edm::InEvent &&
                                                               product->record().producer == producer &&
                                                               !follower.batched->readsInBulk(index))
          return false;
      return true;
    }

    /// It could have its events made for it in any case, but then they would be made twice.
    bool gainsFromRanges(Module const& module) {
      auto const& inputs = module.declared.inputs();
      for (unsigned index = 0; index < inputs.size(); ++index)
        if (inputs[index].product && module.batched->readsInBulk(index))
          return true;
      return inputs.empty();
    }

    void findLateCells(Program& program, Modules const& modules, std::vector<bool> const& takesRanges) {
      std::vector<bool> selects(modules.size());
      for (Step const& step : program.steps)
        if (step.op == Op::Select)
          selects[step.module] = true;
      for (auto const& product : modules.front()->declared.outputs())
        program.lateCells.insert(product.record().cell);
      for (auto const& module : modules) {
        if (module->isDropped())
          continue;
        for (unsigned index = 0; Input const& input : module->declared.inputs()) {
          bool const isLate =
              selects[module->id()] || (takesRanges[module->id()] && module->batched->readsInBulk(index));
          for (Input const* each = &input; each && each->product; each = each->earlier.get())
            if (!isLate || !each->product->record().isColumn)
              program.lateCells.erase(each->product->record().cell);
          ++index;
        }
      }
    }
  }  // namespace

  void planLumis(Program& program, Modules const& modules, Options const& options, Observers const& observers) {
    LumiPlan& plan = program.lumis;
    auto& steps = program.steps;
    Module const& source = *modules.front();
    bool needsWholeEvents = observers.ofLumis || needsOpenLumi(source), leavesAtEnd = false;
    plan.concurrent = options.lumis;
    plan.isTracked = observers.ofLumis;
    plan.isWatchedByStreams = observers.ofStreamLumis;
    for (auto const& module : modules) {
      if (module->isDropped())
        continue;
      plan.isTracked |= module->has(globalLumis) || module->has(streamLumis) || needsOpenLumi(*module);
      plan.isWatchedByStreams |= module->has(streamLumis);
      plan.concurrent = module->has(oneLumiAtATime) ? 1 : plan.concurrent;
      leavesAtEnd |= module->output || (needsOpenLumi(*module) && outlastsCall(*module));
    }

    std::size_t first = steps.size(), end = 0;
    for (std::size_t index = 0; index < steps.size(); ++index)
      if (steps[index].op == Op::Call && needsOpenLumi(*modules[steps[index].module])) {
        first = std::min(first, index);
        end = index + 1;
      }
    if (end == 0 && !needsWholeEvents)
      return;

    auto const mayPause = findPauses(program, modules, options, observers);
    auto const isSelected = findSelected(steps);
    needsWholeEvents |= !program.isOrdered;
    if (needsWholeEvents)
      first = 0;
    while (first > 0 && (!mayPause[first] || isSelected[first]))
      --first;
    while (isSelected[end])
      ++end;
    plan.isEnteredFirst = first == 0;
    plan.isLeftEarly = !needsWholeEvents && !leavesAtEnd && end < steps.size();
    plan.enclosesReading = plan.isEnteredFirst && !dynamic_cast<RangeSource const*>(&source.copyFor(0)) &&
                           (needsOpenLumi(source) || observers.ofSource);
    plan.enclosesBatches = std::any_of(steps.data() + first, steps.data() + (plan.isLeftEarly ? end : steps.size()),
                                       [&](Step const& step) { return isBatchedCall(step, modules); });
    // An event may come back from its batch on any stream, so none can go on to the next lumi.
    if (plan.enclosesBatches && plan.isWatchedByStreams)
      plan.concurrent = 1;

    if (plan.isLeftEarly)
      steps.insert(steps.begin() + std::ptrdiff_t(end), {Op::LeaveLumi});
    if (!plan.isEnteredFirst)
      steps.insert(steps.begin() + std::ptrdiff_t(first), {Op::EnterLumi});
  }

  void findSharedCalls(Program& program, Modules const& modules, Options const& options, Observers const& observers) {
    auto const mayPause = findPauses(program, modules, options, observers);
    for (unsigned index = 0; Step const& step : program.steps) {
      if (step.op == Op::Call && (step.care() & Step::takesResources) != 0 && step.mark == Mark::Idle &&
          mayPause[index] && mayPause[index + 1] && options.streams > 1)
        program.sharedCalls.push_back(index);
      ++index;
    }
  }

  void chainBatches(Program& program, Modules const& modules, Observers const& observers) {
    auto const& steps = program.steps;
    program.followers.resize(program.batched.empty() ? 0 : steps.size());
    std::vector<bool> hasStep(modules.size()), takesRanges(modules.size());
    // The modules of the chain so far, and the step of the last.
    std::vector<Module const*> chain;
    unsigned last = Step::none;
    bool isAtSource = program.isOrdered && dynamic_cast<RangeSource const*>(&modules.front()->copyFor(0)) &&
                      !observers.ofEvents && !program.lumis.isEnteredFirst;
    bool mustVisit = !isAtSource || observers.ofSource || observers.ofCalls || observers.ofPathEnds;

    for (unsigned index = 0; index < steps.size(); ++index) {
      Step const& step = steps[index];
      if (step.op == Op::Accept || step.op >= Op::Drain)
        continue;
      bool const isFirstStep = step.op == Op::Call && !hasStep[step.module];
      if (!isBatchedCall(step, modules) || !program.isOrdered) {
        chain.clear();
        isAtSource = false;
        mustVisit = true;
        continue;
      }
      Module const& module = *modules[step.module];
      hasStep[step.module] = true;
      bool const follows = isFirstStep && std::ranges::all_of(chain, [&](Module const* earlier) {
                             return canDoWithout(module, earlier->id());
                           });
      isAtSource &= follows && gainsFromRanges(module);
      takesRanges[step.module] = takesRanges[step.module] || isAtSource;
      mustVisit |= !isAtSource || module.batched->needsEveryEvent();
      if (!follows)
        chain.clear();
      if (!chain.empty())
        program.followers[last] = {index, isAtSource};
      else if (isAtSource)
        program.firstBatch = index;
      chain.push_back(&module);
      last = index;
    }
    program.visitsEveryEvent = mustVisit || program.firstBatch == Step::none;
    findLateCells(program, modules, takesRanges);
  }

}  // namespace septum::internal
