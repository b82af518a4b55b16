#pragma once

#include <vector>

#include "FWCore/Planner/interface/Module.h"
#include "FWCore/Planner/interface/Paths.h"

namespace septum::internal {

  /// Lets a legacy module call `getByLabel` without `consumes`. It gets an optional input for each product of the
  /// source and of the modules before it, so that the rest of the planner need not know of it.
  void allowUndeclaredInputs(Module& module,
                             Modules const& modules,
                             Paths const& paths,
                             std::vector<edm::ProductDescription const*> const& catalog);

}  // namespace septum::internal
