#define CATCH_CONFIG_MAIN
#include <algorithm>
#include <catch2/catch_all.hpp>
#include <vector>

#include "HeterogeneousCore/ROCmUtilities/interface/Buffers.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"
#include "HeterogeneousCore/ROCmUtilities/interface/requireDevices.h"
#include "HeterogeneousTest/ROCmWrapper/interface/DeviceAdditionWrapper.h"

namespace {

  template <class T>
  void checkAddition(void (*add)(T const*, T const*, T*, std::size_t)) {
    // Either side of a block (32 threads) and of the grid (1024).
    for (std::size_t const size : {0, 1, 31, 32, 33, 1023, 1024, 1025, 100003, 1048576}) {
      // The element past the end must be left alone.
      std::vector<T> in1(size + 1), in2(size + 1), out(size + 1, -1), expected = out;
      for (std::size_t i = 0; i < size; ++i) {
        in1[i] = static_cast<T>(i) / 7;
        in2[i] = static_cast<T>(i % 1021) / 3;
        expected[i] = in1[i] + in2[i];
      }

      septum::DeviceBuffer<T> deviceIn1(size + 1), deviceIn2(size + 1), deviceOut(size + 1);
      hipCheck(hipMemcpy(deviceIn1.data(), in1.data(), deviceIn1.bytes(), hipMemcpyHostToDevice));
      hipCheck(hipMemcpy(deviceIn2.data(), in2.data(), deviceIn2.bytes(), hipMemcpyHostToDevice));
      hipCheck(hipMemcpy(deviceOut.data(), out.data(), deviceOut.bytes(), hipMemcpyHostToDevice));
      add(deviceIn1.data(), deviceIn2.data(), deviceOut.data(), size);
      hipCheck(hipMemcpy(out.data(), deviceOut.data(), deviceOut.bytes(), hipMemcpyDeviceToHost));

      std::size_t const right = std::mismatch(out.begin(), out.end(), expected.begin()).first - out.begin();
      CHECK(right == size + 1);
    }
  }

}  // namespace

TEST_CASE("host code has a library launch a kernel", "[rocmTestWrapperAdditionWrapper]") {
  cms::rocmtest::requireDevices();
  checkAddition<float>(cms::rocmtest::wrapper_add_vectors_f);
  checkAddition<double>(cms::rocmtest::wrapper_add_vectors_d);
}
