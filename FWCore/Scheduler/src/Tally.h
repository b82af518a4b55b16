#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "FWCore/Scheduler/src/Paths.h"

namespace septum::internal {

  /// How a module's turn in an event ended.
  enum class Outcome : unsigned char { NotRun, Passed, Rejected, Failed };

  struct Verdicts {
    std::uint64_t& operator[](Outcome outcome) { return counts[static_cast<unsigned>(outcome)]; }
    std::uint64_t passed() const { return counts[1]; }
    std::uint64_t rejected() const { return counts[2]; }
    std::uint64_t failed() const { return counts[3]; }
    std::uint64_t run() const { return passed() + rejected() + failed(); }
    Verdicts& operator+=(Verdicts const& other);

    std::array<std::uint64_t, 4> counts = {};
  };

  /// What `wantSummary` and `--report` show. Each slot keeps its own, and they are added up when the job ends.
  struct Tally {
    Tally(std::size_t moduleCount, Paths const& paths);
    Tally& operator+=(Tally const& other);

    /// An event has passed if any Path has.
    Verdicts events;
    std::vector<Verdicts> modules;
    std::vector<double> seconds;
    /// By path and position, the events that ended there. Those that passed are counted one past the last module.
    std::vector<std::vector<Verdicts>> pathEnds;
  };

  /// Logs the TrigReport and TimeReport lines.
  void logSummary(
      Tally const& tally, Modules const& modules, Paths const& paths, double wallSeconds, double cpuSeconds);

}  // namespace septum::internal
