#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/Modules.h"
#include "HeterogeneousCore/AlpakaInterface/interface/Backend.h"

/// Passes the events for which a portable producer ran on one of the given back ends.
class AlpakaBackendFilter : public edm::global::EDFilter<> {
public:
  explicit AlpakaBackendFilter(edm::ParameterSet const& parameters)
      : backend_(consumes(parameters.getParameter<edm::InputTag>("producer"))) {
    for (auto const& name : parameters.getParameter<std::vector<std::string>>("backends"))
      accepted_ |= 1U << static_cast<unsigned>(cms::alpakatools::toBackend(name));
  }

  static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
    edm::ParameterSetDescription description;
    description.add<edm::InputTag>("producer", {"alpakaBackendProducer", "backend"});
    description.add<std::vector<std::string>>("backends", {"SerialSync"})
        ->setComment("Any of SerialSync, CudaAsync and ROCmAsync.");
    descriptions.addWithDefaultLabel(description);
  }

private:
  bool filter(edm::StreamID, edm::Event& event, edm::EventSetup const&) const override {
    return (accepted_ >> event.get(backend_) & 1U) != 0;
  }

  edm::EDGetTokenT<unsigned short> backend_;
  unsigned accepted_ = 0;
};

DEFINE_FWK_MODULE(AlpakaBackendFilter);
