#pragma once

#include "FWCore/Utilities/interface/Identifiers.h"
#include "FWCore/Utilities/interface/ModuleDescription.h"
#include "FWCore/Utilities/interface/detail/EventIdentity.h"
#include "FWCore/Utilities/interface/detail/Phase.h"

namespace septum::internal {

  /// What is being processed.
  struct PhaseContext {
    /// Parts that do not apply to the phase are 0. It may have to read the event's number from its file.
    edm::EventID id() const { return subject ? subject->whole().id() : edm::EventID(); }

    Phase phase = Phase::Construction;
    edm::StreamID stream = edm::StreamID::invalidStreamID();
    /// The event, lumi or run, if there is one.
    EventIdentity const* subject = nullptr;
  };

  /// What the calling thread is doing for the job.
  struct CallContext {
    /// Null while no module is being called.
    edm::ModuleDescription const* module = nullptr;
    PhaseContext const* phaseContext = nullptr;
    bool isAcquire = false;
  };

  /// Never null inside a module's method. Initial-exec, so that keeping it current costs the event loop one store.
  extern __thread CallContext const* currentCall __attribute__((tls_model("initial-exec")));

  /// Makes a call the thread's current one for a scope.
  class CallScope {
  public:
    CallScope(edm::ModuleDescription const* module, PhaseContext const& phaseContext)
        : context_{module, &phaseContext}, outer_(currentCall) {
      currentCall = &context_;
    }
    /// For a context that outlives the scope, so that another thread may look at it.
    explicit CallScope(CallContext const& lasting) : outer_(currentCall) { currentCall = &lasting; }
    CallScope(CallScope const&) = delete;
    CallScope& operator=(CallScope const&) = delete;
    ~CallScope() { currentCall = outer_; }

  private:
    CallContext context_;
    CallContext const* outer_;
  };

}  // namespace septum::internal
