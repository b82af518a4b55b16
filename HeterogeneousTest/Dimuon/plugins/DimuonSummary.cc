#include <cstdio>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/one/EDAnalyzer.h"
#include "HeterogeneousTest/Dimuon/plugins/Muon.h"

/// Prints the numbers of events and pairs, and the pairs' mean mass, on stdout.
class DimuonSummary : public edm::one::EDAnalyzer<> {
public:
  explicit DimuonSummary(edm::ParameterSet const& parameters)
      : pairs_(consumes(parameters.getParameter<edm::InputTag>("pairs"))) {}

  static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
    edm::ParameterSetDescription description;
    description.add<edm::InputTag>("pairs", edm::InputTag("dimuonProducer"));
    descriptions.addWithDefaultLabel(description);
  }

private:
  void analyze(edm::Event const& event, edm::EventSetup const&) override {
    ++events_;
    if (double const mass = event.get(pairs_)[0].mass; mass != septum::dimuon::noPair) {
      ++pairCount_;
      massSum_ += mass;
    }
  }

  void endJob() override {
    std::printf("dimuon: %llu events, %llu pairs", events_, pairCount_);
    if (pairCount_ != 0) {
      std::printf(", mean mass %.2f GeV", massSum_ / static_cast<double>(pairCount_));
    }
    std::printf("\n");
  }

  edm::EDGetTokenT<septum::Table<septum::dimuon::Pair>> pairs_;
  unsigned long long events_ = 0;
  unsigned long long pairCount_ = 0;
  double massSum_ = 0;
};

DEFINE_FWK_MODULE(DimuonSummary);
