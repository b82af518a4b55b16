#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

#include "FWCore/Framework/interface/InputSource.h"
#include "FWCore/Framework/interface/MergeableCounter.h"
#include "FWCore/Framework/interface/Modules.h"
#include "FWCore/Framework/interface/OutputModule.h"
#include "FWCore/Random/interface/RandomNumberGenerator.h"
#include "FWCore/ServiceRegistry/interface/Service.h"

#ifdef SEPTUM_HAS_ROOT
#include <TH1D.h>
#include <TTree.h>

#include "CommonTools/UtilAlgos/interface/TFileService.h"
#endif

namespace {

  /// Gives the listed ids, in which event 0 stands for a lumi and lumi 0 for a run. Like a generator with an engine of
  /// its own, it has a state that every call changes.
  class ShardListedSource : public edm::InputSource {
  public:
    ShardListedSource(edm::ParameterSet const& parameters, edm::InputSourceDescription const&)
        : items_(parameters.getUntrackedParameter<std::vector<edm::EventID>>("items")) {
      // So that a shard, which the test starts, can disagree with its survey, which the shard starts.
      if (char const* const parent = std::getenv("HALVED_FOR_CHILDREN_OF"); parent && getppid() == std::atoi(parent))
        items_.resize(items_.size() / 2);
    }

  private:
    bool nextEvent(edm::EventAuxiliary& identity) override {
      if (next_ == items_.size())
        return false;
      identity = edm::EventAuxiliary(items_[next_++]);
      return true;
    }
    ItemType itemType() const override {
      auto const& id = items_[next_ - 1];
      return id.event() != 0 ? ItemType::IsEvent : id.luminosityBlock() != 0 ? ItemType::IsLumi : ItemType::IsRun;
    }
    void beginRun(edm::Run& run) override { stir(run.run()); }
    void beginLuminosityBlock(edm::LuminosityBlock& lumi) override { stir(lumi.getRun().run()); }
    void readEvent(edm::Event& event) override { event.emplace(value_, stir(event.luminosityBlock())); }

    unsigned stir(unsigned with) { return state_ = state_ * 1'000'003 + with; }

    std::vector<edm::EventID> items_;
    std::size_t next_ = 0;
    unsigned state_ = 1;
    edm::EDPutTokenT<unsigned> value_ = produces<unsigned>("value");
  };
  DEFINE_FWK_INPUT_SOURCE(ShardListedSource);

