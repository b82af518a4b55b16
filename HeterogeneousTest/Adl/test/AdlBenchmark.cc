#include <string>

#include "FWCore/Benchmark/interface/Benchmark.h"

namespace {

  void adl(septum::Benchmark& bench) {
    std::string const events = std::to_string(bench.integer("events", 10'000'000, 1000, 1'000'000'000));
    bench.describe("events", events);
    bench.runPython("HeterogeneousTest.Adl.benchmark",
                    {{"events", events},
                     {"rounds", std::to_string(bench.integer("rounds", 3, 1, 100))},
                     {"parquet-threads", std::to_string(bench.integer("parquet-threads", 0, 1, 1024))},
                     {"threads", bench.text("threads", "1,2")},
                     {"only", bench.text("only", "")},
                     {"queries", bench.text("queries", "")},
                     {"formats", bench.text("formats", "")},
                     {"folder", bench.text("folder", "")}});
  }

}  // namespace

SEPTUM_BENCHMARK(
    "adl",
    "the ADL queries against RDataFrame and pyarrow; --only takes some of queries,together,parquet; --queries "
    "1,6, --formats TTree,RNTuple, --threads 1,2, --parquet-threads, --events, --rounds; --folder keeps the files",
    adl);
