#include "FWCore/Scheduler/src/TransitionRunner.h"

namespace septum::internal {

  void TransitionRunner::begin(Transition const& transition) {
    next_ = 0;
    Conditions& conditions = runtime_.schedule.conditions;
    if (auto const& point = transition.conditions; point && !conditions.holdsAt(*point))
      runtime_.failures.attempt("Finding the EventSetup's intervals", [&] { conditions.advance(*point); });
    if (isGlobal(transition.phase))
      signal(transition, true);
  }

  bool TransitionRunner::proceed(Transition const& transition) {
    auto const& modules = runtime_.schedule.modulesAt(transition.phase);
    for (; next_ < modules.size(); ++next_) {
      Module& module = *modules[next_];
      if (!runtime_.resources.takeAll(module, resourcesTaken_, self_))
        return false;
      context_.module = &module.state.description;
      try {
        if (!isBegin(transition.phase) || !runtime_.failures.any())
          module.transit(transition.phase, transition.stream, transition.store, &runtime_.schedule.conditions);
      } catch (...) {
        runtime_.failures.record(std::current_exception(), {"Calling method for module " + describe(*context_.module),
                                                            "Processing " + describe(*context_.occasion)});
      }
      context_.module = nullptr;
      runtime_.resources.giveAll(module);
    }
    if (!isGlobal(transition.phase))
      return true;
    signal(transition, false);
    if (!isBegin(transition.phase))
      runtime_.schedule.catalog.clear(*transition.store);
    return true;
  }

  void TransitionRunner::signal(Transition const& transition, bool isBefore) {
    using Kind = edm::GlobalContext::Transition;
    ProductStore const& store = *transition.store;
    auto const emit = [&](Kind kind, auto const& pre, auto const& post) {
      edm::GlobalContext const context(
          kind, {store.identity.run(), store.identity.luminosityBlock()}, edm::RunIndex(0),
          store.branch == edm::InRun ? edm::LuminosityBlockIndex::invalidLuminosityBlockIndex()
                                     : edm::LuminosityBlockIndex(store.index),
          isBegin(transition.phase) ? store.identity.time() : store.endTime, &runtime_.process);
      runtime_.failures.attempt("Telling the services of a run or lumi",
                                [&] { isBefore ? pre.emit(context) : post.emit(context); });
    };
    auto const& signals = runtime_.registry;
    if (transition.phase == Phase::GlobalBeginRun)
      emit(Kind::kBeginRun, signals.preGlobalBeginRunSignal_, signals.postGlobalBeginRunSignal_);
    else if (transition.phase == Phase::GlobalEndRun)
      emit(Kind::kEndRun, signals.preGlobalEndRunSignal_, signals.postGlobalEndRunSignal_);
    else if (transition.phase == Phase::GlobalBeginLumi)
      emit(Kind::kBeginLuminosityBlock, signals.preGlobalBeginLumiSignal_, signals.postGlobalBeginLumiSignal_);
    else
      emit(Kind::kEndLuminosityBlock, signals.preGlobalEndLumiSignal_, signals.postGlobalEndLumiSignal_);
  }

}  // namespace septum::internal
