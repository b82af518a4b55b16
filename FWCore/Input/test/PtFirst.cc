#include <cstdio>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/global/EDAnalyzer.h"
#include "FWCore/Table/interface/Table.h"

// EtaFirst.cc has another.
SEPTUM_TABLE(Namesake, (float, pt), (float, eta));

namespace apart {
  SEPTUM_TABLE(Namesake, (float, eta), (float, pt));
}

class PtFirst : public edm::global::EDAnalyzer<> {
public:
  explicit PtFirst(edm::ParameterSet const&) {}

  void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override {
    std::printf("%g %g\n", event.get(muons_)[0].pt, event.get(others_)[0].pt);
  }

private:
  edm::EDGetTokenT<septum::Table<Namesake>> muons_ = consumes(edm::InputTag("source", "Muon"));
  edm::EDGetTokenT<septum::Table<apart::Namesake>> others_ = consumes(edm::InputTag("source", "Muon"));
};

DEFINE_FWK_MODULE(PtFirst);
