#pragma once

#include <array>

#include "FWCore/Scheduler/src/Runtime.h"
#include "FWCore/Scheduler/src/Scopes.h"

namespace septum::internal {

  /// Calls the modules, one after another, for the begin or end of a run or lumi.
  class TransitionRunner {
  public:
    /// `self` is woken when a module's resource is free.
    TransitionRunner(Runtime& runtime, CallContext& context, Waiter self);

    void begin(Transition const& transition);
    /// False if it has to wait.
    bool proceed(Transition const& transition);

  private:
    bool proceedWatched(Transition const& transition);
    template <class Call>
    bool callModules(Transition const& transition, Call call);
    void signal(Transition const& transition, bool isBefore);

    Runtime& runtime_;
    CallContext& context_;
    Waiter const self_;
    /// By phase: whether any service is to be told.
    std::array<bool, phaseCount> isWatched_{};
    /// Whether a watched transition has had its Pre signal, and not yet its Post.
    bool isSignalled_ = false;
    std::size_t next_ = 0;
    unsigned resourcesTaken_ = 0;
  };

}  // namespace septum::internal
