#pragma once

#include "FWCore/Planner/interface/Module.h"

namespace septum::internal {

  /// The configuration repeats modules by what their parameters say that they read. This throws if some module really
  /// reads what is varied, and was missed.
  void checkVariations(Modules const& modules);

}  // namespace septum::internal
