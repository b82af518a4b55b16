#include <array>
#include <cmath>
#include <numbers>
#include <span>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/InputSource.h"
#include "FWCore/Framework/interface/InputSourceMacros.h"
#include "FWCore/Random/interface/RandomEngine.h"

namespace septum::dimuon {

  struct ToyMuons {
    static constexpr std::size_t most = 3;
    std::size_t count = 0;
    std::array<double, most> pt{}, eta{}, phi{}, mass{};
    std::array<long, most> charge{};
  };

  namespace {
    constexpr double muonMass = 0.10566, jpsiMass = 3.0969, zMass = 91.188;
    constexpr double maxEta = 2.4;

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
    ToyMuons generate(RandomEngine random) {
      ToyMuons muons;
      for (std::size_t i = 0; i != ToyMuons::most; ++i) {
        muons.pt[i] = 3 - 10 * std::log(random.flat());
        muons.eta[i] = maxEta * (2 * random.flat() - 1);
        muons.phi[i] = std::numbers::pi * (2 * random.flat() - 1);
        muons.mass[i] = muonMass;
        muons.charge[i] = random.flat() < 0.5 ? -1 : 1;
      }
      muons.count = random() % (ToyMuons::most + 1);
      if (random.flat() < 0.5) {
        muons.count = 2;
        muons.charge[1] = -muons.charge[0];
        // Without the muons' own mass, m^2 = 2 pt0 pt1 (cosh(eta0 - eta1) - cos(phi0 - phi1)).
        double const opening = std::cosh(muons.eta[0] - muons.eta[1]) - std::cos(muons.phi[0] - muons.phi[1]);
        muons.pt[0] = muons.pt[1] = drawPairMass(random) / std::sqrt(2 * opening);
      }
      return muons;
    }
  }  // namespace

}  // namespace septum::dimuon

using septum::dimuon::ToyMuons;

/// An endless source of the muon columns that a file would give. An event's muons depend only on its number.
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
    // The event owns the muons, so the views of them last as long as it does.
    ToyMuons const& muons = *event.emplace(muons_, septum::dimuon::generate(septum::RandomEngine{event.id().event()}));
    event.emplace(pt_, muons.pt.data(), muons.count);
    event.emplace(eta_, muons.eta.data(), muons.count);
    event.emplace(phi_, muons.phi.data(), muons.count);
    event.emplace(mass_, muons.mass.data(), muons.count);
    event.emplace(charge_, muons.charge.data(), muons.count);
  }

  edm::EventNumber_t events_ = 0;
  edm::EDPutTokenT<ToyMuons> muons_ = produces();
  edm::EDPutTokenT<std::span<double const>> pt_ = produces("Muon_pt");
  edm::EDPutTokenT<std::span<double const>> eta_ = produces("Muon_eta");
  edm::EDPutTokenT<std::span<double const>> phi_ = produces("Muon_phi");
  edm::EDPutTokenT<std::span<double const>> mass_ = produces("Muon_mass");
  edm::EDPutTokenT<std::span<long const>> charge_ = produces("Muon_charge");
};

DEFINE_FWK_INPUT_SOURCE(ToyMuonSource);
