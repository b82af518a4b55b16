#define CATCH_CONFIG_MAIN
#include <catch2/catch_all.hpp>

#include <limits>
#include <sstream>

#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/ParameterSet/interface/Validation.h"
#include "FWCore/ParameterSet/test/Refusal.h"

namespace {
  using Names = std::vector<std::string>;

  edm::ParameterSet example() {
    edm::ParameterSet cuts;
    cuts.addParameter("ptMin", 2.5);
    cuts.addUntrackedParameter("note", "loose");
    edm::ParameterSet pset;
    pset.addParameter<int>("count", 3);
    pset.addUntrackedParameter<bool>("verbose", true);
    pset.addParameter<std::vector<double>>("edges", {0, 1.5});
    pset.addParameter("cuts", cuts);
    pset.addParameter<edm::VParameterSet>("steps", {cuts, cuts});
    return pset;
  }
}  // namespace

TEST_CASE("values come back with their own type and trackedness only") {
  auto const pset = example();
  CHECK(pset.getParameter<int>(std::string{"count"}) == 3);
  CHECK(pset.getUntrackedParameter("verbose", false));
  CHECK(pset.getUntrackedParameter<std::string>("absent", "fallback") == "fallback");
  CHECK(pset.getParameterSet("cuts").getUntrackedParameter<std::string>("note") == "loose");
  CHECK(pset.getParameterSetVector("steps").size() == 2);
  CHECK(pset.getUntrackedParameterSet("absent", {}).empty());
  CHECK(pset.existsAs<bool>("verbose", false));
  CHECK_FALSE(pset.existsAs<bool>("verbose"));
  CHECK_FALSE(pset.existsAs<unsigned>("count"));
  CHECK(pset.getParameterNames() == Names{"count", "cuts", "edges", "steps", "verbose"});
  CHECK(pset.getParameterNamesForType<edm::ParameterSet>() == Names{"cuts"});

  CHECK(refusal([&] { pset.getParameter<double>("count"); }) ==
        "Configuration: parameter 'count' is a cms.int32, but must be a cms.double");
  CHECK(refusal([&] { pset.getUntrackedParameter("count", 1); }) ==
        "Configuration: parameter 'count' is a cms.int32, but must be a cms.untracked.int32");
  CHECK(refusal([&] { pset.getParameter<int>("Count"); }) ==
        "Configuration: parameter 'Count' (a cms.int32) is not in the configuration. Did you mean 'count'?");
}

TEST_CASE("a list is read as an array of exactly its length") {
  auto const pset = example();
  CHECK(pset.getParameter<std::array<double, 2>>("edges") == std::array{0.0, 1.5});
  CHECK(refusal([&] { pset.getParameter<std::array<double, 3>>("edges"); }) ==
        "Configuration: parameter 'edges' has 2 values, but must have 3");
}

TEST_CASE("changing a copy leaves the original, and references into it, alone") {
  auto const original = example();
  auto const& cuts = original.getParameterSet("cuts");
  auto copy = original;
  copy.addParameter("count", 4);
  copy.eraseSimpleParameter("cuts");
  CHECK(copy.getParameter<int>("count") == 4);
  CHECK_FALSE(copy.exists("cuts"));
  CHECK(original.getParameter<int>("count") == 3);
  CHECK(cuts.getParameter<double>("ptMin") == 2.5);
}

TEST_CASE("a merge that would overwrite a parameter changes nothing") {
  edm::ParameterSet pset;
  pset.addParameter("edges", 1);
  CHECK(refusal([&] { pset.augment(example()); }) == "Configuration: cannot merge two sets that both hold 'edges'");
  CHECK(pset.getParameterNames() == Names{"edges"});
  pset.eraseSimpleParameter("edges");
  pset.augment(example());
  CHECK(pset.dump() == example().dump());
}

TEST_CASE("identity goes by the tracked values at every depth") {
  auto pset = example();
  auto cuts = pset.getParameterSet("cuts");
  cuts.addUntrackedParameter("note", "tight");
  pset.addParameter("cuts", cuts);
  CHECK(pset.registerIt().id() == example().id());
  CHECK(pset == example());
  cuts.addParameter("ptMin", 2.5000000000000004);
  pset.addParameter("cuts", cuts);
  CHECK(pset.id() != example().id());
  CHECK(pset != example());
  CHECK(edm::ParameterSet{}.id().isValid());
  CHECK_FALSE(edm::ParameterSetID{}.isValid());
  CHECK(edm::ParameterSetID{0xabc}.compactForm() == "0000000000000abc");
}

TEST_CASE("a set prints as Python") {
  edm::ParameterSet pset;
  pset.addParameter<std::vector<double>>("lambda", {1, -std::numeric_limits<double>::infinity()});
  pset.addUntrackedParameter("text", "it's\n");
  std::ostringstream printed;
  printed << pset;
  CHECK(printed.str() == R"(cms.PSet(
    **{'lambda': cms.vdouble(1.0, float('-inf'))},
    text = cms.untracked.string('it\'s\x0a'),
))");
}

TEST_CASE("reads through copies and nested sets count, and printing does not") {
  auto const shared = example();
  auto pset = shared;
  pset.addParameter("@module_label", "label");
  septum::internal::trackReads(pset);
  shared.getUntrackedParameter<bool>("verbose");
  pset.dump();
  edm::ParameterSet{pset}.getParameter<int>("count");
  pset.getParameter<edm::ParameterSet>("cuts").getParameter<double>("ptMin");
  pset.getParameter<edm::VParameterSet>("steps")[0].getParameter<double>("ptMin");
  CHECK(septum::internal::unreadParameters(pset) ==
        Names{"cuts.note", "edges", "steps[0].note", "steps[1].note", "steps[1].ptMin", "verbose"});
}
