#include <catch2/catch_all.hpp>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <limits>
#include <map>
#include <memory>

#include "FWCore/Utilities/interface/Exception.h"
#include "FWCore/Utilities/interface/FileInPath.h"
#include "FWCore/Utilities/interface/Helpers.h"
#include "FWCore/Utilities/interface/Identifiers.h"
#include "FWCore/Utilities/interface/InputTag.h"
#include "FWCore/Utilities/interface/Names.h"
#include "FWCore/Utilities/interface/UnixSignalHandlers.h"

namespace {
  template <class T>
  std::string printed(T const& value) {
    std::ostringstream text;
    text << value;
    return text.str();
  }

  /// The exit code of what the action throws; 0 if it succeeds.
  template <class Action>
  int codeOf(Action action) {
    try {
      action();
    } catch (cms::Exception const& error) {
      return error.returnCode();
    }
    return 0;
  }
}  // namespace

TEST_CASE("an exception keeps its type and code through <<") {
  struct Derived : cms::Exception {
    Derived() : Exception("Mine") {}
  };
  CHECK_THROWS_AS([] { throw Derived() << 1 << std::endl; }(), Derived);
  CHECK(codeOf([] { throw Derived() << "text"; }) == edm::errors::OtherCMS);

  edm::Exception error(edm::errors::NotFound, "first");
  error << std::hex << 255 << ' ' << std::setprecision(2) << 0.126;
  CHECK(error.category() == "NotFound");
  CHECK(error.message() == "first ff 0.13");
  CHECK_THROWS_AS(static_cast<cms::Exception&>(error).raise(), edm::Exception);
}

TEST_CASE("an exception explains itself, outermost context first") {
  cms::Exception cause("Inner", "why\n");
  cause.addContext("inner step");
  cms::Exception error("Outer", "what", cause);
  error.addContext("outer step");
  std::string const expected =
      "An exception of category 'Outer' occurred while\n   [0] outer step\n   [1] inner step\n"
      "Exception Message:\nwhat why\n";
  CHECK(error.what() == expected);
  CHECK(printed(error) == expected);

  cms::Exception copy = error;
  copy << "more";
  CHECK(copy.message() == "what why\nmore");
  CHECK(error.message() == "what why\n");
}

TEST_CASE("a tag is encoded as it was written") {
  for (std::string const text : {"", "a", "a:b", "a::c", "a:b:c"})
    CHECK(edm::InputTag(text).encode() == text);
  CHECK(edm::InputTag("a::") == edm::InputTag("a", ""));
  CHECK(edm::InputTag("a::@skipCurrentProcess").willSkipCurrentProcess());
  CHECK(printed(edm::InputTag("a:b:c")) == "InputTag:  label = a, instance = b, process = c");
  CHECK(edm::ESInputTag(":data") == edm::ESInputTag("", "data"));
  CHECK(codeOf([] { return edm::InputTag("a:b:c:d"); }) == edm::errors::Configuration);
  CHECK(codeOf([] { return edm::ESInputTag("a:b:c"); }) == edm::errors::Configuration);
}

TEST_CASE("a FileInPath is the first plain file along the search path") {
  std::string top = (std::filesystem::temp_directory_path() / "septum é XXXXXX").string();
  REQUIRE(mkdtemp(top.data()) != nullptr);
  for (auto const* folder : {"/first/data/folder", "/second/data"})
    std::filesystem::create_directories(top + folder);
  for (auto const* file : {"/first/data/both", "/second/data/both", "/second/data/folder"})
    std::ofstream(top + file) << "text";
  setenv("CMSSW_SEARCH_PATH", (top + "/absent::" + top + "/first:" + top + "/second").c_str(), 1);

  CHECK(edm::FileInPath("data/both").fullPath() == top + "/first/data/both");
  CHECK(edm::FileInPath("data/folder").fullPath() == top + "/second/data/folder");
  CHECK(edm::FileInPath("data/both").relativePath() == "data/both");
  for (std::string const& path : std::vector<std::string>{"", "data", "data/none", top + "/first/data/both"})
    CHECK(codeOf([&] { return edm::FileInPath(path); }) == edm::errors::FileInPathError);
  std::filesystem::remove_all(top);
}

