#include <algorithm>
#include <stdexcept>

#include "FWCore/Benchmark/interface/Benchmark.h"
#include "FWCore/Utilities/interface/Names.h"
#include "HeterogeneousCore/HIPRuntime/interface/Backend.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Device.h"
#include "HeterogeneousTest/GpuBenchmark/test/Trials.h"

namespace septum::gpubench {

  namespace {
    std::vector<Pattern> const perEvent = {{.pipelines = 1, .events = 1}, {.pipelines = 4, .events = 1}};
    /// A job's thread does not wait for the device, so it needs several events in flight.
    constexpr unsigned unbatchedStreams = 4;

    std::vector<Pattern> batched(std::vector<unsigned> const& sizes) {
      std::vector<Pattern> patterns;
      for (unsigned const size : sizes)
        for (bool const pastCache : {false, true})
          patterns.push_back({.pipelines = 2, .events = size, .pastCache = pastCache});
      return patterns;
    }

    class Cases {
    public:
      Cases(Benchmark& bench, Trials trials) : bench_(bench), trials_(std::move(trials)) {}

      void small() {
        auto const sample = makeTerms(1024, false);
        auto const copying = [&](Pattern pattern) { return additionPipeline(sample, pattern, false); };
        double const single = rate("1,024 floats: loop, an event a launch", trials_.loop(perEvent, copying));
        rate("1,024 floats: the same on mapped memory, with no copies",
             trials_.loop(perEvent, [&](Pattern pattern) { return additionPipeline(sample, pattern, true); }));
        double const many = rate("1,024 floats: loop, batched", trials_.loop(batched({256, 1024}), copying));
        double const job = rate("1,024 floats: job, batched", trials_.job({}));
        atLeast("  against the loop with an event a launch", job / single, "x", 10);
        atLeast("  against the batched loop", 100 * job / many, "%", 60);
        double const unbatched = rate("1,024 floats: job, not batched", trials_.job({"batch=1"}, unbatchedStreams));
        atLeast("  against the loop with an event a launch", 100 * unbatched / single, "%", 80);
      }

      void large() {
        constexpr std::size_t floats = 1 << 20;
        auto const bandwidth = [&](std::string const& name, Cost const& cost) {
          bench_.report({"1,048,576 floats: " + name,
                         cost.eventsPerSecond * 3 * sizeof(float) * floats / 1e9,
                         "GB/s",
                         {},
                         {},
                         cost.how});
          return cost.eventsPerSecond;
        };
        auto const both = [&](Sample<Terms> const& sample, std::string const& memory) {
          bandwidth("loop, from " + memory, trials_.loop(batched({1}), [&](Pattern pattern) {
            return additionPipeline(sample, pattern, false);
          }));
          return bandwidth("job, from " + memory, trials_.job({"batch=1", "floats=" + std::to_string(floats),
                                                               sample.pinned.size() == 0 ? "pinned=0" : "pinned=1"},
                                                              2));
        };
        auto const pinned = makeTerms(floats, true);
        double const copies =
            bandwidth("the copies alone",
                      trials_.loop({{.pipelines = 2, .events = 1}}, [&](Pattern) { return copyPipeline(pinned); }));
        atLeast("  against the copies alone", 100 * both(pinned, "pinned memory") / copies, "%", 90);
        both(makeTerms(floats, false), "ordinary memory");
      }

      void clusters() {
        auto const sample = makeHits();
        auto const onDevice = [&](Pattern pattern) { return clusterPipeline(sample, pattern); };
        Trials const widest{{std::ranges::max(trials_.threads)}, trials_.seconds};
        double const host =
            rate("Clusters: plain C++ on the host",
                 widest.loop({{.pipelines = 1, .events = 1}}, [&](Pattern) { return hostClusterPipeline(sample); }));
        rate("Clusters: loop, an event a launch", trials_.loop(perEvent, onDevice));
        double const many = rate("Clusters: loop, batched", trials_.loop(batched({64, 256}), onDevice));
        double const unbatched =
            rate("Clusters: job, not batched", trials_.job({"floats=0", "batch=1"}, unbatchedStreams));
        double const job = rate("Clusters: job, batched", trials_.job({"floats=0"}));
        atLeast("  against the job that is not", job / unbatched, "x", 5);
        bench_.report({"  against the batched loop", 100 * job / many, "%"});
        bench_.report({"  against plain C++ on the host", job / host, "x"});
      }

