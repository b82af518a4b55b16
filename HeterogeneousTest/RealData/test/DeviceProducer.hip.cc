#include "HeterogeneousCore/Device/interface/Modules.h"
#include "HeterogeneousTest/RealData/test/Tables.h"

namespace realdata {

  __global__ void findTrijets(septum::device::View<Jet const> jets, septum::device::View<Trijet> trijets) {
    for (auto event : septum::elements(jets.events()))
      trijets[event].pt = trijetPt(jets.event(event));
  }

  class DeviceProducer : public septum::device::BatchedProducer {
    void produce(Queue& queue) const override {
      auto const jets = queue.read(jets_);
      queue.launch(findTrijets, Grid::over(queue.events()), jets, queue.put(trijets_, queue.rowsPerEvent(1)));
    }

    Input<Jet> jets_{this, "src"};
    Output<Trijet> trijets_{this};
  };

}  // namespace realdata

DEFINE_FWK_MODULE(realdata::DeviceProducer);
