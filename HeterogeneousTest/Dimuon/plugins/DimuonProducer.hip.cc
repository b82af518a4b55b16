#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "HeterogeneousCore/Device/interface/Modules.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Device.h"
#include "HeterogeneousTest/Dimuon/plugins/PairMass.h"

using septum::dimuon::Muon;
using septum::dimuon::Pair;

namespace septum::dimuon {
  __global__ void findPairs(device::View<Muon const> muons, device::View<Pair> pairs) {
    for (auto event : elements(muons.events())) {
      pairs[event].mass = pairMass(muons.event(event));
    }
  }
}  // namespace septum::dimuon

/// Puts the mass of each event's muon pair, or `noPair`.
class DimuonProducer : public septum::device::BatchedProducer {
public:
  static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
    edm::ParameterSetDescription description;
    description.add<edm::InputTag>("muons", edm::InputTag("source", "Muon"));
    descriptions.addWithDefaultLabel(description);
  }

private:
  void beginJob() override { edm::LogPrint("Dimuon") << "Pair masses are computed on " << septum::describeDevice(); }

  void produce(Queue& queue) const override {
    auto const muons = queue.read(muons_);
    queue.launch(septum::dimuon::findPairs, Grid::over(queue.events()), muons,
                 queue.put(pairs_, queue.rowsPerEvent(1)));
  }

  Input<Muon> muons_{this, "muons"};
  Output<Pair> pairs_{this};
};

DEFINE_FWK_MODULE(DimuonProducer);
