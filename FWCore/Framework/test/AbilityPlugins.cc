// Each counter uses all the abilities of its family to count the events of lumis, runs and the job.
#include "DataFormats/Common/interface/MergeableCounter.h"
#include "FWCore/Framework/interface/LuminosityBlock.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/Run.h"
#include "FWCore/Framework/interface/global/EDProducer.h"
#include "FWCore/Framework/interface/limited/EDFilter.h"
#include "FWCore/Framework/interface/one/EDProducer.h"
#include "FWCore/Framework/interface/stream/EDProducer.h"
#include "FWCore/Framework/test/Say.h"

namespace fwtest {

  using edm::EventSetup, edm::LuminosityBlock, edm::MergeableCounter, edm::Run, edm::StreamID, edm::Transition;

  void declareCounts(edm::ProducesCollector products) {
    products.produces<unsigned, Transition::BeginRun>("number");
    products.produces<unsigned, Transition::BeginLuminosityBlock>("number");
    products.produces<MergeableCounter, Transition::EndRun>();
    products.produces<MergeableCounter, edm::InLumi>();
  }

  template <class Scope>
  void putNumber(Scope& scope, unsigned number) {
    scope.put(std::make_unique<unsigned>(number), "number");
  }

  template <class Scope>
  void putCount(Scope& scope, int count) {
    scope.put(std::make_unique<MergeableCounter>(MergeableCounter{count}));
  }

  struct StreamCounts {
    int inJob = 0, inRun = 0, inLumi = 0;
  };

  class GlobalCounter : public edm::global::EDProducer<edm::EndRunProducer,
                                                       edm::EndLuminosityBlockProducer,
                                                       edm::StreamCache<StreamCounts>,
                                                       edm::RunCache<unsigned>,
                                                       edm::LuminosityBlockCache<unsigned>,
                                                       edm::RunSummaryCache<int>,
                                                       edm::LuminosityBlockSummaryCache<int>,
                                                       edm::BeginRunProducer,
                                                       edm::BeginLuminosityBlockProducer> {
  public:
    explicit GlobalCounter(edm::ParameterSet const&) { declareCounts(producesCollector()); }

  private:
    void produce(StreamID stream, edm::Event& event, EventSetup const&) const override {
      assert(*runCache(event.getRun().index()) == event.run());
      assert(*luminosityBlockCache(event.getLuminosityBlock().index()) == event.luminosityBlock());
      StreamCounts& counts = *streamCache(stream);
      ++counts.inJob, ++counts.inRun, ++counts.inLumi;
    }
    std::unique_ptr<StreamCounts> beginStream(StreamID) const override { return std::make_unique<StreamCounts>(); }
    void streamBeginRun(StreamID stream, Run const&, EventSetup const&) const override {
      streamCache(stream)->inRun = 0;
    }
    void streamEndLuminosityBlock(StreamID, LuminosityBlock const&, EventSetup const&) const override {}
    void streamBeginLuminosityBlock(StreamID stream, LuminosityBlock const&, EventSetup const&) const override {
      streamCache(stream)->inLumi = 0;
    }
    void endStream(StreamID stream) const override { total_ += streamCache(stream)->inJob; }
    void endJob() override { say("job", total_.load()); }

    std::shared_ptr<unsigned> globalBeginRun(Run const& run, EventSetup const&) const override {
      return std::make_shared<unsigned>(run.run());
    }
    std::shared_ptr<int> globalBeginRunSummary(Run const&, EventSetup const&) const override {
      return std::make_shared<int>();
    }
    void globalBeginRunProduce(Run& run, EventSetup const&) const override { putNumber(run, *runCache(run.index())); }
    void streamEndRunSummary(StreamID stream, Run const&, EventSetup const&, int* sum) const override {
      *sum -= streamCache(stream)->inRun;
    }
    void globalEndRunSummary(Run const&, EventSetup const&, int* sum) const override { *sum = -*sum; }
    void globalEndRunProduce(Run& run, EventSetup const&, int const* sum) const override { putCount(run, *sum); }
    void globalEndRun(Run const& run, EventSetup const&) const override { assert(*runCache(run.index()) == run.run()); }

    std::shared_ptr<unsigned> globalBeginLuminosityBlock(LuminosityBlock const& lumi,
                                                         EventSetup const&) const override {
      return std::make_shared<unsigned>(lumi.luminosityBlock());
    }
    std::shared_ptr<int> globalBeginLuminosityBlockSummary(LuminosityBlock const&, EventSetup const&) const override {
      return std::make_shared<int>();
    }
    void globalBeginLuminosityBlockProduce(LuminosityBlock& lumi, EventSetup const&) const override {
      putNumber(lumi, *luminosityBlockCache(lumi.index()));
    }
    void streamEndLuminosityBlockSummary(StreamID id,
                                         LuminosityBlock const&,
                                         EventSetup const&,
                                         int* sum) const override {
      *sum += streamCache(id)->inLumi;
    }
    void globalEndLuminosityBlockSummary(LuminosityBlock const&, EventSetup const&, int*) const override {}
    void globalEndLuminosityBlockProduce(LuminosityBlock& lumi, EventSetup const&, int const* sum) const override {
      putCount(lumi, *sum);
    }
    void globalEndLuminosityBlock(LuminosityBlock const&, EventSetup const&) const override {}

    mutable std::atomic<int> total_ = 0;
  };

