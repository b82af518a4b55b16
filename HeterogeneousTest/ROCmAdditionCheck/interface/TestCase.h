#pragma once

#include <catch2/catch_all.hpp>

#include "HeterogeneousCore/ROCmUtilities/interface/requireDevices.h"
#include "HeterogeneousTest/ROCmAdditionCheck/interface/Check.h"

namespace septum::internal {

  // The body of a Catch2 test case. The sizes lie either side of a block (32 threads) and of the grid (1024).
  inline void testAddition(decltype(Addition<float>::add) floats,
                           decltype(Addition<double>::add) doubles,
                           Pointers pointers) {
    cms::rocmtest::requireDevices();
    for (std::size_t const size : {0, 1, 31, 32, 33, 1023, 1024, 1025, 100003, 1048576}) {
      CAPTURE(size);
      CHECK_NOTHROW(check<float>({floats, pointers}, size, size));
      CHECK_NOTHROW(check<double>({doubles, pointers}, size, size));
    }
  }

}  // namespace septum::internal
