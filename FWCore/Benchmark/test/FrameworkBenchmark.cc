#include <algorithm>
#include <stdexcept>
#include <vector>

#include "FWCore/Benchmark/interface/Benchmark.h"
#include "FWCore/Benchmark/test/MeasuredJob.h"
#include "FWCore/Benchmark/test/Process.h"
#include "FWCore/Utilities/interface/Allowance.h"
#include "FWCore/Utilities/interface/Names.h"

namespace {

  using namespace septum::internal;
  using septum::Benchmark;

  /// A figure that this machine may be unable to measure.
  template <class Measure>
  void reportIf(Benchmark& bench, bool isPossible, char const* need, Benchmark::Figure figure, Measure measure) {
    if (isPossible)
      figure.value = measure();
    else
      figure.note = std::string("needs ") + need;
    bench.report(figure);
  }

  double medianOf(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
  }

  template <class Measure>
  double medianOf(int runs, Measure measure) {
    std::vector<double> values(runs);
    std::ranges::generate(values, measure);
    return medianOf(values);
  }

  double secondsPerEvent(Chain const& chain) { return costOf(chain).loopSeconds / double(chain.events); }

  unsigned usableCores() { return septum::internal::Allowance().cores(); }

  void instructions(Benchmark& bench) {
    bool const canCount = canCountInstructions();
    auto const report = [&](char const* name, char const* unit, double target, auto measure) {
      reportIf(bench, canCount, countingNeeds, {name, {}, unit, target}, measure);
    };
    // The cost of an event is a line in the number of modules: its slope is a call, and its intercept is fixed.
    struct Line {
      double call = 0, fixed = 0;
    } onPath;
    auto const fit = [](char const* shape) {
      double const few = instructionsPerEvent({.shape = shape, .modules = 10, .events = 20'000});
      double const many = instructionsPerEvent({.shape = shape, .modules = 100, .events = 5'000});
      return Line{(many - few) / 90, few - (many - few) / 9};
    };
    report("Instructions a module call, on a Path", "", 150, [&] { return (onPath = fit("path")).call; });
    report("Instructions a module call, on demand", "", 150, [&] { return fit("task").call; });
    report("The same with put(token, make_unique)", "", 400, [&] { return fit("heap").call; });
    report("Fixed instructions an event", "", 200, [&] { return onPath.fixed; });
    reportIf(bench, canCount, countingNeeds, {"Further instructions an event, if one module is batched"}, [] {
      return instructionsPerEvent({.shape = "batched", .modules = 2, .events = 50'000}) -
             instructionsPerEvent({.modules = 2, .events = 50'000});
    });
    report("1,000 modules behind filters that reject 99%, against the calls made", "x", 1.5, [&] {
      constexpr double calls = 10 * (1 + 0.01 * 99);
      return instructionsPerEvent({.shape = "filtered", .modules = 100, .chains = 10, .events = 20'000}) /
             (onPath.fixed + calls * onPath.call);
    });
  }

  void calls(Benchmark& bench) {
    // In turns, so that a change in the machine's speed reaches both.
    std::vector<double> ofFew, ofMany;
    for (int run = 0; run < 7; ++run) {
      ofFew.push_back(secondsPerEvent({.modules = 100, .events = 200'000}) / 100);
      ofMany.push_back(secondsPerEvent({.modules = 1000, .events = 20'000}) / 1000);
    }
    double const few = medianOf(ofFew), many = medianOf(ofMany);
    bench.report({"Time of a call, at 100 modules", few * 1e9, "ns"});
    bench.report({"Time of a call at 1,000 modules, against 100", many / few, "x", 1.2});
  }

  void scaling(Benchmark& bench) {
    auto const roundsFor = [](double seconds) {
      constexpr long rounds = 1'000'000;
      return static_cast<long>(rounds * seconds / secondsPerEvent({.modules = 3, .rounds = rounds, .events = 100}));
    };
    auto const speedUp = [](Chain serial, long threads, long events) {
      Chain parallel = serial;
      parallel.threads = threads;
      parallel.events = events;
      return medianOf(5, [&] { return secondsPerEvent(serial) / secondsPerEvent(parallel); });
    };
    reportIf(bench, usableCores() >= 16, "16 cores", {"16 threads against 1, 20 modules of 5 us", {}, "x", {}, 14},
             [&] { return speedUp({.modules = 22, .rounds = roundsFor(5e-6), .events = 10'000}, 16, 320'000); });
    reportIf(bench, usableCores() >= 8, "8 cores",
             {"One event in flight, 8 modules of 10 ms, 8 threads", {}, "x", {}, 7}, [&] {
               return speedUp({.modules = 3, .chains = 8, .rounds = roundsFor(10e-3), .events = 15, .streams = 1}, 8,
                              100);
             });
  }

  void startUp(Benchmark& bench) {
    auto const wallOf = [](int runs, Chain const& chain) {
      return medianOf(runs, [&] { return costOf(chain).wallSeconds; });
    };
    bench.report({"One-event job: time", wallOf(11, {}), "s", 0.1});
    bench.report({"One-event job: memory", costOf({}).peakMiB, "MiB", 30});
    double const large = wallOf(3, {.modules = 10'000});
    bench.report({"Start-up with 10,000 modules", large, "s", 3});
    bench.report({"Start-up with 40,000 modules, against four times that", wallOf(3, {.modules = 40'000}) / large / 4,
                  "x", 1.25});
  }

  void memory(Benchmark& bench) {
    auto const withStreams = [](long streams) {
      return costOf({.modules = 1000, .events = 100 * streams, .threads = 2, .streams = streams}).peakMiB;
    };
    bench.report(
        {"Memory for each further stream, 1,000 modules", (withStreams(66) - withStreams(2)) / 64, "MiB", 0.5});
    auto const after = [](long events) { return costOf({.modules = 3, .events = events, .lumi = 100}).peakMiB; };
    bench.report(
        {"Memory after 1e8 events and 1e6 lumis, less that after 1e5", after(100'000'000) - after(100'000), "MiB", 1});
  }

  void framework(Benchmark& bench) {
    std::vector<std::string> const names = {"instructions", "calls", "scaling", "start-up", "memory"};
    constexpr void (*parts[])(Benchmark&) = {instructions, calls, scaling, startUp, memory};
    for (auto const& wanted : split(bench.text("only", join(names, ",")), ',')) {
      auto const found = std::ranges::find(names, wanted);
      if (found == names.end())
        throw std::invalid_argument("--only takes some of " + join(names, ",") + ", not '" + wanted + "'.");
      parts[found - names.begin()](bench);
    }
  }

}  // namespace

SEPTUM_BENCHMARK("framework",
                 "the cost of the event loop; --only takes some of instructions,calls,scaling,start-up,memory",
                 framework);
