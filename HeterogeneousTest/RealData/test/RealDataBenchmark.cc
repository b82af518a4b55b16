#include <string>

#include "FWCore/Benchmark/interface/Benchmark.h"

namespace {

  void realData(septum::Benchmark& bench) {
    long const events = bench.integer("events", 40'000'000, 1000, 1'000'000'000);
    std::map<std::string, std::string> const options{
        {"events", std::to_string(events)},
        {"row-group", std::to_string(bench.integer("row-group", 1 << 20, 100, 1 << 24))},
        {"threads", std::to_string(bench.integer("threads", 0, 1, 1024))},
        {"seconds", std::to_string(bench.integer("seconds", 4, 1, 3600))},
        {"rounds", std::to_string(bench.integer("rounds", 3, 1, 100))},
        {"only", bench.text("only", "")},
        {"jobs", bench.text("jobs", "")},
        {"folder", bench.text("folder", "")}};
    bench.report({"Events in a file", static_cast<double>(events)});
    bench.runPython("HeterogeneousTest.RealData.benchmark", options);
  }

}  // namespace

SEPTUM_BENCHMARK("real-data",
                 "a trijet analysis from Parquet; --only takes some of peer,scaling,lumis,one,services,output,crowded,"
                 "instructions, and --jobs of device,global,stream; --events, --row-group, --threads, --seconds, "
                 "--rounds; --folder keeps the files",
                 realData);
