#include "FWCore/Framework/interface/MakerMacros.h"
#include "HeterogeneousTest/ROCmAdditionCheck/interface/AdditionModule.h"
#include "HeterogeneousTest/ROCmOpaque/interface/DeviceAdditionOpaque.h"

class ROCmTestOpaqueAdditionModule : public septum::internal::AdditionModule {
public:
  explicit ROCmTestOpaqueAdditionModule(edm::ParameterSet const& parameters)
      : AdditionModule(parameters, {cms::rocmtest::opaque_add_vectors_f, septum::internal::Pointers::host}) {}
};

DEFINE_FWK_MODULE(ROCmTestOpaqueAdditionModule);
