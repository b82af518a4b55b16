#include "HeterogeneousTest/GpuBenchmark/test/Trials.h"

#include <algorithm>
#include <cstdio>
#include <future>
#include <span>

#include "FWCore/Benchmark/test/Process.h"
#include "FWCore/Utilities/interface/FileInPath.h"

namespace septum::gpubench {

  namespace {
    using Pipelines = std::span<std::unique_ptr<Pipeline> const>;
    using std::to_string;

    /// Returns the number of events.
    std::size_t keepBusy(Pipelines pipelines, unsigned events, std::size_t first, double end) {
      std::size_t count = 0;
      do {
        for (auto const& pipeline : pipelines) {
          if (count >= pipelines.size() * events)
            pipeline->finish();
          pipeline->submit(first + count);
          count += events;
        }
      } while (wallSeconds() < end);
      for (auto const& pipeline : pipelines)
        pipeline->finish();
      return count;
    }

    Cost timeLoop(Pipelines pipelines, Pattern pattern, double seconds) {
      double const start = wallSeconds(), cpuAtStart = cpuSeconds();
      std::vector<std::future<std::size_t>> counts;
      for (std::size_t first = 0; first != pipelines.size(); first += pattern.pipelines)
        counts.push_back(std::async(std::launch::async, keepBusy, pipelines.subspan(first, pattern.pipelines),
                                    pattern.events, first * pattern.events, start + seconds));
      double events = 0;
      for (auto& count : counts)
        events += static_cast<double>(count.get());
      double const elapsed = wallSeconds() - start;
      return {events / elapsed, (cpuSeconds() - cpuAtStart) / elapsed};
    }

    void keepFaster(Cost& best, Cost trial, char const* kind) {
      std::fprintf(stderr, "%10.0f events/s on %5.2f cores: %s, %s\n", trial.eventsPerSecond, trial.cores, kind,
                   trial.how.c_str());
      if (trial.eventsPerSecond > best.eventsPerSecond)
        best = std::move(trial);
    }
  }  // namespace

  Cost Trials::loop(std::vector<Pattern> const& patterns,
                    std::function<std::unique_ptr<Pipeline>(Pattern)> const& make) const {
    Cost best;
    for (Pattern const pattern : patterns) {
      std::vector<std::unique_ptr<Pipeline>> pipelines;
      for (unsigned const count : threads) {
        std::size_t const wanted = std::size_t{count} * pattern.pipelines;
        while (pipelines.size() < wanted)
          pipelines.push_back(make(pattern));
        timeLoop(Pipelines(pipelines).first(wanted), pattern, seconds / 8);
        Cost trial = timeLoop(Pipelines(pipelines).first(wanted), pattern, seconds);
        trial.how = "threads " + to_string(count) + ", streams " + to_string(wanted) + ", batch " +
                    to_string(pattern.events) + (pattern.pastCache ? ", past the cache" : "");
        keepFaster(best, std::move(trial), "loop");
      }
    }
    return best;
  }

  Cost Trials::job(std::vector<std::string> const& arguments, unsigned streamsPerThread) const {
    Cost best;
    for (unsigned const count : threads) {
      std::string const streams = to_string(std::max(count * streamsPerThread, 1U));
      internal::Words command = {"cmsRun", edm::FileInPath("HeterogeneousTest/GpuBenchmark/test/job_cfg.py").fullPath(),
                                 "threads=" + to_string(count), "streams=" + streams, "seconds=" + to_string(seconds)};
      command.insert(command.end(), arguments.begin(), arguments.end());
      std::string const output = internal::runProgram(command).output;
      keepFaster(best,
                 {internal::numberAfter(output, "events a second:"), internal::numberAfter(output, "cores:"),
                  "threads " + to_string(count) + ", streams " + streams},
                 "job");
    }
    return best;
  }

}  // namespace septum::gpubench
