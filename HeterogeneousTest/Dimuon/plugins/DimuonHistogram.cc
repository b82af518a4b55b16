#include <TH1D.h>

#include "CommonTools/UtilAlgos/interface/TFileService.h"
#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/one/EDAnalyzer.h"
#include "HeterogeneousTest/Dimuon/plugins/Tally.h"

/// Does what DimuonSummary does, and fills the histogram `mass` in the file of the TFileService.
class DimuonHistogram : public edm::one::EDAnalyzer<edm::one::SharedResources> {
public:
  explicit DimuonHistogram(edm::ParameterSet const& parameters)
      : pairs_(consumes(parameters.getParameter<edm::InputTag>("pairs"))),
        histogram_(edm::Service<TFileService>()->make<TH1D>("mass", "Muon pairs;Mass (GeV);Pairs", 3000, 0., 300.)) {
    usesResource(TFileService::kSharedResource);
  }

  static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
    edm::ParameterSetDescription description;
    description.add<edm::InputTag>("pairs", edm::InputTag("dimuonProducer"));
    descriptions.addWithDefaultLabel(description);
  }

private:
  void analyze(edm::Event const& event, edm::EventSetup const&) override {
    double const mass = event.get(pairs_)[0].mass;
    tally_.add(mass);
    if (mass != septum::dimuon::noPair) {
      histogram_->Fill(mass);
    }
  }

  void endJob() override { tally_.print(); }

  edm::EDGetTokenT<septum::Table<septum::dimuon::Pair>> pairs_;
  TH1D* histogram_;
  septum::dimuon::Tally tally_;
};

DEFINE_FWK_MODULE(DimuonHistogram);
