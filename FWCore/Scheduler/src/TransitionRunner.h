#pragma once

#include "FWCore/Scheduler/src/Runtime.h"
#include "FWCore/Scheduler/src/Scopes.h"

namespace septum::internal {

  /// Calls the modules, one after another, for the begin or end of a run or lumi.
  class TransitionRunner {
  public:
    /// `self` is woken when a module's resource is free.
    TransitionRunner(Runtime& runtime, CallContext& context, Waiter self)
        : runtime_(runtime), context_(context), self_(self) {}

    void begin(Transition const& transition);
    /// False if it has to wait.
    bool proceed(Transition const& transition);

  private:
    void signal(Transition const& transition, bool isBefore);

    Runtime& runtime_;
    CallContext& context_;
    Waiter const self_;
    std::size_t next_ = 0;
    unsigned resourcesTaken_ = 0;
  };

}  // namespace septum::internal
