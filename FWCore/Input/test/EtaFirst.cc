#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/global/EDAnalyzer.h"
#include "FWCore/Table/interface/Table.h"

// PtFirst.cc has another. This one is no product, and would still change how that one's rows are copied.
SEPTUM_TABLE(Namesake, (float, eta), (float, pt));

class EtaFirst : public edm::global::EDAnalyzer<> {
public:
  explicit EtaFirst(edm::ParameterSet const&) {}

  void analyze(edm::StreamID, edm::Event const&, edm::EventSetup const&) const override {}
};

DEFINE_FWK_MODULE(EtaFirst);
