#include <cmath>
#include <numbers>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/InputSource.h"
#include "FWCore/Framework/interface/InputSourceMacros.h"
#include "FWCore/Random/interface/RandomEngine.h"
#include "HeterogeneousTest/Dimuon/plugins/Muon.h"

namespace septum::dimuon {

  namespace {
    constexpr double muonMass = 0.10566, jpsiMass = 3.0969, zMass = 91.188;
    constexpr double maxEta = 2.4;
    constexpr std::size_t mostMuons = 3;

    double drawPairMass(RandomEngine& random) {
      double const kind = random.flat();
      if (kind < 0.3) {
        return random.gauss(jpsiMass, 0.03);
      }
      if (kind < 0.6) {
        return random.gauss(zMass, 2.5);
      }
      return std::pow(200., random.flat());
    }

    /// Half of the events are a pair of the drawn mass; the rest have 0 to 3 unrelated muons.
    Table<Muon> generate(RandomEngine random) {
      Table<Muon> muons(mostMuons);
      for (auto muon : muons) {
        muon.pt = 3 - 10 * std::log(random.flat());
        muon.eta = maxEta * (2 * random.flat() - 1);
        muon.phi = std::numbers::pi * (2 * random.flat() - 1);
        muon.mass = muonMass;
        muon.charge = random.flat() < 0.5 ? -1 : 1;
      }
      std::size_t count = random() % (mostMuons + 1);
      if (random.flat() < 0.5) {
        count = 2;
        muons[1].charge = -muons[0].charge;
        // Without the muons' own mass, m^2 = 2 pt0 pt1 (cosh(eta0 - eta1) - cos(phi0 - phi1)).
        double const opening = std::cosh(muons[0].eta - muons[1].eta) - std::cos(muons[0].phi - muons[1].phi);
        muons[0].pt = muons[1].pt = drawPairMass(random) / std::sqrt(2 * opening);
      }
      muons.resize(count);
      return muons;
    }
  }  // namespace

}  // namespace septum::dimuon

/// An endless source of the muon table that a file would give. An event's muons depend only on its number.
class ToyMuonSource : public edm::InputSource {
public:
  ToyMuonSource(edm::ParameterSet const& parameters, edm::InputSourceDescription const& description)
      : InputSource(parameters, description) {}

  static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
    descriptions.addDefault(edm::ParameterSetDescription{});
  }

private:
  bool nextEvent(edm::EventAuxiliary& next) override {
    next = edm::EventAuxiliary{edm::EventID{1, 1, ++events_}};
    return true;
  }

  void readEvent(edm::Event& event) override {
    event.emplace(muons_, septum::dimuon::generate(septum::RandomEngine{event.id().event()}));
  }

  bool canSkipReading() const override { return true; }

  edm::EventNumber_t events_ = 0;
  edm::EDPutTokenT<septum::Table<septum::dimuon::Muon>> muons_ = produces("Muon");
};

DEFINE_FWK_INPUT_SOURCE(ToyMuonSource);
