#define CATCH_CONFIG_MAIN
#include <catch2/catch_all.hpp>

#include "HeterogeneousTest/ROCmAdditionCheck/interface/TestCase.h"
#include "HeterogeneousTest/ROCmWrapper/interface/DeviceAdditionWrapper.h"

TEST_CASE("host code has a library launch a kernel", "[rocmTestWrapperAdditionWrapper]") {
  septum::internal::testAddition(cms::rocmtest::wrapper_add_vectors_f, cms::rocmtest::wrapper_add_vectors_d,
                                 septum::internal::Pointers::device);
}
