#include "HeterogeneousCore/AlpakaCore/interface/alpaka/MakerMacros.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/Modules.h"

namespace ALPAKA_ACCELERATOR_NAMESPACE {

  /// Puts only the `backend` that every portable producer does.
  class AlpakaBackendProducer : public global::EDProducer<> {
  public:
    explicit AlpakaBackendProducer(edm::ParameterSet const& parameters) : EDProducer(parameters) {}

    static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) { descriptions.addWithDefaultLabel({}); }

  private:
    void produce(edm::StreamID, device::Event&, device::EventSetup const&) const override {}
  };

}  // namespace ALPAKA_ACCELERATOR_NAMESPACE

DEFINE_FWK_ALPAKA_MODULE(AlpakaBackendProducer);
