#pragma once

#include <string>

namespace septum::internal {

  /// The arguments of chain_cfg.py.
  struct Chain {
    std::string shape = "path";
    long modules = 10, chains = 1, rounds = 0, events = 1, threads = 1, streams = 0, lumi = 0;
  };

  struct JobCost {
    double wallSeconds, loopSeconds, peakMiB;
  };

  /// Runs cmsRun, and throws if the job fails.
  JobCost costOf(Chain const& chain);

  /// By callgrind, as the difference between a job with `chain.events` more events and one without.
  double instructionsPerEvent(Chain chain);

}  // namespace septum::internal
