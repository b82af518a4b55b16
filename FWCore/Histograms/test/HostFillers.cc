#include <array>
#include <csignal>
#include <deque>
#include <thread>

#include "FWCore/Engine/interface/BatchedModule.h"
#include "FWCore/Engine/interface/DataSetLedger.h"
#include "FWCore/Framework/interface/EDAnalyzer.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/Modules.h"
#include "FWCore/Framework/interface/limited/EDAnalyzer.h"
#include "FWCore/Histograms/test/Samples.h"
#include "FWCore/ServiceRegistry/interface/ServiceMaker.h"

namespace histtest {

  using Samples = septum::Table<Sample>;
  using Strings = std::vector<std::string>;

  class SampleProducer : public edm::global::EDProducer<> {
  public:
    explicit SampleProducer(edm::ParameterSet const& parameters)
        : values_(parameters.getParameter<std::vector<double>>("values")),
          rows_(parameters.getParameter<unsigned>("rows")),
          output_(produces()) {}

  private:
    void produce(edm::StreamID, edm::Event& event, edm::EventSetup const&) const override {
      auto const number = (event.id().run() - 1) * 100ULL + event.id().event();
      Samples samples(number % 4 * rows_);
      for (std::size_t row = 0; row < samples.size(); ++row) {
        auto const key = number * 7 + row;
        auto const value = [&](std::size_t index) { return values_[index % values_.size()]; };
        samples[row] = Sample{value(key), value(key / 3), value(key / 11), (static_cast<float>(key % 9) - 2) / 4};
      }
      event.emplace(output_, std::move(samples));
    }

    std::vector<double> values_;
    unsigned rows_;
    edm::EDPutTokenT<Samples> output_;
  };

  template <class Base>
  class Filler : public Base {
  public:
    explicit Filler(edm::ParameterSet const& parameters)
        : guilt_(parameters), input_(this->template consumes<Samples>(edm::InputTag("samples"))) {}

  protected:
    void fill(edm::Event const& event) const {
      for (Sample const sample : event.get(input_)) {
        auto const [x, y, z, weight] = sample;
        all_.plain.fill(x);
        all_.uneven.fill(x, weight);
        all_.flat.fill(x, y);
        all_.cube.fill(x, y, z, weight);
        if (weight > 1)
          all_.varied.fill(x);
        else if (weight < 0)
          all_.varied.fill(x, weight);
        else if (y > 1)
          all_.varied.fill(x, weight, {2 * weight, weight / 2});
        else
          all_.varied.fill(x, weight, std::array{2 * weight, weight / 2});
      }
      guilt_.check(event);
    }

    Guilt guilt_;
    edm::EDGetTokenT<Samples> input_;
    Histograms all_;
  };

  template <class Base>
  struct SharedFiller : Filler<Base> {
    using Filler<Base>::Filler;
    void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override { this->fill(event); }
  };

  template <class Base>
  struct SerialFiller : Filler<Base> {
    using Filler<Base>::Filler;
    void analyze(edm::Event const& event, edm::EventSetup const&) override { this->fill(event); }
  };

  class BatchedFiller : public Filler<edm::global::EDAnalyzer<>>, public septum::BatchedModule {
  public:
    explicit BatchedFiller(edm::ParameterSet const& parameters)
        : Filler(parameters),
          BatchedModule(parameters),
          usesThread_(parameters.getUntrackedParameter<bool>("usesThread", false)) {}

  private:
    void launchBatch(septum::Batch& batch, edm::WaitingTaskHolder) const override {
      if (usesThread_)
        std::thread([this] { all_.plain.fill(100); }).join();
      batch.forEachEvent([this](edm::Event const& event) { fill(event); });
    }
    void analyze(edm::StreamID, edm::Event const&, edm::EventSetup const&) const override {}

    bool usesThread_;
  };

  /// Fills some of them from arrays.
  class ArrayFiller : public edm::global::EDAnalyzer<> {
  public:
    explicit ArrayFiller(edm::ParameterSet const&) : input_(consumes(edm::InputTag("samples"))) {}

  private:
    void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override {
      std::vector<double> x, y, z, weights, up, down;
      for (Sample const sample : event.get(input_)) {
        x.push_back(sample.x);
        y.push_back(sample.y);
        z.push_back(sample.z);
        weights.push_back(sample.weight);
        up.push_back(2 * sample.weight);
        down.push_back(sample.weight / 2);
      }
      using Arrays = std::vector<std::span<double const>>;
      all_.flat.fillArrays(Arrays{x, y});
      all_.cube.fillArrays(Arrays{x, y, z}, Arrays{weights});
      all_.varied.fillArrays(Arrays{x}, Arrays{weights, up, down});
    }

    edm::EDGetTokenT<Samples> input_;
    Histograms all_;
  };