TEST_CASE("ranges include both ends, and 0 is open") {
  CHECK(contains(edm::LuminosityBlockRange(1, 2, 1, 4), {1, 4}));
  CHECK_FALSE(contains(edm::LuminosityBlockRange(1, 2, 1, 4), {1, 5}));
  CHECK(contains(edm::LuminosityBlockRange(1, 2, 1, 0), {1, 1000}));
  CHECK(contains(edm::EventRange(1, 0, 5, 1, 0, 0), {1, 9, 1ULL << 40}));
  CHECK_FALSE(contains(edm::EventRange(1, 0, 5, 1, 0, 0), {1, 9, 4}));
}

TEST_CASE("the small helpers") {
  CHECK(edm::isFinite(std::numeric_limits<double>::max()));
  CHECK(edm::isFinite(3));
  CHECK(edm::isNotFinite(std::numeric_limits<float>::infinity()));
  CHECK(edm::isNotFinite(std::numeric_limits<double>::quiet_NaN()));
  CHECK(edm::vector_transform(std::vector{1, 2}, [](int i) { return i / 2.0; }) == std::vector{0.5, 1.0});

  edm::propagate_const<std::unique_ptr<int>> pointer;
  CHECK(pointer.get() == nullptr);
  pointer = std::make_unique<int>(1);
  ++*pointer;
  CHECK(*get_underlying(pointer) == 2);
  STATIC_REQUIRE(std::is_same_v<decltype(*std::as_const(pointer)), int const&>);
}

TEST_CASE("names in messages are readable, and only near ones are suggested") {
  using namespace septum::internal;
  CHECK(typeName(typeid(std::map<std::string, std::vector<std::unique_ptr<int>>>)) ==
        "std::map<std::string, std::vector<std::unique_ptr<int>>>");
  CHECK(didYouMean("PTMIN", {"ptMax", "ptMin"}) == " Did you mean 'ptMin'?");
  CHECK(didYouMean("jets", {"electrons"}).empty());
  CHECK(didYouMean("a", {"b"}).empty());
  CHECK(join({"a", "b", "c"}, ", ", 2) == "a, b, and 1 more");
  CHECK(split(":a:", ':') == std::vector<std::string>{"", "a", ""});
}

TEST_CASE("ids step through their numbers, and into the next run") {
  using edm::EventID, edm::LuminosityBlockID, edm::RunID;
  constexpr auto lastEvent = EventID::maxEventNumber();
  CHECK(EventID(2, 3, 4).next(5) == EventID(2, 5, 5));
  CHECK(EventID(2, 3, lastEvent).next(1) == EventID(3, 1, 1));
  CHECK(EventID(2, 3, 4).previous(3) == EventID(2, 3, 3));
  CHECK(EventID(2, 1, 1).previous(9) == EventID(1, 9, lastEvent));
  CHECK(EventID().previous(9) == EventID());
  CHECK(EventID(2, 3, 4).nextRun(1) == EventID(3, 1, 0));
  CHECK(EventID(2, 3, 4).nextRunFirstEvent(1) == EventID(3, 1, 1));
  CHECK(EventID(2, 3, 4).previousRunLastEvent(7) == EventID(1, 7, lastEvent));
  CHECK(EventID::firstValidEvent().previousRunLastEvent(7) == EventID());

  constexpr auto lastLumi = LuminosityBlockID::maxLuminosityBlockNumber();
  CHECK(LuminosityBlockID(2, 3).next() == LuminosityBlockID(2, 4));
  CHECK(LuminosityBlockID(2, lastLumi).next() == LuminosityBlockID(3, 1));
  CHECK(LuminosityBlockID(2, 3).previous() == LuminosityBlockID(2, 2));
  CHECK(LuminosityBlockID(2, 1).previous() == LuminosityBlockID(1, lastLumi));
  CHECK(LuminosityBlockID(2, 3).nextRun() == LuminosityBlockID(3, 0));
  CHECK(LuminosityBlockID::firstValidLuminosityBlock().previousRunLastLuminosityBlock() == LuminosityBlockID());

  CHECK(RunID::firstValidRun().next() == RunID(2));
  CHECK(RunID(2).previous() == RunID(1));
  CHECK(RunID().previous() == RunID());
}

TEST_CASE("a plugin's signal handler runs, but not while signals are disabled") {
  static std::atomic<int> received = 0;
  edm::installCustomHandler(SIGUSR1, [](int, siginfo_t* signal, void*) { received = signal->si_signo; });
  sigset_t before;
  edm::disableAllSigs(&before);
  raise(SIGUSR1);
  CHECK(received == 0);
  edm::reenableSigs(&before);
  CHECK(received == SIGUSR1);
  CHECK(codeOf([] { edm::installSig(SIGKILL, nullptr); }) == edm::errors::LogicError);
}
