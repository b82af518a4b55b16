#pragma once

// Each block of a cooperative grid has a thread of the operating system to itself: all must be running at once, and
// blocks that shared a thread would share their __shared__ variables.

#include "HeterogeneousCore/HIPRuntime/src/cpu/RunningGrid.h"

namespace septum::internal {
  /// False if the system refuses that many threads.
  bool reserveCooperativeThreads(size_t blocks);

  /// Needs the threads to be reserved. One such grid runs at a time.
  void runCooperatively(RunningGrid grid);
}  // namespace septum::internal