  /// Declares and fills what its parameters say, good or bad.
  class Declarations : public edm::global::EDAnalyzer<> {
  public:
    explicit Declarations(edm::ParameterSet const& parameters)
        : weights_(parameters.getUntrackedParameter<std::vector<double>>("weights", {1})),
          when_(parameters.getUntrackedParameter<std::string>("when", "event")) {
      auto const edges = parameters.getUntrackedParameter<std::vector<double>>("edges", {0, 1});
      auto const bins = parameters.getUntrackedParameter<int>("bins", -1);
      auto const label = parameters.getUntrackedParameter<std::string>("label", "");
      auto const variations = parameters.getUntrackedParameter<Strings>("variations", {});
      for (auto const& name : parameters.getUntrackedParameter<Strings>("names", {"h"}))
        all_.emplace_back(name, bins == -1 ? septum::Axis(edges, label) : septum::Axis(bins, edges[0], edges[1], label),
                          septum::HistogramOptions{label + std::string(all_.size(), '!'), variations});
    }

  private:
    void fillIf(std::string const& when) const {
      if (when == when_)
        for (auto const& histogram : all_)
          histogram.fill(0.5, weights_[0], std::span(weights_).subspan(1));
    }
    void beginJob() override { fillIf("beginJob"); }
    void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override {
      fillIf("event");
      if (when_ == "never, but interrupt" && event.id().event() == 3)
        std::raise(SIGINT);
    }
    void endJob() override { fillIf("endJob"); }

    std::vector<double> weights_;
    std::string when_;
    std::deque<septum::Histogram<1>> all_;
  };

  /// Runs belong to the data sets in turn. Each event has the weight 2, and a file has `eventsInFile` of them.
  class Ledger : public septum::DataSetLedger {
  public:
    Ledger(edm::ParameterSet const& parameters, edm::ActivityRegistry& registry) {
      for (auto const& name : parameters.getParameter<Strings>("names"))
        records_.push_back({.name = name,
                            .label = "",
                            .isData = name == "data",
                            .crossSection = name == "data" ? 0. : 3.,
                            .luminosity = name == "data" ? 50. : 0.,
                            .files = 1,
                            .cutFlows = {{"path", {{"all"}, {"none"}}}}});
      registry.watchPreEvent([this, share = 1 / parameters.getParameter<double>("eventsInFile")](auto const& stream) {
        std::scoped_lock const lock(mutex_);
        auto& record = records_[(stream.eventID().run() - 1) % records_.size()];
        record.filesRead += share;
        record.generatedEvents = ++record.eventsRead;
        record.cutFlows[0].steps[0] = {"all", record.eventsRead, record.sumOfWeights += 2, record.sumOfSquares += 4};
      });
      registry.watchPostGlobalEndRun([this](auto const&) { ++runsEnded_; });
    }
    virtual ~Ledger() = default;

    std::vector<septum::DataSetRecord> records() const override { return records_; }
    std::size_t current() const override { return runsEnded_ % records_.size(); }
    std::optional<septum::VariedModule> variedModule(std::string const& label) const override {
      return label == "shifted" ? std::optional<septum::VariedModule>({"filler", "jesUp"}) : std::nullopt;
    }

  private:
    std::mutex mutex_;
    std::vector<septum::DataSetRecord> records_;
    std::size_t runsEnded_ = 0;
  };

}  // namespace histtest

/// A limited module's base needs the parameters.
class HistTestLimited : public edm::limited::EDAnalyzer<> {
public:
  explicit HistTestLimited(edm::ParameterSet const& parameters)
      : edm::limited::EDAnalyzerBase(parameters), edm::limited::EDAnalyzer<>(parameters) {}

private:
  void analyze(edm::StreamID, edm::Event const&, edm::EventSetup const&) const override { count_.fill(0.5); }

  septum::Histogram<1> count_{"count", {1, 0, 1}};
};

using HistTestSamples = histtest::SampleProducer;
using HistTestGlobal = histtest::SharedFiller<edm::global::EDAnalyzer<>>;
using HistTestStream = histtest::SerialFiller<edm::stream::EDAnalyzer<>>;
using HistTestOne = histtest::SerialFiller<edm::one::EDAnalyzer<>>;
using HistTestLegacy = histtest::SerialFiller<edm::EDAnalyzer>;
using HistTestBatched = histtest::BatchedFiller;
using HistTestArrays = histtest::ArrayFiller;
using HistTestDeclarer = histtest::Declarations;

DEFINE_FWK_MODULE(HistTestSamples);
DEFINE_FWK_MODULE(HistTestGlobal);
DEFINE_FWK_MODULE(HistTestStream);
DEFINE_FWK_MODULE(HistTestOne);
DEFINE_FWK_MODULE(HistTestLimited);
DEFINE_FWK_MODULE(HistTestLegacy);
DEFINE_FWK_MODULE(HistTestBatched);
DEFINE_FWK_MODULE(HistTestArrays);
DEFINE_FWK_MODULE(HistTestDeclarer);
DEFINE_FWK_SERVICE_MAKER(HistTestLedger, edm::serviceregistry::AllArgsMaker<septum::DataSetLedger, histtest::Ledger>);
