#include "HeterogeneousTest/ROCmKernel/interface/DeviceAdditionKernel.h"

#include "HeterogeneousTest/ROCmDevice/interface/DeviceAddition.h"

namespace cms::rocmtest {

  __global__ void kernel_add_vectors_f(float const* __restrict__ in1,
                                       float const* __restrict__ in2,
                                       float* __restrict__ out,
                                       std::size_t size) {
    add_vectors_f(in1, in2, out, size);
  }

  __global__ void kernel_add_vectors_d(double const* __restrict__ in1,
                                       double const* __restrict__ in2,
                                       double* __restrict__ out,
                                       std::size_t size) {
    add_vectors_d(in1, in2, out, size);
  }

}  // namespace cms::rocmtest
