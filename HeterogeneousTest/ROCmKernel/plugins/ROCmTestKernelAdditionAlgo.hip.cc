#include "HeterogeneousTest/ROCmKernel/plugins/ROCmTestKernelAdditionAlgo.h"

#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"
#include "HeterogeneousTest/ROCmDevice/interface/LogAddition.h"
#include "HeterogeneousTest/ROCmKernel/interface/DeviceAdditionKernel.h"

namespace HeterogeneousTestROCmKernelPlugins {

  void wrapper_add_vectors_f(float const* __restrict__ in1,
                             float const* __restrict__ in2,
                             float* __restrict__ out,
                             std::size_t size) {
    septum::internal::logAddition("HeterogeneousTestROCmKernelPlugins::wrapper_add_vectors_f", "wrapper", in1, in2, out,
                                  size);
    cms::rocmtest::kernel_add_vectors_f<<<32, 32>>>(in1, in2, out, size);
    hipCheck(hipGetLastError());
  }

}  // namespace HeterogeneousTestROCmKernelPlugins
