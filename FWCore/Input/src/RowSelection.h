#pragma once

#include "FWCore/Input/interface/Chunk.h"
#include "FWCore/Input/interface/EventSelection.h"

namespace septum::internal {

  /// Decides which rows of a chunk become events. It needs the runs and lumis, and event numbers if the selection does.
  void selectRows(Chunk& chunk, EventSelection const& selection, bool leavesMarks);

}  // namespace septum::internal
