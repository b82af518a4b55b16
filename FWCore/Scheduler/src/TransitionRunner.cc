#include "FWCore/Scheduler/src/TransitionRunner.h"

#include <utility>

#include "FWCore/Planner/interface/Signalled.h"

namespace septum::internal {

  namespace {
    /// Calls `use(kind, pre, post)` with the signals of a global phase.
    template <class Use>
    void withGlobalSignals(edm::ActivityRegistry const& all, Phase phase, Use use) {
      using enum edm::GlobalContext::Transition;
      if (phase == Phase::GlobalBeginRun)
        use(kBeginRun, all.preGlobalBeginRunSignal_, all.postGlobalBeginRunSignal_);
      else if (phase == Phase::GlobalEndRun)
        use(kEndRun, all.preGlobalEndRunSignal_, all.postGlobalEndRunSignal_);
      else if (phase == Phase::GlobalBeginLumi)
        use(kBeginLuminosityBlock, all.preGlobalBeginLumiSignal_, all.postGlobalBeginLumiSignal_);
      else if (phase == Phase::GlobalEndLumi)
        use(kEndLuminosityBlock, all.preGlobalEndLumiSignal_, all.postGlobalEndLumiSignal_);
    }

    /// Calls `use(kind, pre, post, preModule, postModule)` with the signals of a stream's phase.
    template <class Use>
    void withStreamSignals(edm::ActivityRegistry const& all, Phase phase, Use use) {
      using enum edm::StreamContext::Transition;
      if (phase == Phase::StreamBeginRun)
        use(kBeginRun, all.preStreamBeginRunSignal_, all.postStreamBeginRunSignal_, all.preModuleStreamBeginRunSignal_,
            all.postModuleStreamBeginRunSignal_);
      else if (phase == Phase::StreamEndRun)
        use(kEndRun, all.preStreamEndRunSignal_, all.postStreamEndRunSignal_, all.preModuleStreamEndRunSignal_,
            all.postModuleStreamEndRunSignal_);
      else if (phase == Phase::StreamBeginLumi)
        use(kBeginLuminosityBlock, all.preStreamBeginLumiSignal_, all.postStreamBeginLumiSignal_,
            all.preModuleStreamBeginLumiSignal_, all.postModuleStreamBeginLumiSignal_);
      else if (phase == Phase::StreamEndLumi)
        use(kEndLuminosityBlock, all.preStreamEndLumiSignal_, all.postStreamEndLumiSignal_,
            all.preModuleStreamEndLumiSignal_, all.postModuleStreamEndLumiSignal_);
    }

    edm::LuminosityBlockIndex lumiIndexOf(ProductStore const& store) {
      return store.branch == edm::InRun ? edm::LuminosityBlockIndex::invalidLuminosityBlockIndex()
                                        : edm::LuminosityBlockIndex(store.index);
    }

    edm::StreamContext streamContextOf(Transition const& transition,
                                       edm::StreamContext::Transition kind,
                                       edm::ProcessContext const& process) {
      EventIdentity const& identity = transition.store->identity;
      return {transition.stream,
              kind,
              {identity.run(), identity.luminosityBlock(), 0},
              edm::RunIndex(0),
              lumiIndexOf(*transition.store),
              identity.time(),
              &process};
    }
  }  // namespace

  TransitionRunner::TransitionRunner(Runtime& runtime, CallContext& context, Waiter self)
      : runtime_(runtime), context_(context), self_(self) {
    for (unsigned phase = 0; phase < phaseCount; ++phase) {
      auto const note = [&](auto, auto const&... signals) { isWatched_[phase] = (!signals.empty() || ...); };
      withGlobalSignals(runtime.registry, Phase(phase), note);
      withStreamSignals(runtime.registry, Phase(phase), note);
    }
  }

  void TransitionRunner::begin(Transition const& transition) {
    next_ = 0;
    Conditions& conditions = runtime_.schedule.conditions;
    if (auto const& point = transition.conditions; point && !conditions.holdsAt(*point))
      runtime_.failures.attempt("Finding the EventSetup's intervals", [&] { conditions.advance(*point); });
  }

  bool TransitionRunner::proceed(Transition const& transition) {
    if (isWatched_[static_cast<unsigned>(transition.phase)]) [[unlikely]] {
      if (!proceedWatched(transition))
        return false;
    } else if (!callModules(transition, [](auto const& method) { method(); })) {
      return false;
    }
    if (transition.phase == Phase::GlobalEndLumi || transition.phase == Phase::GlobalEndRun)
      runtime_.schedule.catalog.clear(*transition.store);
    return true;
  }

  [[gnu::noinline]] bool TransitionRunner::proceedWatched(Transition const& transition) {
    if (!std::exchange(isSignalled_, true))
      signal(transition, true);
    bool const isDone = callModules(transition, [&](auto const& method) {
      if (isGlobal(transition.phase))
        return method();
      withStreamSignals(runtime_.registry, transition.phase, [&](auto kind, auto&, auto&, auto& pre, auto& post) {
        signalled(pre, post, method, streamContextOf(transition, kind, runtime_.process),
                  edm::ModuleCallingContext(context_.module));
      });
    });
    if (!isDone)
      return false;
    isSignalled_ = false;
    signal(transition, false);
    return true;
  }

  template <class Call>
  bool TransitionRunner::callModules(Transition const& transition, Call call) {
    auto const& modules = runtime_.schedule.modulesAt(transition.phase);
    for (; next_ < modules.size(); ++next_) {
      Module& module = *modules[next_];
      if (!runtime_.resources.takeAll(module, resourcesTaken_, self_))
        return false;
      context_.module = &module.description();
      try {
        if (!isBegin(transition.phase) || !runtime_.failures.any())
          call([&] {
            module.transit(transition.phase, transition.stream, transition.store, &runtime_.schedule.conditions);
          });
      } catch (...) {
        runtime_.failures.record(std::current_exception(), {"Calling method for module " + describe(*context_.module),
                                                            "Processing " + describe(*context_.phaseContext)});
      }
      context_.module = nullptr;
      runtime_.resources.giveAll(module);
    }
    return true;
  }

  void TransitionRunner::signal(Transition const& transition, bool isBefore) {
    ProductStore const& store = *transition.store;
    auto const emit = [&](auto const& pre, auto const& post, auto const& context) {
      runtime_.failures.attempt("Telling the services of a run or lumi",
                                [&] { isBefore ? pre.emit(context) : post.emit(context); });
    };
    withGlobalSignals(runtime_.registry, transition.phase, [&](auto kind, auto& pre, auto& post) {
      emit(pre, post,
           edm::GlobalContext(kind, {store.identity.run(), store.identity.luminosityBlock()}, edm::RunIndex(0),
                              lumiIndexOf(store), isBegin(transition.phase) ? store.identity.time() : store.endTime,
                              &runtime_.process));
    });
    withStreamSignals(runtime_.registry, transition.phase, [&](auto kind, auto& pre, auto& post, auto&, auto&) {
      emit(pre, post, streamContextOf(transition, kind, runtime_.process));
    });
  }

}  // namespace septum::internal
