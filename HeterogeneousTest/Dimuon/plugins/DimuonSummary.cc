#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/global/EDAnalyzer.h"
#include "HeterogeneousTest/Dimuon/plugins/Tally.h"

using septum::dimuon::Tally;

/// Prints the numbers of events and pairs, and the pairs' mean mass, on stdout.
class DimuonSummary : public edm::global::EDAnalyzer<edm::StreamCache<Tally>> {
public:
  explicit DimuonSummary(edm::ParameterSet const& parameters)
      : pairs_(consumes(parameters.getParameter<edm::InputTag>("pairs"))) {}

  static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
    edm::ParameterSetDescription description;
    description.add<edm::InputTag>("pairs", edm::InputTag("dimuonProducer"));
    descriptions.addWithDefaultLabel(description);
  }

private:
  std::unique_ptr<Tally> beginStream(edm::StreamID) const override { return std::make_unique<Tally>(); }

  void analyze(edm::StreamID stream, edm::Event const& event, edm::EventSetup const&) const override {
    streamCache(stream)->add(event.get(pairs_)[0].mass);
  }

  // Streams end one after another.
  void endStream(edm::StreamID stream) const override { tally_.add(*streamCache(stream)); }

  void endJob() override { tally_.print(); }

  edm::EDGetTokenT<septum::Table<septum::dimuon::Pair>> pairs_;
  mutable Tally tally_;
};

DEFINE_FWK_MODULE(DimuonSummary);
