#include <array>
#include <iomanip>
#include <iostream>
#include <memory>
#include <sstream>

#include "FWCore/Benchmark/interface/Benchmark.h"
#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/global/EDAnalyzer.h"
#include "FWCore/Framework/interface/one/EDAnalyzer.h"
#include "FWCore/Framework/interface/stream/EDProducer.h"
#include "FWCore/Table/interface/Table.h"
#include "PhysicsTools/ONNXRuntime/interface/ONNXRuntime.h"

using namespace cms::Ort;

namespace inference_test {

  using Strings = std::vector<std::string>;

  // clang-format off
  SEPTUM_TABLE(Features, (float, x0), (float, x1), (float, x2), (float, x3), (float, x4), (float, x5), (float, x6),
               (float, x7), (float, x8), (float, x9), (float, x10), (float, x11), (float, x12), (float, x13),
               (float, x14), (float, x15));
  // clang-format on
  SEPTUM_TABLE(Score, (float, score));

  /// Calls the model for each event, as CMSSW's plugins do.
  class PerEventScorer : public edm::stream::EDProducer<edm::GlobalCache<ONNXRuntime>> {
  public:
    PerEventScorer(edm::ParameterSet const& parameters, ONNXRuntime const*)
        : input_(consumes(parameters.getParameter<edm::InputTag>("src"))) {}

    static std::unique_ptr<ONNXRuntime> initializeGlobalCache(edm::ParameterSet const& parameters) {
      return std::make_unique<ONNXRuntime>(parameters.getParameter<std::string>("model"));
    }
    static void globalEndJob(ONNXRuntime const*) {}

  private:
    void produce(edm::Event& event, edm::EventSetup const&) override {
      Features const row = event.get(input_)[0];
      values_[0] = {row.x0, row.x1, row.x2,  row.x3,  row.x4,  row.x5,  row.x6,  row.x7,
                    row.x8, row.x9, row.x10, row.x11, row.x12, row.x13, row.x14, row.x15};
      event.emplace(output_, septum::Table<Score>{{globalCache()->run(names_, values_)[0][0]}});
    }

    Strings const names_{"x"};
    FloatArrays values_ = FloatArrays(1);
    edm::EDGetTokenT<septum::Table<Features>> input_;
    edm::EDPutTokenT<septum::Table<Score>> output_ = produces();
  };

  class ScoreSum : public edm::one::EDAnalyzer<> {
  public:
    explicit ScoreSum(edm::ParameterSet const& parameters)
        : input_(consumes(parameters.getParameter<edm::InputTag>("src"))) {}

  private:
    void analyze(edm::Event const& event, edm::EventSetup const&) override {
      for (auto const row : event.get(input_))
        sum_ += row.score;
    }
    void endJob() override { std::cout << "sum of scores: " << std::setprecision(12) << sum_ << '\n'; }

    edm::EDGetTokenT<septum::Table<Score>> input_;
    double sum_ = 0;
  };

  /// Prints what ONNXRuntime answers or throws, a line for each call.
  class RuntimeCaller : public edm::global::EDAnalyzer<> {
  public:
    explicit RuntimeCaller(edm::ParameterSet const& parameters) {
      static_assert(!std::is_copy_constructible_v<ONNXRuntime> && !std::is_copy_assignable_v<ONNXRuntime>);
      auto options = ONNXRuntime::defaultSessionOptions();
      options.SetGraphOptimizationLevel(ORT_DISABLE_ALL);
      ONNXRuntime const model(parameters.getParameter<std::string>("model"), &options);
      FloatArrays one{{10}, {1, 2}}, two{{10, 20}, {1, 2, 3, 4}}, fraction{{0.5}, {1, 2}};
      print("defaults", [&] { return model.run({"n", "x"}, one); });
      print("batch", [&] { return model.run({"n", "x"}, two, {}, {}, 2); });
      print("shapes", [&] { return model.run({"n", "x"}, two, {{2, 1}, {2, 2}}, {"twice", "shifted"}, 2); });
      print("names", [&] { return std::array{model.getOutputNames()}; });
      print("shape", [&] { return std::array{model.getOutputShape("shifted")}; });
      print("missing", [&] { return model.run({"n", "y"}, one); });
      print("length", [&] { return model.run({"n", "x"}, two); });
      print("count", [&] { return model.run({"x"}, one); });
      print("negative", [&] { return model.run({"n", "x"}, one, {}, {}, -1); });
      print("misshapen", [&] { return model.run({"n", "x"}, one, {{1, 1}, {2, 1}}); });
      print("fraction", [&] { return model.run({"n", "x"}, fraction); });
      print("unknown", [&] { return model.run({"n", "x"}, one, {}, {"twise"}); });
      print("unknown shape", [&] { return std::array{model.getOutputShape("none")}; });
      print("cuda", [] {
        ONNXRuntime::defaultSessionOptions(Backend::cuda);
        return FloatArrays{};
      });
    }

  private:
    void analyze(edm::StreamID, edm::Event const&, edm::EventSetup const&) const override {}

    static void print(char const* name, auto call) {
      std::ostringstream line;
      try {
        for (auto const& array : call()) {
          for (auto const& value : array)
            line << ' ' << value;
          line << ';';
        }
      } catch (cms::Exception const& error) {
        line << ' ' << error.category() << ' ' << error.message();
      }
      std::cout << "call " << name << ':' << line.str() << '\n';
    }
  };

  void benchmark(septum::Benchmark& bench) {
    std::string const events = std::to_string(bench.integer("events", 1'000'000, 1000, 20'000'000));
    bench.describe("job", events + " events from Parquet, a 16-64-64-1 network, one thread, less start-up");
    bench.runPython("HeterogeneousCore.Inference._benchmark",
                    {{"events", events},
                     {"rounds", std::to_string(bench.integer("rounds", 3, 1, 100))},
                     {"folder", bench.text("folder", "")}});
  }

}  // namespace inference_test

using inference_test::PerEventScorer, inference_test::RuntimeCaller, inference_test::ScoreSum;
DEFINE_FWK_MODULE(PerEventScorer);
DEFINE_FWK_MODULE(RuntimeCaller);
DEFINE_FWK_MODULE(ScoreSum);

SEPTUM_BENCHMARK("inference",
                 "ONNXProducer against ONNXRuntime::run for each event: --events, --rounds; --folder keeps the files",
                 inference_test::benchmark);
