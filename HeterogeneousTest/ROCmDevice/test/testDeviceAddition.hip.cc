#define CATCH_CONFIG_MAIN
#include <catch2/catch_all.hpp>

#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"
#include "HeterogeneousTest/ROCmAdditionCheck/interface/TestCase.h"
#include "HeterogeneousTest/ROCmDevice/interface/DeviceAddition.h"

namespace {

  __global__ void addFloats(float const* in1, float const* in2, float* out, std::size_t size) {
    cms::rocmtest::add_vectors_f(in1, in2, out, size);
  }

  __global__ void addDoubles(double const* in1, double const* in2, double* out, std::size_t size) {
    cms::rocmtest::add_vectors_d(in1, in2, out, size);
  }

  // Uneven grids, since the device functions must cover the range on any.
  void launchFloats(float const* in1, float const* in2, float* out, std::size_t size) {
    addFloats<<<7, 45>>>(in1, in2, out, size);
    hipCheck(hipGetLastError());
  }

  void launchDoubles(double const* in1, double const* in2, double* out, std::size_t size) {
    addDoubles<<<1, 3>>>(in1, in2, out, size);
    hipCheck(hipGetLastError());
  }

}  // namespace

TEST_CASE("a kernel calls a library's device functions", "[rocmTestDeviceAddition]") {
  septum::internal::testAddition(launchFloats, launchDoubles, septum::internal::Pointers::device);
}
