#include <string>

#include "FWCore/Benchmark/interface/Benchmark.h"
#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/global/EDFilter.h"

/// The selection of the benchmark's skim.
class TwoMuonFilter : public edm::global::EDFilter<> {
public:
  explicit TwoMuonFilter(edm::ParameterSet const&) {}

private:
  bool filter(edm::StreamID, edm::Event& event, edm::EventSetup const&) const override {
    return event.get(muons_) == 2;
  }

  edm::EDGetTokenT<unsigned> muons_ = consumes(edm::InputTag("source", "nMuon"));
};

DEFINE_FWK_MODULE(TwoMuonFilter);

namespace {
  void io(septum::Benchmark& bench) {
    auto const events = std::to_string(bench.integer("events", 10'000'000, 1000, 1'000'000'000));
    auto const rounds = std::to_string(bench.integer("rounds", 1, 1, 100));
    bench.describe("events", events);
    bench.describe("times", "wall time of the whole process, best of " + rounds);
    bench.runPython("HeterogeneousTest.IoBenchmark.measure", {{"events", events},
                                                              {"rounds", rounds},
                                                              {"threads", bench.text("threads", "1,2")},
                                                              {"only", bench.text("only", "")},
                                                              {"folder", bench.text("folder", "")}});
  }
}  // namespace

SEPTUM_BENCHMARK("io",
                 "files against RDataFrame; --events, --rounds, --threads 1,2, --folder keeps the files, --only takes "
                 "some of dimuon,skim,wide,scaling",
                 io);
