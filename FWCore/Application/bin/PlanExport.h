#pragma once

#include "FWCore/ParameterSet/interface/ParameterSet.h"

namespace septum::internal {

  /// Constructs and plans the job without running it, and writes its modules, products and paths for `septum graph`.
  void exportPlan(edm::ParameterSet job, std::string const& fileName);

}  // namespace septum::internal
