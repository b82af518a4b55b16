#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "FWCore/Benchmark/interface/detail/Entry.h"

namespace septum {

  /// What a benchmark function is given: its options, a timer, and the table of results.
  class Benchmark {
  public:
    /// What one call moves and computes, from which GB/s and GFLOP/s follow.
    struct Work {
      double bytes = 0, operations = 0;
    };

    struct Figure {
      std::string name;
      /// Empty if it cannot be measured here; `note` then says why.
      std::optional<double> value = {};
      std::string unit = {};
      std::optional<double> atMost = {}, atLeast = {};
      std::string note = {};
    };

    /// The value of `-n` for the name "n", or of `--alpha` for "alpha". Ask for all options before measuring: those
    /// that nobody has asked for by then are refused.
    virtual std::string text(std::string const& name, std::string const& fallback) = 0;
    virtual double number(std::string const& name, double fallback) = 0;
    virtual long integer(std::string const& name, long fallback, long lowest, long highest) = 0;
    /// The first of `allowed` is the default.
    virtual std::string choice(std::string const& name, std::vector<std::string> const& allowed) = 0;

    /// Calls `function(float{})` for `-r s`, the default, and `function(double{})` for `-r d`.
    template <class Function>
    void withPrecision(Function function) {
      choice("r", {"s", "d"}) == "s" ? function(float{}) : function(double{});
    }

    /// Refuses sizes that this machine cannot hold, before the system ends the process for them.
    virtual void requireMemory(double bytes) = 0;
    /// Says what is measured, such as the device or a size, above the figures.
    virtual void describe(std::string const& name, std::string const& value) = 0;

    /// Warms `call` up, times it `-i` times, and reports and returns the median in seconds, if `isCorrect` then holds.
    /// `call` must wait for its device work. `prepare` runs before each call, outside the timing.
    virtual double measure(std::string const& name,
                           Work work,
                           std::function<void()> const& call,
                           std::function<bool()> const& isCorrect,
                           std::function<void()> const& prepare = {}) = 0;
    /// Reports as `figure` how many more instructions the second command takes than the first, divided by `units`.
    virtual void countInstructions(Figure figure,
                                   std::vector<std::string> const& fewer,
                                   std::vector<std::string> const& more,
                                   double units) = 0;
    /// For a figure that is no plain time.
    virtual void report(Figure figure) = 0;
    /// Runs a Python module that calls `FWCore.Benchmark.script.main`, with these options, and reports its figures.
    virtual void runPython(std::string const& module, std::map<std::string, std::string> const& options) = 0;

  protected:
    ~Benchmark() = default;
  };

}  // namespace septum

/// In a test plugin library, registers `void function(septum::Benchmark&)` for `septum bench -f name`.
#define SEPTUM_BENCHMARK(name, summary, function) \
  SEPTUM_INTERNAL_BENCHMARK(SEPTUM_UNIQUE_NAME(septumBenchmark), name, summary, function)

#define SEPTUM_INTERNAL_BENCHMARK(entry, name, summary, function)                            \
  static constexpr septum::internal::BenchmarkEntry entry{summary, function};                \
  static septum::internal::PluginRegistration const SEPTUM_UNIQUE_NAME(septumRegistration) { \
    septum::internal::benchmarkCategory, name, {&(entry), nullptr, ""}                       \
  }