      void alpaka() {
        auto const sample = makeHits();
        Trials const one{{1}, trials_.seconds};
        double const host =
            rate("Portable clusters: plain C++ on one core",
                 one.loop({{.pipelines = 1, .events = 1}}, [&](Pattern) { return hostClusterPipeline(sample); }));
        double const serial = rate("Portable clusters: job, serial", one.job({"floats=0", "alpaka=1", "serial=1"}));
        bench_.report({"  against plain C++", 100 * serial / host, "%", {}, 80});
        bench_.runPython("HeterogeneousTest.AlpakaClusters.compile_time", {{"folder", ""}});
        if (backendName() == "cpu")
          return;
        double const own = rate("Portable clusters: Septum's own modules, not batched",
                                trials_.job({"floats=0", "batch=1"}, unbatchedStreams));
        double const portable =
            rate("Portable clusters: job, on the GPU", trials_.job({"floats=0", "alpaka=1"}, unbatchedStreams));
        atLeast("  against Septum's own", 100 * portable / own, "%", 90);
      }

      void waiting() {
        double const delay = 2 * trials_.seconds;
        Trials const widest{{std::ranges::max(trials_.threads)}, trials_.seconds}, one{{1}, trials_.seconds};
        Cost const loop = one.loop({{.pipelines = 1, .events = 1}}, [&](Pattern) { return waitingPipeline(delay); });
        Cost const job = widest.job({"batch=1", "delay=" + std::to_string(delay)}, 0);
        bench_.report({"Waiting: the kernel takes", 1 / job.eventsPerSecond, "s"});
        bench_.report({"Waiting: loop, share of one core", 100 * loop.cores, "%"});
        bench_.report({"Waiting: job, share of one core", 100 * job.cores, "%", onGpu(10)});
      }

    private:
      /// The CPU back end runs the cases, but the targets are not meant for it.
      static std::optional<double> onGpu(double target) {
        return backendName() == "cpu" ? std::nullopt : std::optional(target);
      }

      double rate(std::string const& name, Cost const& cost) {
        bench_.report({name, cost.eventsPerSecond, "/s", {}, {}, cost.how});
        return cost.eventsPerSecond;
      }

      void atLeast(std::string const& name, double value, std::string const& unit, double target) {
        bench_.report({name, value, unit, {}, onGpu(target)});
      }

      Benchmark& bench_;
      Trials trials_;
    };

    std::vector<unsigned> threadCounts(std::string const& text) {
      std::vector<unsigned> counts;
      for (auto const& word : internal::split(text, ',')) {
        bool const isNumber =
            !word.empty() && word.size() <= 3 && word.find_first_not_of("0123456789") == std::string::npos;
        counts.push_back(isNumber ? std::stoul(word) : 0);
      }
      if (counts.empty() || std::ranges::min(counts) == 0)
        throw std::invalid_argument("--threads takes numbers from 1 to 999, such as 4,8,16, not '" + text + "'.");
      return counts;
    }

    void gpu(Benchmark& bench) {
      std::vector<std::string> const names = {"small", "large", "clusters", "alpaka", "waiting"};
      constexpr void (Cases::* parts[])() = {&Cases::small, &Cases::large, &Cases::clusters, &Cases::alpaka,
                                             &Cases::waiting};
      Trials trials{threadCounts(bench.text("threads", "1,4,8,16")), bench.number("seconds", 0.5)};
      if (trials.seconds < 0.001 || trials.seconds > 100)
        throw std::invalid_argument("--seconds takes a number from 0.001 to 100.");
      bench.describe("Device", describeDevice());
      Cases cases(bench, std::move(trials));
      for (auto const& wanted : internal::split(bench.text("only", internal::join(names, ",")), ',')) {
        auto const found = std::ranges::find(names, wanted);
        if (found == names.end())
          throw std::invalid_argument("--only takes some of " + internal::join(names, ",") + ", not '" + wanted + "'.");
        (cases.*parts[found - names.begin()])();
      }
    }
  }  // namespace

}  // namespace septum::gpubench

SEPTUM_BENCHMARK("gpu",
                 "device jobs beside hand-written loops; --only takes some of small,large,clusters,alpaka,waiting; "
                 "--threads, --seconds",
                 septum::gpubench::gpu);
