#include "FWCore/Planner/interface/SetupCall.h"

#include <mutex>
#include <vector>

#include "FWCore/Planner/interface/Failures.h"

namespace septum::internal {

  namespace {
    std::mutex callsMutex;
    std::vector<SetupCall const*> openCalls;
    std::uint64_t callsMade = 0;
  }  // namespace

  SetupCall::SetupCall(edm::ModuleDescription const& module, Phase phase, edm::StreamID stream)
      : module_(module), phaseContext_{phase, stream}, scope_(&module, phaseContext_) {
    std::lock_guard const lock(callsMutex);
    serial_ = ++callsMade;
    openCalls.push_back(this);
  }

  SetupCall::~SetupCall() {
    std::lock_guard const lock(callsMutex);
    std::erase(openCalls, this);
  }

  std::optional<SetupCall::Seen> SetupCall::inProgress() {
    std::lock_guard const lock(callsMutex);
    if (openCalls.empty())
      return {};
    SetupCall const& call = *openCalls.back();
    return Seen{call.serial_, describe(call.phaseContext_), describe(call.module_)};
  }

}  // namespace septum::internal
