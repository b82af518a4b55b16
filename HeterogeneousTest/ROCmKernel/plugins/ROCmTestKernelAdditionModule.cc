#include "FWCore/Framework/interface/MakerMacros.h"
#include "HeterogeneousTest/ROCmAdditionCheck/interface/AdditionModule.h"
#include "HeterogeneousTest/ROCmKernel/plugins/ROCmTestKernelAdditionAlgo.h"

class ROCmTestKernelAdditionModule : public septum::internal::AdditionModule {
public:
  explicit ROCmTestKernelAdditionModule(edm::ParameterSet const& parameters)
      : AdditionModule(
            parameters,
            {HeterogeneousTestROCmKernelPlugins::wrapper_add_vectors_f, septum::internal::Pointers::device}) {}
};

DEFINE_FWK_MODULE(ROCmTestKernelAdditionModule);
