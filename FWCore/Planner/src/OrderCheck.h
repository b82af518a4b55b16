#pragma once

#include "FWCore/Planner/interface/Module.h"
#include "FWCore/Planner/interface/Paths.h"

namespace septum::internal {

  /// Throws ScheduleExecutionFailure if some verdicts of the filters could leave modules waiting for each other.
  void checkOrder(Modules const& modules, Paths const& paths);

}  // namespace septum::internal
