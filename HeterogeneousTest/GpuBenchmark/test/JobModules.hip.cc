// The modules of job_cfg.py.

#include <cstdio>

#include "FWCore/Framework/interface/InputSource.h"
#include "FWCore/Framework/interface/global/EDAnalyzer.h"
#include "HeterogeneousCore/Device/interface/Modules.h"
#include "HeterogeneousTest/GpuBenchmark/test/Samples.h"

namespace septum::gpubench {

  /// Gives a sample's events for `seconds` to warm up and for as long again, and prints what that second part cost.
  template <class Row>
  class TimedSource : public edm::InputSource {
  public:
    TimedSource(edm::ParameterSet const& parameters, edm::InputSourceDescription const& description)
        : InputSource(parameters, description), seconds_(parameters.getUntrackedParameter<double>("seconds")) {
      if constexpr (std::is_same_v<Row, Terms>)
        sample_ = makeTerms(parameters.getUntrackedParameter<unsigned>("floats"),
                            parameters.getUntrackedParameter<bool>("pinned"));
      else
        sample_ = makeHits();
    }

  private:
    bool nextEvent(edm::EventAuxiliary& next) override {
      if (events_ == 0)
        start_ = wallSeconds();
      // Reading the clock for every event would show in the result.
      if ((events_ < 1024 || events_ % 64 == 0) && wallSeconds() - start_ > seconds_) {
        if (warmUpEvents_ != 0)
          return false;
        warmUpEvents_ = events_;
        start_ = wallSeconds();
        cpuAtStart_ = cpuSeconds();
      }
      next = edm::EventAuxiliary{edm::EventID{1, 1, ++events_}};
      return true;
    }

    void readEvent(edm::Event& event) override {
      auto& ready = sample_.events[events_ % sample_.events.size()];
      event.emplace(rows_, Table<Row>::borrow(ready.rows));
      event.emplace(checksum_, ready.checksum);
    }

    // The time includes the end of the events that were in flight at its start, though they are not counted.
    void endJob() override {
      double const elapsed = wallSeconds() - start_;
      std::printf("events a second: %g\ncores: %g\n", static_cast<double>(events_ - warmUpEvents_) / elapsed,
                  (cpuSeconds() - cpuAtStart_) / elapsed);
    }

    Sample<Row> sample_;
    double seconds_, start_ = 0, cpuAtStart_ = 0;
    edm::EventNumber_t events_ = 0, warmUpEvents_ = 0;
    edm::EDPutTokenT<Table<Row>> rows_ = produces();
    edm::EDPutTokenT<std::uint32_t> checksum_ = produces();
  };

  __global__ void add(device::View<Terms const> terms, device::View<Sum> sums) { addAll(terms.all(), sums.all()); }
  __global__ void dawdle(long long ticks) { spinFor(ticks); }

  class Adder : public device::BatchedProducer {
  public:
    explicit Adder(edm::ParameterSet const& parameters) : ticks_(ticksIn(parameters.getParameter<double>("delay"))) {}

  private:
    void produce(Queue& queue) const override {
      auto const terms = queue.read(terms_);
      if (ticks_ != 0)
        queue.launch(dawdle, {}, ticks_);
      queue.launch(add, Grid::over(terms), terms, queue.put(sums_, terms));
    }

    long long ticks_;
    Input<Terms> terms_{this, "src"};
    Output<Sum> sums_{this};
  };

  template <class Row>
  class Check : public edm::global::EDAnalyzer<> {
  public:
    explicit Check(edm::ParameterSet const& parameters)
        : result_(consumes(parameters.getParameter<edm::InputTag>("src"))) {}

  private:
    void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override {
      check(event.get(result_), event.get(checksum_));
    }

    edm::EDGetTokenT<Table<Row>> result_;
    edm::EDGetTokenT<std::uint32_t> checksum_ = consumes(edm::InputTag("source"));
  };

  using TermsSource = TimedSource<Terms>;
  using HitsSource = TimedSource<pixels::RawHit>;
  using SumsCheck = Check<Sum>;
  using ClustersCheck = Check<pixels::Cluster>;

}  // namespace septum::gpubench

DEFINE_FWK_INPUT_SOURCE(septum::gpubench::TermsSource);
DEFINE_FWK_INPUT_SOURCE(septum::gpubench::HitsSource);
DEFINE_FWK_MODULE(septum::gpubench::Adder);
DEFINE_FWK_MODULE(septum::gpubench::SumsCheck);
DEFINE_FWK_MODULE(septum::gpubench::ClustersCheck);
