#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "FWCore/Planner/interface/Program.h"

namespace septum::internal {

  struct Verdicts {
    std::uint64_t& operator[](Mark done) {
      return counts[static_cast<unsigned>(done) - static_cast<unsigned>(Mark::NotRun)];
    }
    std::uint64_t passed() const { return counts[1]; }
    std::uint64_t rejected() const { return counts[2]; }
    std::uint64_t failed() const { return counts[3]; }
    std::uint64_t run() const { return passed() + rejected() + failed(); }
    Verdicts& operator+=(Verdicts const& other);

    std::array<std::uint64_t, 4> counts = {};
  };

  /// What `wantSummary` and `--report` show. Each worker keeps its own, and they are added up when the job ends.
  struct Tally {
    Tally(std::size_t moduleCount, Paths const& paths);
    Tally& operator+=(Tally const& other);
    double secondsOf(unsigned module) const { return double(ticks[module]) * secondsPerTick; }

    /// An event has passed if any Path has.
    Verdicts events;
    std::vector<Verdicts> modules;
    /// By module, in the processor's time stamps, which take less time to read than a clock.
    std::vector<std::uint64_t> ticks;
    double secondsPerTick = 0;
    /// By path and position, the events that ended there. Those that passed are counted one past the last module.
    std::vector<std::vector<Verdicts>> pathEnds;
  };

  /// Logs the TrigReport and TimeReport lines.
  void logSummary(
      Tally const& tally, Modules const& modules, Paths const& paths, double wallSeconds, double cpuSeconds);

}  // namespace septum::internal
