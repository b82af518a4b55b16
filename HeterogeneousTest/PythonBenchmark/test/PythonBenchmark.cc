#include <string>

#include "FWCore/Benchmark/interface/Benchmark.h"

namespace {

  void python(septum::Benchmark& bench) {
    std::string const events = std::to_string(bench.integer("events", 10'000'000, 1000, 1'000'000'000));
    bench.describe("events", events);
    bench.runPython("HeterogeneousTest.PythonBenchmark.measure",
                    {{"events", events},
                     {"rounds", std::to_string(bench.integer("rounds", 3, 1, 100))},
                     {"only", bench.text("only", "")},
                     {"folder", bench.text("folder", "")}});
  }

}  // namespace

SEPTUM_BENCHMARK("python",
                 "modules in Python, against uproot.iterate; --only takes some of dimuon,nothing,nogil; --events, "
                 "--rounds; --folder keeps the file",
                 python);
