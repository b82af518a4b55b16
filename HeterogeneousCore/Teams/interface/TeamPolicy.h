#pragma once

#include <hip/hip_runtime_api.h>

#include <cstddef>

namespace septum {
  enum class TeamSchedule {
    /// Each resident team takes every so-many-th rank of the league.
    Static,
    /// Each takes the next rank when it is free: for work of uneven length.
    Dynamic
  };

  /// In bytes; see `scratchSize`.
  struct ScratchRequest {
    std::size_t perTeam = 0;
    std::size_t perThread = 0;
  };

  struct TeamPolicy {
    static constexpr int automatic = 0;

    std::size_t leagueSize = 0;
    int teamSize = automatic;
    TeamSchedule schedule = TeamSchedule::Static;
    /// Shared memory: fast, and a few tens of kilobytes.
    ScratchRequest level0 = {};
    /// Device memory.
    ScratchRequest level1 = {};
    hipStream_t stream = nullptr;
  };

  /// How a league was launched.
  struct TeamPlan {
    int teamSize = 0;
    /// The teams that exist at once, each of which works through several ranks of the league.
    int residentTeams = 0;
    std::size_t level0BytesPerTeam = 0;
    std::size_t level1BytesPerTeam = 0;
  };
}  // namespace septum
