#include <string>

#include "FWCore/Benchmark/interface/Benchmark.h"
#include "FWCore/Benchmark/test/Process.h"
#include "FWCore/Utilities/interface/FileInPath.h"

namespace {

  using namespace septum::internal;

  void cluster(septum::Benchmark& bench) {
    auto const seconds = std::to_string(bench.integer("seconds", 60, 1, 3600));
    auto const files = std::to_string(bench.integer("files", 10'000, 1, 50'000));
    bench.describe("job", "about " + seconds + " s of one core, from submit's start to the merged histograms");
    auto const script = edm::FileInPath("FWCore/Sharding/test/benchmark.py").fullPath();
    std::string const output = runProgram({"python3", script, seconds, files}).output;

    double const one = numberAfter(output, "workers 1:"), two = numberAfter(output, "workers 2:");
    bench.report({"one worker", one, "s"});
    bench.report({"two workers", two, "s"});
    bench.report({.name = "gain from the second worker", .value = one / two, .unit = "times", .atLeast = 1.8});
    for (std::string const form : {"TTree", "RNTuple", "Parquet"})
      bench.report(
          {"planning " + files + ' ' + form + " files", numberAfter(output, "planning " + form + ':'), "s", 10});
  }
  SEPTUM_BENCHMARK("cluster", "submit on one worker and on two, for --seconds; planning --files files", cluster);

}  // namespace
