#pragma once

#include "FWCore/Input/src/Chunk.h"
#include "FWCore/Input/src/EventSelection.h"

namespace septum::internal {

  /// Decides which rows of a chunk become events. It needs the runs and lumis, and event numbers if the selection does.
  void selectRows(Chunk& chunk, EventSelection const& selection, bool leavesMarks);

}  // namespace septum::internal
