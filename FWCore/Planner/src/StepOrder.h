#pragma once

#include "FWCore/Planner/interface/Program.h"

namespace septum::internal {

  /// Writes the steps of all paths, each after what it needs wherever that can be arranged. It leaves out the `Guard`s
  /// and the lengths of skips, so that more steps can be put in.
  void orderSteps(Program& program, Modules const& modules, Paths const& paths, bool announcesPaths);

  /// Adds those two.
  void linkSteps(Program& program, Paths const& paths);

}  // namespace septum::internal
