#pragma once

#include "HeterogeneousCore/Teams/interface/TeamPolicy.h"

namespace septum::internal {
  /// One level of one team's scratch: the team's part, then each thread's.
  struct ScratchLayout {
    ScratchRequest request;
    std::size_t firstThreadOffset;
    std::size_t threadStride;
  };

  /// What the kernel needs to know.
  struct League {
    std::size_t size;
    ScratchLayout level0;
    ScratchLayout level1;
    char* level1Memory;
    std::size_t level1BytesPerTeam;
    /// Counts the ranks handed out after each team's first; null with a static schedule.
    unsigned long long* ranksTaken;
  };

  /// `kernel` takes a League and the object at `body`.
  TeamPlan launchLeague(TeamPolicy const& policy, void const* kernel, void const* body);
}  // namespace septum::internal
