#include "HeterogeneousTest/ROCmKernel/plugins/ROCmTestKernelAdditionAlgo.h"

#include "FWCore/CallLog/interface/CallLog.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"
#include "HeterogeneousTest/ROCmKernel/interface/DeviceAdditionKernel.h"

namespace HeterogeneousTestROCmKernelPlugins {

  void wrapper_add_vectors_f(float const* __restrict__ in1,
                             float const* __restrict__ in2,
                             float* __restrict__ out,
                             std::size_t size) {
    if (septum::logsCalls()) {
      septum::logTrace("HeterogeneousTestROCmKernelPlugins::wrapper_add_vectors_f",
                       {{"in1", in1}, {"in2", in2}, {"out", out}, {"size", size}});
      septum::logBench("add_vectors", {{"r", "s"}, {"n", size}, {"layer", "wrapper"}});
    }
    cms::rocmtest::kernel_add_vectors_f<<<32, 32>>>(in1, in2, out, size);
    hipCheck(hipGetLastError());
  }

}  // namespace HeterogeneousTestROCmKernelPlugins
