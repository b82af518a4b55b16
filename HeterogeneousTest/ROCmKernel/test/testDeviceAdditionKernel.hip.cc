#define CATCH_CONFIG_MAIN
#include <catch2/catch_all.hpp>

#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"
#include "HeterogeneousTest/ROCmAdditionCheck/interface/TestCase.h"
#include "HeterogeneousTest/ROCmKernel/interface/DeviceAdditionKernel.h"

namespace {

  void launchFloats(float const* in1, float const* in2, float* out, std::size_t size) {
    cms::rocmtest::kernel_add_vectors_f<<<32, 32>>>(in1, in2, out, size);
    hipCheck(hipGetLastError());
  }

  void launchDoubles(double const* in1, double const* in2, double* out, std::size_t size) {
    hipLaunchKernelGGL(cms::rocmtest::kernel_add_vectors_d, dim3(300), dim3(256), 0, nullptr, in1, in2, out, size);
    hipCheck(hipGetLastError());
  }

}  // namespace

TEST_CASE("a program launches a library's kernels", "[rocmTestKernelAdditionKernel]") {
  septum::internal::testAddition(launchFloats, launchDoubles, septum::internal::Pointers::device);
}
