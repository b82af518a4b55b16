// Linked into every program that uses Catch2 3, for the test runner to choose.
#include <catch2/reporters/catch_reporter_registrars.hpp>
#include <catch2/reporters/catch_reporter_xml.hpp>
#include <utility>

namespace {
  /// Catch2's XML, but leaving std::cout alone: captured output is lost in a crash, and threads cannot share it.
  struct UncapturedXml : Catch::XmlReporter {
    explicit UncapturedXml(Catch::ReporterConfig&& config) : XmlReporter(std::move(config)) {
      m_preferences.shouldRedirectStdOut = false;
      m_preferences.shouldReportAllAssertions = false;
    }
  };
}  // namespace

CATCH_REGISTER_REPORTER("septum-xml", UncapturedXml)
