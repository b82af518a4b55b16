#include "FWCore/Benchmark/test/MeasuredJob.h"

#include <cstdlib>
#include <utility>

#include "FWCore/Benchmark/test/Process.h"
#include "FWCore/Utilities/interface/FileInPath.h"

namespace septum::internal {

  namespace {
    Words jobOf(Chain const& chain) {
      Words command = {"cmsRun", edm::FileInPath("FWCore/Benchmark/test/chain_cfg.py").fullPath(),
                       "shape=" + chain.shape};
      auto const pass = [&](char const* name, long value) { command.push_back(name + ('=' + std::to_string(value))); };
      pass("modules", chain.modules);
      pass("chains", chain.chains);
      pass("rounds", chain.rounds);
      pass("events", chain.events);
      pass("threads", chain.threads);
      pass("streams", chain.streams);
      pass("lumi", chain.lumi);
      return command;
    }
  }  // namespace

  JobCost costOf(Chain const& chain) {
    Finished const job = runProgram(jobOf(chain));
    return {job.seconds, numberAfter(job.output, "loop seconds:"), job.peakMiB};
  }

  double instructionsPerEvent(Chain chain) {
    // Python's start-up must cost the same in both jobs.
    setenv("PYTHONHASHSEED", "0", 1);
    constexpr long warmUp = 100;
    long const events = std::exchange(chain.events, warmUp);
    double const without = countInstructions(jobOf(chain));
    chain.events += events;
    return (countInstructions(jobOf(chain)) - without) / double(events);
  }

}  // namespace septum::internal
