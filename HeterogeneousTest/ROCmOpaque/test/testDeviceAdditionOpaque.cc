#define CATCH_CONFIG_MAIN
#include <catch2/catch_all.hpp>

#include "HeterogeneousTest/ROCmAdditionCheck/interface/TestCase.h"
#include "HeterogeneousTest/ROCmOpaque/interface/DeviceAdditionOpaque.h"

TEST_CASE("a library makes the whole round trip to the device", "[rocmTestOpaqueAdditionOpaque]") {
  septum::internal::testAddition(cms::rocmtest::opaque_add_vectors_f, cms::rocmtest::opaque_add_vectors_d,
                                 septum::internal::Pointers::host);
}

TEST_CASE("the older spelling names the same functions", "[rocmTestOpaqueAdditionOpaque]") {
  CHECK(&cms::rocmtest::opqaue_add_vectors_f == &cms::rocmtest::opaque_add_vectors_f);
  CHECK(&cms::rocmtest::opqaue_add_vectors_d == &cms::rocmtest::opaque_add_vectors_d);
}
