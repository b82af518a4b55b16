#pragma once

#include <string>
#include <vector>

#include "FWCore/Planner/interface/Module.h"

namespace septum::internal {

  /// Configures the module that puts TriggerResults. It runs on demand, after all the Paths.
  edm::ParameterSet triggerResultInserter(std::vector<std::string> const& pathNames);

  bool isTriggerResultInserter(Module const& module);

}  // namespace septum::internal
