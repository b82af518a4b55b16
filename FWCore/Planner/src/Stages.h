#pragma once

#include "FWCore/Planner/interface/Program.h"

// Where events wait for one another.
namespace septum::internal {

  /// Puts in the steps that enter and leave a lumi. The steps must not be linked yet.
  void planLumis(Program& program, Modules const& modules, Options const& options, Observers const& observers);

  void findSharedCalls(Program& program, Modules const& modules, Options const& options, Observers const& observers);

  /// Finds the batches that can follow the source, or one another, with no visit to their events.
  void chainBatches(Program& program, Modules const& modules, Observers const& observers);

}  // namespace septum::internal
