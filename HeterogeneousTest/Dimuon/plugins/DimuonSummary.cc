#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/one/EDAnalyzer.h"
#include "HeterogeneousTest/Dimuon/plugins/Tally.h"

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
  void analyze(edm::Event const& event, edm::EventSetup const&) override { tally_.add(event.get(pairs_)[0].mass); }

  void endJob() override { tally_.print(); }

  edm::EDGetTokenT<septum::Table<septum::dimuon::Pair>> pairs_;
  septum::dimuon::Tally tally_;
};

DEFINE_FWK_MODULE(DimuonSummary);
