#include <TH1D.h>

#include "CommonTools/UtilAlgos/interface/TFileService.h"
#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/global/EDAnalyzer.h"
#include "HeterogeneousTest/Dimuon/plugins/Tally.h"

namespace septum::dimuon {
  /// Each stream fills its own, so that none waits for another.
  struct Spectrum {
    Tally tally;
    TH1D histogram;
  };
}  // namespace septum::dimuon

using septum::dimuon::Spectrum;

/// Does what DimuonSummary does, and fills the histogram `mass` in the file of the TFileService.
class DimuonHistogram : public edm::global::EDAnalyzer<edm::StreamCache<Spectrum>> {
public:
  explicit DimuonHistogram(edm::ParameterSet const& parameters)
      : pairs_(consumes(parameters.getParameter<edm::InputTag>("pairs"))),
        histogram_(edm::Service<TFileService>()->make<TH1D>("mass", "Muon pairs;Mass (GeV);Pairs", 3000, 0., 300.)) {}

  static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
    edm::ParameterSetDescription description;
    description.add<edm::InputTag>("pairs", edm::InputTag("dimuonProducer"));
    descriptions.addWithDefaultLabel(description);
  }

private:
  std::unique_ptr<Spectrum> beginStream(edm::StreamID) const override {
    auto spectrum = std::make_unique<Spectrum>();
    spectrum->histogram = *histogram_;
    spectrum->histogram.SetDirectory(nullptr);
    return spectrum;
  }

  void analyze(edm::StreamID stream, edm::Event const& event, edm::EventSetup const&) const override {
    Spectrum& spectrum = *streamCache(stream);
    double const mass = event.get(pairs_)[0].mass;
    spectrum.tally.add(mass);
    if (mass != septum::dimuon::noPair) {
      spectrum.histogram.Fill(mass);
    }
  }

  // Streams end one after another.
  void endStream(edm::StreamID stream) const override {
    tally_.add(streamCache(stream)->tally);
    histogram_->Add(&streamCache(stream)->histogram);
  }

  void endJob() override { tally_.print(); }

  edm::EDGetTokenT<septum::Table<septum::dimuon::Pair>> pairs_;
  TH1D* histogram_;
  mutable septum::dimuon::Tally tally_;
};

DEFINE_FWK_MODULE(DimuonHistogram);
