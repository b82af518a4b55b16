#pragma once

#include <functional>

#include "FWCore/ParameterSet/interface/ParameterSet.h"

namespace septum::internal {

  /// Calls `load`, and claims what the configuration has read and the source will: before any log is opened, and
  /// even if `load` throws, since the report is written then too.
  edm::ParameterSet loadClaimingInputs(std::function<edm::ParameterSet()> const& load);

}  // namespace septum::internal
