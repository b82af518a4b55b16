#include <algorithm>
#include <string>
#include <vector>

#include "FWCore/Benchmark/interface/Benchmark.h"
#include "FWCore/Benchmark/test/Process.h"
#include "FWCore/Utilities/interface/FileInPath.h"

namespace {

  using namespace septum::internal;

  void cluster(septum::Benchmark& bench) {
    auto const seconds = std::to_string(bench.integer("seconds", 60, 1, 3600));
    auto const rounds = bench.integer("rounds", 3, 1, 100);
    auto const files = std::to_string(bench.integer("files", 10'000, 1, 50'000));
    bench.describe("job", "about " + seconds + " s of one core, from submit's start to the merged histograms");
    auto const script = edm::FileInPath("FWCore/Sharding/test/benchmark.py").fullPath();
    std::string const output = runProgram({"python3", script, seconds, std::to_string(rounds), files}).output;

    std::vector<double> gains;
    for (int round = 0; round != rounds; ++round) {
      std::string const name = "round " + std::to_string(round);
      double const one = numberAfter(output, name + " workers 1:"), two = numberAfter(output, name + " workers 2:");
      bench.report({name + ", one worker", one, "s"});
      bench.report({name + ", two workers", two, "s"});
      gains.push_back(one / two);
    }
    std::ranges::sort(gains);
    double const median = (gains[(gains.size() - 1) / 2] + gains[gains.size() / 2]) / 2;
    bench.report({.name = "median gain from the second worker", .value = median, .unit = "times", .atLeast = 1.8});
    for (std::string const form : {"TTree", "RNTuple", "Parquet"})
      bench.report(
          {"planning " + files + ' ' + form + " files", numberAfter(output, "planning " + form + ':'), "s", 10});
  }
  SEPTUM_BENCHMARK("cluster",
                   "submit on one worker and on two, for --seconds and --rounds; planning --files files",
                   cluster);

  void mergeBesideHadd(septum::Benchmark& bench) {
    auto const parts = std::to_string(bench.integer("parts", 20, 1, 10'000));
    auto const rounds = std::to_string(bench.integer("rounds", 3, 1, 100));
    auto const script = edm::FileInPath("FWCore/Sharding/test/benchmark_merge.py").fullPath();
    std::string const output = runProgram({"python3", script, parts, rounds}).output;
    for (std::string const kind : {"histograms", "wide trees", "long trees"})
      for (std::string const program : {"merge", "hadd"})
        bench.report({kind + ", " + program, numberAfter(output, kind + ' ' + program + ':'), "s"});
  }
  SEPTUM_BENCHMARK("merge",
                   "processor time of septum merge and hadd, on --parts ROOT files, for --rounds",
                   mergeBesideHadd);

}  // namespace
