// Lets tests written for either version of Catch2 compile with version 2. The build links a main of its own.
#pragma once

#undef CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>

namespace Catch {
  using Detail::Approx;

  namespace Matchers {
    inline auto ContainsSubstring(std::string const& part, CaseSensitive::Choice sensitivity = CaseSensitive::Yes) {
      return Contains(part, sensitivity);
    }
  }  // namespace Matchers
}  // namespace Catch

// Version 2 cannot skip. The test runner looks for this text, so that a skip is not taken for a pass.
#define SKIP(reason)                         \
  do {                                       \
    WARN("SKIPPED on Catch2 2: " << reason); \
    return;                                  \
  } while (false)