  /// Prints each run, lumi and event, puts a random number, and counts the events of each run and lumi.
  class ShardDrawer : public edm::one::EDProducer<edm::one::WatchRuns,
                                                  edm::one::WatchLuminosityBlocks,
                                                  edm::EndRunProducer,
                                                  edm::EndLuminosityBlockProducer> {
  public:
    explicit ShardDrawer(edm::ParameterSet const& parameters)
        : steps_(parameters.getParameter<unsigned>("steps")),
          gatedEvent_(parameters.getParameter<unsigned>("gatedEvent")) {
      if (parameters.getParameter<bool>("readsValue"))
        value_ = consumes(edm::InputTag("source", "value"));
    }

  private:
    void beginRun(edm::Run const& run, edm::EventSetup const&) override { std::printf("run %u\n", run.run()); }
    void beginLuminosityBlock(edm::LuminosityBlock const& lumi, edm::EventSetup const&) override {
      std::printf("lumi %u:%u\n", lumi.run(), lumi.luminosityBlock());
    }
    void endRun(edm::Run const&, edm::EventSetup const&) override {}
    void endLuminosityBlock(edm::LuminosityBlock const&, edm::EventSetup const&) override {}
    void endRunProduce(edm::Run& run, edm::EventSetup const&) override {
      run.emplace(runCount_, std::exchange(inRun_, {}));
    }
    void endLuminosityBlockProduce(edm::LuminosityBlock& lumi, edm::EventSetup const&) override {
      lumi.emplace(lumiCount_, std::exchange(inLumi_, {}));
    }

    void produce(edm::Event& event, edm::EventSetup const&) override {
      auto const id = event.id();
      if (id.event() == gatedEvent_)
        passGate();
      auto engine = random_->engineFor(id);
      for (unsigned step = 0; step != steps_; ++step)
        engine.flat();
      double const number = engine.flat();
      std::printf("event %u:%u:%llu %.17g %u\n", id.run(), id.luminosityBlock(), id.event(), number,
                  value_.isUninitialized() ? 0 : event.get(value_));
      event.emplace(number_, number);
      ++inRun_.value;
      ++inLumi_.value;
    }

    /// Adds "pid parent" to the file `arrivals`, then waits for a file `open`, or fails if there is a file `fail`.
    static void passGate() {
      if (std::FILE* const arrivals = std::fopen("arrivals", "a")) {
        std::fprintf(arrivals, "%d %d\n", getpid(), getppid());
        std::fclose(arrivals);
      }
      for (; access("open", F_OK) != 0; usleep(20'000))
        if (access("fail", F_OK) == 0)
          throw edm::Exception(edm::errors::ExternalFailure) << "The gate says no.";
    }

    unsigned steps_, gatedEvent_;
    edm::Service<edm::RandomNumberGenerator> random_;
    edm::MergeableCounter inRun_{}, inLumi_{};
    edm::EDGetTokenT<unsigned> value_;
    edm::EDPutTokenT<double> number_ = produces<double>();
    edm::EDPutTokenT<edm::MergeableCounter> runCount_ = produces<edm::MergeableCounter, edm::Transition::EndRun>();
    edm::EDPutTokenT<edm::MergeableCounter> lumiCount_ =
        produces<edm::MergeableCounter, edm::Transition::EndLuminosityBlock>();
  };
  DEFINE_FWK_MODULE(ShardDrawer);

  /// Writes the events' numbers, in a format that nothing can merge.
  class ShardWriter : public edm::one::OutputModule<> {
  public:
    explicit ShardWriter(edm::ParameterSet const& parameters)
        : edm::one::OutputModuleBase(parameters),
          OutputModule(parameters),
          file_(parameters.getUntrackedParameter<std::string>("fileName")) {}

  private:
    void write(edm::EventForOutput const& event) override { file_ << event.id().event() << '\n'; }
    void writeLuminosityBlock(edm::LuminosityBlockForOutput const&) override {}
    void writeRun(edm::RunForOutput const&) override {}

    std::ofstream file_;
  };
  DEFINE_FWK_MODULE(ShardWriter);

#ifdef SEPTUM_HAS_ROOT
  /// Fills the drawn numbers into a histogram and a tree, and into a histogram for each run.
  class ShardBooker : public edm::one::EDAnalyzer<edm::one::SharedResources, edm::one::WatchRuns> {
  public:
    explicit ShardBooker(edm::ParameterSet const&) {
      usesResource(TFileService::kSharedResource);
      all_ = files_->make<TH1D>("all", "", 20, 0., 1.);
      tree_ = files_->make<TTree>("tree", "");
      tree_->Branch("number", &number_, "number/D");
    }

  private:
    void beginRun(edm::Run const& run, edm::EventSetup const&) override {
      ofRun_ = files_->mkdir("run" + std::to_string(run.run())).make<TH1D>("numbers", "", 5, 0., 1.);
    }
    void endRun(edm::Run const&, edm::EventSetup const&) override {}
    void analyze(edm::Event const& event, edm::EventSetup const&) override {
      number_ = event.get(token_);
      all_->Fill(number_);
      ofRun_->Fill(number_);
      tree_->Fill();
    }

    edm::EDGetTokenT<double> token_ = consumes(edm::InputTag("drawer"));
    edm::Service<TFileService> files_;
    TH1D *all_ = nullptr, *ofRun_ = nullptr;
    TTree* tree_ = nullptr;
    double number_ = 0;
  };
  DEFINE_FWK_MODULE(ShardBooker);
#endif

}  // namespace
