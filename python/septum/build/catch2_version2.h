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

#ifdef CATCH_CONFIG_RUNNER
namespace septum::internal {
  // Version 2 has one reporter at a time, so its XML is written by a listener, to the file that the test runner names.
  struct XmlListener : Catch::XmlReporter {
    explicit XmlListener(Catch::ReporterConfig const& config) : XmlReporter({config.fullConfig(), file()}) {
      m_reporterPrefs.shouldRedirectStdOut = false;
      unsetenv(variable);  // it is not for the programs that a case starts
    }

    static std::ostream& file() {
      static std::ofstream report(std::getenv(variable) ? std::getenv(variable) : "/dev/null");
      return report;
    }

    static constexpr char const* variable = "SEPTUM_CATCH2_REPORT";
  };

  CATCH_REGISTER_LISTENER(XmlListener)
}  // namespace septum::internal
#endif

// Version 2 cannot skip. The test runner looks for this warning, so that a skip is not taken for a pass.
#define SKIP(reason)                         \
  do {                                       \
    WARN("SKIPPED on Catch2 2: " << reason); \
    return;                                  \
  } while (false)