  struct JobTotal {
    mutable std::atomic<int> events = -1;
  };

  class StreamCounter : public edm::stream::EDProducer<edm::RunCache<unsigned>,
                                                       edm::GlobalCache<JobTotal>,
                                                       edm::LuminosityBlockCache<unsigned>,
                                                       edm::RunSummaryCache<int>,
                                                       edm::LuminosityBlockSummaryCache<int>,
                                                       edm::BeginRunProducer,
                                                       edm::BeginLuminosityBlockProducer,
                                                       edm::EndRunProducer,
                                                       edm::EndLuminosityBlockProducer,
                                                       edm::stream::WatchRuns> {
  public:
    StreamCounter(edm::ParameterSet const&, JobTotal const*) { declareCounts(producesCollector()); }

    static std::unique_ptr<JobTotal> initializeGlobalCache(edm::ParameterSet const&) {
      return std::make_unique<JobTotal>();
    }
    static void globalBeginJob(JobTotal* total) { total->events = 0; }
    static void globalEndJob(JobTotal const* total) { say("job", total->events.load()); }

    static std::shared_ptr<unsigned> globalBeginRun(Run const& run, EventSetup const&, GlobalCache const* total) {
      assert(total->events == 0);
      return std::make_shared<unsigned>(run.run());
    }
    static std::shared_ptr<int> globalBeginRunSummary(Run const&, EventSetup const&, RunContext const*) {
      return std::make_shared<int>();
    }
    static void globalBeginRunProduce(Run& run, EventSetup const&, RunContext const* context) {
      putNumber(run, *context->run());
    }
    static void globalEndRunSummary(Run const&, EventSetup const&, RunContext const*, int*) {}
    static void globalEndRunProduce(Run& run, EventSetup const&, RunContext const*, int const* sum) {
      putCount(run, *sum);
    }
    static void globalEndRun(Run const&, EventSetup const&, RunContext const* context) { assert(context->global()); }

    static std::shared_ptr<unsigned> globalBeginLuminosityBlock(LuminosityBlock const& lumi,
                                                                EventSetup const&,
                                                                RunContext const* context) {
      assert(*context->run() == lumi.run());
      return std::make_shared<unsigned>(lumi.luminosityBlock());
    }
    static std::shared_ptr<int> globalBeginLuminosityBlockSummary(LuminosityBlock const&,
                                                                  EventSetup const&,
                                                                  LuminosityBlockContext const*) {
      return std::make_shared<int>();
    }
    static void globalBeginLuminosityBlockProduce(LuminosityBlock& lumi,
                                                  EventSetup const&,
                                                  LuminosityBlockContext const* context) {
      putNumber(lumi, *context->luminosityBlock());
    }
    static void globalEndLuminosityBlockSummary(LuminosityBlock const&,
                                                EventSetup const&,
                                                LuminosityBlockContext const*,
                                                int*) {}
    static void globalEndLuminosityBlockProduce(LuminosityBlock& lumi,
                                                EventSetup const&,
                                                LuminosityBlockContext const*,
                                                int const* sum) {
      putCount(lumi, *sum);
    }
    static void globalEndLuminosityBlock(LuminosityBlock const&, EventSetup const&, LuminosityBlockContext const*) {}

  private:
    void produce(edm::Event& event, EventSetup const&) override {
      assert(*runCache() == event.run() && *luminosityBlockCache() == event.luminosityBlock());
      ++counts_.inJob, ++counts_.inRun, ++counts_.inLumi;
    }
    void beginRun(Run const&, EventSetup const&) override { counts_.inRun = 0; }
    void beginLuminosityBlock(LuminosityBlock const&, EventSetup const&) override { counts_.inLumi = 0; }
    void endRunSummary(Run const&, EventSetup const&, int* sum) const override { *sum += counts_.inRun; }
    void endLuminosityBlockSummary(LuminosityBlock const&, EventSetup const&, int* sum) const override {
      *sum += counts_.inLumi;
    }
    void endStream() override { globalCache()->events += counts_.inJob; }

    StreamCounts counts_;
  };

