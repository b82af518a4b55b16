// Ordinary plugins, for the jobs of chain_cfg.py.
#include <chrono>
#include <cstdint>
#include <cstdio>

#include "FWCore/Engine/interface/BatchedModule.h"
#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/global/EDAnalyzer.h"
#include "FWCore/Framework/interface/global/EDProducer.h"
#include "FWCore/Framework/interface/stream/EDProducer.h"

namespace bench {

  int startOf(edm::Event const& event) { return static_cast<int>(event.id().event() % 1024); }

  class Start : public edm::stream::EDProducer<> {
  public:
    explicit Start(edm::ParameterSet const&) {}

  private:
    void produce(edm::Event& event, edm::EventSetup const&) override { event.emplace(output_, startOf(event)); }

    edm::EDPutTokenT<int> output_ = produces();
  };

  /// Its batches do nothing, so that they cost what the scheduler spends on them.
  class BatchedStart : public edm::global::EDProducer<>, public septum::BatchedModule {
  public:
    explicit BatchedStart(edm::ParameterSet const& parameters) : BatchedModule(parameters) {}

  private:
    void launchBatch(septum::Batch&, edm::WaitingTaskHolder holder) const override { holder.doneWaiting(nullptr); }
    void produce(edm::StreamID, edm::Event& event, edm::EventSetup const&) const override {
      event.emplace(output_, startOf(event));
    }

    edm::EDPutTokenT<int> output_ = produces();
  };

  class Link : public edm::stream::EDProducer<> {
  public:
    explicit Link(edm::ParameterSet const& parameters)
        : input_(consumes(parameters.getParameter<edm::InputTag>("src"))) {}

  protected:
    edm::EDGetTokenT<int> input_;
    edm::EDPutTokenT<int> output_ = produces();
  };

  class AddOne : public Link {
    using Link::Link;
    void produce(edm::Event& event, edm::EventSetup const&) override { event.emplace(output_, event.get(input_) + 1); }
  };

  class AddOneOnHeap : public Link {
    using Link::Link;
    void produce(edm::Event& event, edm::EventSetup const&) override {
      event.put(output_, std::make_unique<int>(event.get(input_) + 1));
    }
  };

  /// Does a fixed amount of arithmetic first; waiting on a clock would hide time for which its thread has no core.
  class AddOneSlowly : public Link {
  public:
    explicit AddOneSlowly(edm::ParameterSet const& parameters)
        : Link(parameters), rounds_(parameters.getParameter<unsigned>("rounds")) {}

  private:
    void produce(edm::Event& event, edm::EventSetup const&) override {
      std::uint64_t value = event.id().event();
      for (unsigned round = 0; round < rounds_; ++round) {
        value = value * value + 1;
        asm volatile("" : "+r"(value));
      }
      event.emplace(output_, event.get(input_) + 1);
    }

    unsigned rounds_;
  };

  /// Fails the job unless its input is `added` more than the start, and prints how long the event loop took.
  class Check : public edm::global::EDAnalyzer<edm::RunCache<void>> {
  public:
    explicit Check(edm::ParameterSet const& parameters)
        : input_(consumes(parameters.getParameter<edm::InputTag>("src"))),
          added_(parameters.getParameter<int>("added")) {}

  private:
    using Clock = std::chrono::steady_clock;

    void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override {
      if (event.get(input_) != startOf(event) + added_)
        throw cms::Exception("WrongSum");
    }
    std::shared_ptr<void> globalBeginRun(edm::Run const&, edm::EventSetup const&) const override {
      started_ = Clock::now();
      return nullptr;
    }
    void globalEndRun(edm::Run const&, edm::EventSetup const&) const override {
      std::printf("loop seconds: %.9f\n", std::chrono::duration<double>(Clock::now() - started_).count());
    }

    edm::EDGetTokenT<int> input_;
    int added_;
    mutable Clock::time_point started_;
  };

}  // namespace bench

DEFINE_FWK_MODULE(bench::Start);
DEFINE_FWK_MODULE(bench::BatchedStart);
DEFINE_FWK_MODULE(bench::AddOne);
DEFINE_FWK_MODULE(bench::AddOneOnHeap);
DEFINE_FWK_MODULE(bench::AddOneSlowly);
DEFINE_FWK_MODULE(bench::Check);
