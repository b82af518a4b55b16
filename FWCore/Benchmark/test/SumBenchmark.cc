#include <numeric>
#include <vector>

#include "FWCore/Benchmark/interface/Benchmark.h"

namespace {

  void sum(septum::Benchmark& bench) {
    std::vector<double> const ones(bench.integer("n", 1'000'000, 0, 100'000'000), 1.0);
    auto const count = static_cast<double>(ones.size());
    double const expected = bench.number("expect", count);
    double total = 0;
    bench.measure(
        "sum", {.bytes = sizeof(double) * count, .operations = count},
        [&] { total = std::reduce(ones.begin(), ones.end()); }, [&] { return total == expected; });
  }

}  // namespace

SEPTUM_BENCHMARK("sum", "an example: adds up -n ones, and checks that they make --expect", sum);
