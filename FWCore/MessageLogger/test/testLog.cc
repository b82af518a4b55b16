#define CATCH_CONFIG_MAIN
#include <catch2/catch_all.hpp>
#include <chrono>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <thread>

#include "FWCore/MessageLogger/interface/Logging.h"
#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/MessageLogger/src/Settings.h"
#include "FWCore/ParameterSet/interface/ParameterSet.h"

using namespace septum::internal;

namespace {

  template <class F>
  std::string stderrOf(F const& work) {
    std::ostringstream captured;
    auto* const original = std::cerr.rdbuf(captured.rdbuf());
    work();
    std::cerr.rdbuf(original);
    return captured.str();
  }

  template <class T>
  edm::ParameterSet with(char const* name, T const& value, edm::ParameterSet others = {}) {
    others.addUntrackedParameter(name, value);
    return others;
  }

  void configureCategoryA(edm::ParameterSet const& quota) { configureLogging(with("cerr", with("A", quota))); }

  struct CountsPrinting {
    int& times;
    friend std::ostream& operator<<(std::ostream& out, CountsPrinting const& value) { return out << ++value.times; }
  };

}  // namespace

TEST_CASE("without a configuration, warnings go to stderr and info is hidden") {
  auto const destinations = LogSettings{}.destinations;
  REQUIRE(destinations.size() == 1);
  CHECK(destinations[0].output == "cerr");
  CHECK(destinations[0].quotaFor(Severity::warning, "A").limit == -1);
  CHECK(destinations[0].quotaFor(Severity::info, "A").limit == 0);
}

TEST_CASE("a message is built with <<, manipulators, format and log") {
  configureLogging({});
  CHECK(stderrOf([] { edm::LogPrint("A") << std::setw(4) << std::hex << 255 << std::endl << "x"; }) == "  ff\nx\n");
  CHECK(stderrOf([] { edm::LogPrint("A") << 255; }) == "255\n");
  CHECK(stderrOf([] { edm::LogPrint("A").format("{} {:.1f}", std::string{"a"}, 0.25F * 2) << '!'; }) == "a 0.5!\n");
  CHECK(stderrOf([] { edm::LogPrint("A").log([](auto& log) { log << "later"; }); }) == "later\n");
}

TEST_CASE("a moved message is emitted once") {
  configureLogging({});
  CHECK(stderrOf([] {
          edm::LogPrint first{"A"};
          first << "one";
          edm::LogPrint second{std::move(first)};
          second << " two";
        }) == "one two\n");
}

TEST_CASE("a hidden message is never formatted") {
  configureCategoryA(with("limit", 1));
  int times = 0;
  auto const text = stderrOf([&] {
    for (int i = 0; i < 3; ++i) {
      (edm::LogVerbatim("A") << CountsPrinting{times}).log([&](auto&) { times += 10; });
    }
  });
  CHECK(text == "1\n");
  CHECK(times == 11);
}

TEST_CASE("without EDM_ML_DEBUG the operands of a debug message are not evaluated") {
  int evaluated = 0;
  LogDebug("A") << ++evaluated << std::endl;
  LogTrace("A").format("{}", ++evaluated);
  IfLogDebug(++evaluated > 0, "A") << ++evaluated;
  CHECK(evaluated == 0);
}

TEST_CASE("counting starts again after a silence of timespan seconds") {
  auto const twoMessages = [] {
    edm::LogPrint("A") << 1;
    std::this_thread::sleep_for(std::chrono::seconds{1});
    edm::LogPrint("A") << 2;
  };
  configureCategoryA(with("limit", 1, with("timespan", 1)));
  CHECK(stderrOf(twoMessages) == "1\n2\n");
  configureCategoryA(with("limit", 1, with("timespan", 1'000'000)));
  CHECK(stderrOf(twoMessages) == "1\n");
}

TEST_CASE("the report interval suits every destination that shows the category") {
  auto const every = [](int interval) { return with("A", with("reportEvery", interval), with("enable", true)); };
  configureLogging(with("cerr", every(6), with("cout", every(4))));
  CHECK(reportInterval("A") == 2);
  CHECK(reportInterval("B") == 1);
  configureCategoryA(with("limit", 0));
  CHECK(reportInterval("A") == 0);
}
