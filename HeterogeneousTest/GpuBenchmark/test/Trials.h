#pragma once

#include <functional>
#include <string>
#include <vector>

#include "HeterogeneousTest/GpuBenchmark/test/Pipelines.h"

namespace septum::gpubench {

  struct Cost {
    double eventsPerSecond = 0, cores = 0;
    /// The settings that gave it.
    std::string how = {};
  };

  /// Tries each number of threads, logs every trial on stderr, and returns the fastest.
  struct Trials {
    Cost loop(std::vector<Pattern> const& patterns,
              std::function<std::unique_ptr<Pipeline>(Pattern)> const& make) const;
    /// Of job_cfg.py with these arguments.
    /// With no streams per thread, the job has one stream in all.
    Cost job(std::vector<std::string> const& arguments, unsigned streamsPerThread = 1) const;

    std::vector<unsigned> threads;
    /// That a trial is timed for, after it has warmed up.
    double seconds;
  };

}  // namespace septum::gpubench
