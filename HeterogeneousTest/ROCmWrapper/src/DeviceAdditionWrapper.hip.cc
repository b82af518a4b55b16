#include "HeterogeneousTest/ROCmWrapper/interface/DeviceAdditionWrapper.h"

#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"
#include "HeterogeneousTest/ROCmDevice/interface/LogAddition.h"
#include "HeterogeneousTest/ROCmKernel/interface/DeviceAdditionKernel.h"

namespace cms::rocmtest {

  void wrapper_add_vectors_f(float const* __restrict__ in1,
                             float const* __restrict__ in2,
                             float* __restrict__ out,
                             std::size_t size) {
    septum::internal::logAddition(__func__, "wrapper", in1, in2, out, size);
    kernel_add_vectors_f<<<32, 32>>>(in1, in2, out, size);
    hipCheck(hipGetLastError());
  }

  void wrapper_add_vectors_d(double const* __restrict__ in1,
                             double const* __restrict__ in2,
                             double* __restrict__ out,
                             std::size_t size) {
    septum::internal::logAddition(__func__, "wrapper", in1, in2, out, size);
    kernel_add_vectors_d<<<32, 32>>>(in1, in2, out, size);
    hipCheck(hipGetLastError());
  }

}  // namespace cms::rocmtest
