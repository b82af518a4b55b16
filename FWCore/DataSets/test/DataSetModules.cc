#include <nlohmann/json.hpp>
#include <span>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/Modules.h"

#include "FWCore/DataSets/interface/DataSet.h"
#include "FWCore/Engine/interface/BatchedModule.h"
#include "FWCore/Histograms/interface/Histogram.h"
#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/Random/interface/RandomNumberGenerator.h"
#include "FWCore/ServiceRegistry/interface/Service.h"

namespace datasettest {

  edm::InputTag sourceOf(edm::ParameterSet const& parameters) {
    return parameters.exists("src") ? parameters.getParameter<edm::InputTag>("src") : edm::InputTag("source", "x");
  }

  /// Adds a constant and, if the job has the service, a random 0 or 1.
  class Shift : public edm::global::EDProducer<> {
  public:
    explicit Shift(edm::ParameterSet const& parameters)
        : in_(consumes(sourceOf(parameters))), by_(parameters.getParameter<double>("by")) {}

  private:
    void produce(edm::StreamID, edm::Event& event, edm::EventSetup const&) const override {
      edm::Service<edm::RandomNumberGenerator> const random;
      bool const isRaised = random && random->engineFor(event.id()).gauss(0, 1) > 0;
      event.emplace(out_, event.get(in_) + by_ + isRaised);
    }

    edm::EDGetTokenT<double> in_;
    double by_;
    edm::EDPutTokenT<double> out_ = produces();
  };

  class Above : public edm::global::EDFilter<> {
  public:
    explicit Above(edm::ParameterSet const& parameters)
        : in_(consumes(sourceOf(parameters))), cut_(parameters.getParameter<double>("cut")) {}

  private:
    bool filter(edm::StreamID, edm::Event& event, edm::EventSetup const&) const override {
      return event.get(in_) > cut_;
    }

    edm::EDGetTokenT<double> in_;
    double cut_;
  };

  class Filler : public edm::global::EDAnalyzer<> {
  public:
    explicit Filler(edm::ParameterSet const& parameters) : in_(consumes(sourceOf(parameters))) {
      if (!septum::dataSets().empty())
        weight_ = consumes(edm::InputTag("source", "DataSet_weight"));
    }

  protected:
    void fill(edm::Event const& event) const {
      x_.fill(event.get(in_), weight_.isUninitialized() ? 1 : event.get(weight_));
    }

  private:
    void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override { fill(event); }

    edm::EDGetTokenT<double> in_, weight_;
    septum::Histogram<1> x_{"x", {20, 0, 20}};
  };

  /// Throws if an event of a batch is not of the current data set, whose index the files have as `origin`.
  class BatchedFiller : public Filler, public septum::BatchedModule {
  public:
    explicit BatchedFiller(edm::ParameterSet const& parameters) : Filler(parameters), BatchedModule(parameters) {}

  private:
    void launchBatch(septum::Batch& batch, edm::WaitingTaskHolder) const override {
      septum::DataSet const& dataSet = septum::currentDataSet();
      batch.forEachEvent([&](edm::Event const& event) {
        if (event.get(origin_) != dataSet.index || event.isRealData() != dataSet.isData)
          throw cms::Exception("WrongDataSet") << "An event is not of " << dataSet.name;
        fill(event);
      });
    }
    void analyze(edm::StreamID, edm::Event const&, edm::EventSetup const&) const override {}

    edm::EDGetTokenT<unsigned> origin_ = consumes(edm::InputTag("source", "origin"));
  };

  /// Prints a line of JSON for each run and lumi, with the columns that it has.
  class ScopePrinter : public edm::one::EDAnalyzer<edm::one::WatchRuns, edm::one::WatchLuminosityBlocks> {
  public:
    explicit ScopePrinter(edm::ParameterSet const& parameters) {
      if (auto const name = parameters.getUntrackedParameter<std::string>("single", ""); !name.empty())
        single_ = consumes<double, edm::InRun>(edm::InputTag("source", name));
    }

  private:
    template <class Scope, class T>
    static nlohmann::json valueOf(Scope const& scope, edm::EDGetTokenT<T> token) {
      auto const handle = token.isUninitialized() ? edm::Handle<T>() : scope.getHandle(token);
      return handle.isValid() ? nlohmann::json(*handle) : nlohmann::json();
    }

    static void print(nlohmann::json line) {
      line["set"] = septum::dataSets().empty() ? "" : septum::currentDataSet().name;
      edm::LogPrint("ScopePrinter") << line.dump();
    }

    void beginRun(edm::Run const& run, edm::EventSetup const&) override {
      print({{"run", run.run()},
             {"sums", valueOf(run, sums_)},
             {"scales", valueOf(run, scales_)},
             {"single", valueOf(run, single_)}});
    }
    void beginLuminosityBlock(edm::LuminosityBlock const& lumi, edm::EventSetup const&) override {
      print({{"lumi", lumi.luminosityBlock()}, {"tried", valueOf(lumi, tried_)}});
    }
    void analyze(edm::Event const&, edm::EventSetup const&) override {}
    void endLuminosityBlock(edm::LuminosityBlock const&, edm::EventSetup const&) override {}
    void endRun(edm::Run const&, edm::EventSetup const&) override {}

    using Numbers = std::vector<double>;
    edm::EDGetTokenT<double> single_;
    edm::EDGetTokenT<Numbers> sums_ = consumes<Numbers, edm::InRun>(edm::InputTag("source", "genEventSumw"));
    edm::EDGetTokenT<std::vector<Numbers>> scales_ =
        consumes<std::vector<Numbers>, edm::InRun>(edm::InputTag("source", "LHEScaleSumw"));
    edm::EDGetTokenT<Numbers> tried_ = consumes<Numbers, edm::InLumi>(edm::InputTag("source", "tried"));
  };

}  // namespace datasettest

using DataSetTestShift = datasettest::Shift;
using DataSetTestAbove = datasettest::Above;
using DataSetTestFiller = datasettest::Filler;
using DataSetTestBatchedFiller = datasettest::BatchedFiller;
using DataSetTestScopePrinter = datasettest::ScopePrinter;
DEFINE_FWK_MODULE(DataSetTestShift);
DEFINE_FWK_MODULE(DataSetTestAbove);
DEFINE_FWK_MODULE(DataSetTestFiller);
DEFINE_FWK_MODULE(DataSetTestBatchedFiller);
DEFINE_FWK_MODULE(DataSetTestScopePrinter);
