// A device module can be tested like any other, with inputs made by hand.

#include <cassert>

#include "FWCore/TestProcessor/interface/TestProcessor.h"
#include "HeterogeneousCore/Device/test/Items.h"

int main() {
  using devtest::itemOf;
  using Items = septum::Table<devtest::Item>;

  edm::test::TestProcessor::Config config{R"(
from FWCore.TestProcessor.TestProcess import *
process = TestProcess()
process.toTest = cms.EDProducer("devtest::BatchedStep", action=cms.string("select"), src=cms.InputTag("items"))
process.moduleToTest(process.toTest)
)"};
  auto const items = config.produces<Items>("items");
  edm::test::TestProcessor tester(config);
  auto const event =
      tester.test(std::make_pair(items, std::make_unique<Items>(Items{itemOf(4), itemOf(6), itemOf(8)})));
  Items const& selected = *event.get<Items>();
  assert(selected.size() == 2 && selected[0].value == 4 && selected[1].value == 8);
}
