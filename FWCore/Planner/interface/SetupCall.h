#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "FWCore/Utilities/interface/CallContext.h"

namespace septum::internal {

  /// A module's call outside the event loop, such as its constructor or `beginJob`. The watchdog can see it.
  class SetupCall {
  public:
    struct Seen {
      /// Counts such calls.
      std::uint64_t serial;
      std::string phaseContext, module;
    };

    explicit SetupCall(edm::ModuleDescription const& module,
                       Phase phase = Phase::Construction,
                       edm::StreamID stream = edm::StreamID::invalidStreamID());
    SetupCall(SetupCall const&) = delete;
    SetupCall& operator=(SetupCall const&) = delete;
    ~SetupCall();

    PhaseContext const& phaseContext() const { return phaseContext_; }

    /// The latest that has not returned. For any thread.
    static std::optional<Seen> inProgress();

  private:
    edm::ModuleDescription const& module_;
    PhaseContext const phaseContext_;
    CallScope const scope_;
    std::uint64_t serial_;
  };

}  // namespace septum::internal