  class OneCounter : public edm::one::EDProducer<edm::one::WatchRuns,
                                                 edm::LuminosityBlockCache<int>,
                                                 edm::BeginRunProducer,
                                                 edm::BeginLuminosityBlockProducer,
                                                 edm::EndRunProducer,
                                                 edm::EndLuminosityBlockProducer,
                                                 edm::one::SharedResources,
                                                 edm::Accumulator> {
  public:
    explicit OneCounter(edm::ParameterSet const&) {
      declareCounts(producesCollector());
      usesResource();
    }

  private:
    void accumulate(edm::Event const& event, EventSetup const&) override {
      ++counts_.inJob, ++counts_.inRun, ++*luminosityBlockCache(event.getLuminosityBlock().index());
    }
    void beginRun(Run const&, EventSetup const&) override { counts_.inRun = 0; }
    void beginRunProduce(Run& run, EventSetup const&) override { putNumber(run, run.run()); }
    void endRun(Run const&, EventSetup const&) override {}
    void endRunProduce(Run& run, EventSetup const&) override { putCount(run, counts_.inRun); }
    std::shared_ptr<int> globalBeginLuminosityBlock(LuminosityBlock const&, EventSetup const&) const override {
      return std::make_shared<int>();
    }
    void beginLuminosityBlockProduce(LuminosityBlock& lumi, EventSetup const&) override {
      putNumber(lumi, lumi.luminosityBlock());
    }
    void endLuminosityBlockProduce(LuminosityBlock& lumi, EventSetup const&) override {
      putCount(lumi, *luminosityBlockCache(lumi.index()));
    }
    void globalEndLuminosityBlock(LuminosityBlock const&, EventSetup const&) override {}
    void endJob() override { say("job", counts_.inJob); }

    StreamCounts counts_;
  };

  class CountReader : public edm::limited::EDFilter<edm::RunCache<void>, edm::LuminosityBlockCache<void>> {
  public:
    explicit CountReader(edm::ParameterSet const& parameters)
        : edm::limited::EDFilterBase(parameters),
          edm::limited::EDFilter<edm::RunCache<void>, edm::LuminosityBlockCache<void>>(parameters) {
      assert(concurrencyLimit() == 2);
    }

  private:
    bool filter(StreamID, edm::Event& event, EventSetup const&) const override {
      assert(event.getRun().get(runNumber_) == event.run());
      assert(event.getLuminosityBlock().get(lumiNumber_) == event.luminosityBlock());
      assert(!event.getRun().getHandle(runCount_).isValid());
      return true;
    }
    std::shared_ptr<void> globalBeginRun(Run const& run, EventSetup const&) const override {
      assert(run.get(runNumber_) == run.run());
      return nullptr;
    }
    std::shared_ptr<void> globalBeginLuminosityBlock(LuminosityBlock const& lumi, EventSetup const&) const override {
      assert(lumi.get(lumiNumber_) == lumi.luminosityBlock());
      return nullptr;
    }
    void globalEndLuminosityBlock(LuminosityBlock const& lumi, EventSetup const&) const override {
      say("lumi", lumi.run(), lumi.luminosityBlock(), lumi.get(lumiCount_).value);
    }
    void globalEndRun(Run const& run, EventSetup const&) const override {
      MergeableCounter twice = run.get(runCount_);
      twice.mergeProduct(run.get(runCount_));
      say("run", run.run(), twice.value / 2);
    }

    edm::EDGetTokenT<unsigned> runNumber_ = consumes<unsigned, edm::InRun>(edm::InputTag("counter:number"));
    edm::EDGetTokenT<unsigned> lumiNumber_ = consumes<edm::InLumi>(edm::InputTag("counter:number"));
    edm::EDGetTokenT<MergeableCounter> runCount_ = consumes<edm::InRun>(edm::InputTag("counter"));
    edm::EDGetTokenT<MergeableCounter> lumiCount_ = consumes<edm::InLumi>(edm::InputTag("counter"));
  };

}  // namespace fwtest

DEFINE_FWK_MODULE(fwtest::GlobalCounter);
DEFINE_FWK_MODULE(fwtest::StreamCounter);
DEFINE_FWK_MODULE(fwtest::OneCounter);
DEFINE_FWK_MODULE(fwtest::CountReader);
