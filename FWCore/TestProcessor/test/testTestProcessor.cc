#include <catch.hpp>

#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/one/EDFilter.h"
#include "FWCore/TestProcessor/interface/TestProcessor.h"

namespace {

  class GainRecord : public edm::eventsetup::EventSetupRecordImplementation<GainRecord> {};

  std::string calls;

  /// Multiplies its input by the gain, and passes if the result is positive.
  class Amplifier : public edm::one::EDFilter<edm::one::WatchRuns, edm::one::WatchLuminosityBlocks> {
  public:
    explicit Amplifier(edm::ParameterSet const& parameters)
        : input_(consumes(parameters.getParameter<edm::InputTag>("input"))) {
      calls.clear();
    }

  private:
    bool filter(edm::Event& event, edm::EventSetup const& setup) override {
      calls += " " + std::to_string(event.run()) + ":" + std::to_string(event.luminosityBlock()) + ":" +
               std::to_string(event.id().event());
      return *event.emplace(output_, event.get(input_) * setup.getData(gain_)) > 0;
    }
    void beginJob() override { calls += "{"; }
    void beginRun(edm::Run const&, edm::EventSetup const&) override { calls += "["; }
    void beginLuminosityBlock(edm::LuminosityBlock const&, edm::EventSetup const&) override { calls += "("; }
    void endLuminosityBlock(edm::LuminosityBlock const&, edm::EventSetup const&) override { calls += ")"; }
    void endRun(edm::Run const&, edm::EventSetup const&) override { calls += "]"; }
    void endJob() override { calls += "}"; }

    edm::EDGetTokenT<int> input_;
    edm::ESGetToken<int, GainRecord> gain_ = esConsumes();
    edm::EDPutTokenT<int> output_ = produces();
  };

  DEFINE_FWK_MODULE(Amplifier);

  using edm::test::TestProcessor;

  TestProcessor::Config configReading(std::string const& tag) {
    return TestProcessor::Config(
        "from FWCore.TestProcessor.TestProcess import *\n"
        "process = TestProcess()\n"
        "process.toTest = cms.EDFilter('Amplifier', input=cms.InputTag('" +
        tag +
        "'))\n"
        "process.moduleToTest(process.toTest)\n");
  }

  template <class Token>
  auto given(Token token, int value) {
    return std::make_pair(token, std::make_unique<int>(value));
  }

}  // namespace

TEST_CASE("a module is tested with inputs made by hand") {
  auto config = configReading("raw:left");
  auto const raw = config.produces<int>("raw", "left");
  auto const gain = config.esProduces<GainRecord, int>();
  TestProcessor tester(config);
  CHECK(tester.labelOfTestModule() == "toTest");

  SECTION("events give products and verdicts, and EventSetup data holds until it is replaced") {
    auto const first = tester.test(given(raw, 21), given(gain, 2));
    CHECK(*first.get<int>() == 42);
    CHECK(first.modulePassed());
    CHECK_FALSE(first.get<int>("other").isValid());
    CHECK_FALSE(tester.test(given(raw, -1)).modulePassed());
    CHECK(*tester.test(given(raw, 5), given(gain, 3)).get<int>() == 15);
    tester.setRunNumber(7);
    tester.setEventNumber(100);
    CHECK(*tester.test(given(raw, 1)).get<int>() == 3);
    tester.testBeginAndEndJobOnly();
    CHECK(calls == "{[( 1:1:1 1:1:2)( 1:2:3)][( 7:2:100)]}");
    CHECK_THROWS_AS(tester.test(), edm::Exception);
  }
  SECTION("a missing input fails the test") { CHECK_THROWS_AS(tester.test(given(gain, 2)), edm::Exception); }
  SECTION("a job without runs") {
    tester.testBeginAndEndJobOnly();
    CHECK(calls == "{}");
  }
  SECTION("a run without lumis") {
    tester.testRunWithNoLuminosityBlocks();
    CHECK(calls == "{[]}");
  }
  SECTION("a lumi without events") {
    tester.testLuminosityBlockWithNoEvents();
    CHECK(calls == "{[()]}");
  }
}

TEST_CASE("a tag's process chooses between products of one name") {
  auto const [tag, expected] = GENERATE(table<std::string, int>(
      {{"raw", 2}, {"raw::TEST", 2}, {"raw::@currentProcess", 2}, {"raw::RECO", 1}, {"raw::@skipCurrentProcess", 1}}));
  auto config = configReading(tag);
  auto const earlier = config.produces<int>("raw", "", config.addExtraProcess("RECO"));
  auto const current = config.produces<int>("raw");
  auto const gain = config.esProduces<GainRecord, int>();
  TestProcessor tester(config);
  CHECK(*tester.test(given(earlier, 1), given(current, 2), given(gain, 1)).get<int>() == expected);
}
