#include "FWCore/Framework/interface/MakerMacros.h"
#include "HeterogeneousTest/ROCmAdditionCheck/interface/AdditionModule.h"
#include "HeterogeneousTest/ROCmWrapper/interface/DeviceAdditionWrapper.h"

class ROCmTestWrapperAdditionModule : public septum::internal::AdditionModule {
public:
  explicit ROCmTestWrapperAdditionModule(edm::ParameterSet const& parameters)
      : AdditionModule(parameters, {cms::rocmtest::wrapper_add_vectors_f, septum::internal::Pointers::device}) {}
};

DEFINE_FWK_MODULE(ROCmTestWrapperAdditionModule);
