#include "FWCore/Framework/interface/MakerMacros.h"
#include "HeterogeneousTest/ROCmAdditionCheck/interface/AdditionModule.h"
#include "HeterogeneousTest/ROCmDevice/plugins/ROCmTestDeviceAdditionAlgo.h"

class ROCmTestDeviceAdditionModule : public septum::internal::AdditionModule {
public:
  explicit ROCmTestDeviceAdditionModule(edm::ParameterSet const& parameters)
      : AdditionModule(
            parameters,
            {HeterogeneousTestROCmDevicePlugins::wrapper_add_vectors_f, septum::internal::Pointers::device}) {}
};

DEFINE_FWK_MODULE(ROCmTestDeviceAdditionModule);
