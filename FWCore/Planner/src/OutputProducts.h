#pragma once

#include <memory>

#include "FWCore/Engine/interface/KeepRules.h"
#include "FWCore/Framework/interface/detail/OutputRole.h"
#include "FWCore/ServiceRegistry/interface/ActivityRegistry.h"

namespace septum::internal {

  /// Makes an output module consume what its `outputCommands` keep and its `SelectEvents` needs. Returns the commands.
  std::shared_ptr<KeepRules const> consumeKeptProducts(OutputRole& module,
                                                       edm::ParameterSet const& configured,
                                                       edm::ActivityRegistry& registry);

}  // namespace septum::internal
