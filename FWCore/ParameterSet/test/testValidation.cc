#include <catch2/catch_all.hpp>

#include "FWCore/ParameterSet/interface/ConfigurationDescriptions.h"
#include "FWCore/ParameterSet/interface/Validation.h"
#include "FWCore/ParameterSet/test/Refusal.h"
#include "FWCore/Utilities/interface/Names.h"

namespace {
  using Description = edm::ParameterSetDescription;
  using Int = edm::ParameterDescription<int>;

  /// A set that holds 1 under each name.
  edm::ParameterSet ints(std::vector<std::string> const& names) {
    edm::ParameterSet pset;
    for (auto const& name : names) {
      pset.addParameter(name, 1);
    }
    return pset;
  }

  /// The names that the set has after validation, or else its faults.
  std::string outcome(Description const& description, edm::ParameterSet pset) {
    auto const faults = refusal([&] { description.validate(pset); });
    return faults.empty() ? septum::internal::join(pset.getParameterNames(), " ") : faults;
  }

  Description describedBy(std::unique_ptr<edm::ParameterDescriptionNode> node) {
    Description description;
    description.addNode(std::move(node));
    return description;
  }

  Description cuts() {
    Description description;
    description.add("ptMin", 1.0)->setComment("GeV");
    return description;
  }
}  // namespace

TEST_CASE("defaults are filled in at every depth, however they are spelt, but not for optional parameters") {
  Description description;
  description.add<std::vector<int>>("list", {1, 2});
  description.add<std::vector<std::string>>(std::string{"words"}, {"a", "b"});
  description.add<edm::InputTag>("src", {"label", "instance"});
  description.add<edm::InputTag>("short", {"label"});
  description.addUntracked("text", "plain");
  description.add<double>("converted", 2);
  description.addOptional("optional", 1);
  description.addObsolete<int>("obsolete");
  description.add<Description>("cuts", cuts());
  description.addVPSet("steps", cuts(), {edm::ParameterSet{}});
  edm::ParameterSet pset;
  description.validate(pset);
  CHECK(outcome(description, pset) == "converted cuts list short src steps text words");
  CHECK(pset.getParameter<std::vector<std::string>>("words") == std::vector<std::string>{"a", "b"});
  CHECK(pset.getParameter<edm::InputTag>("src").encode() == "label:instance");
  CHECK(pset.getUntrackedParameter<std::string>("text") == "plain");
  CHECK(pset.getParameterSet("cuts").getParameter<double>("ptMin") == 1.0);
  CHECK(pset.getParameterSetVector("steps").at(0).getParameter<double>("ptMin") == 1.0);
}

TEST_CASE("all faults are reported together, each with its path") {
  Description description;
  description.add<int>("needed");
  description.addUntracked("quiet", 0);
  description.addVPSet("steps", cuts());
  auto pset = ints({"quiet", "@module_label", "mightGet"});
  pset.addParameter<edm::VParameterSet>("steps", {ints({"ptMin"}), ints({"ptmin"})});
  CHECK(outcome(description, pset) ==
        "Configuration: the required parameter 'needed' (a cms.int32) is missing\n"
        "parameter 'quiet' is a cms.int32, but must be a cms.untracked.int32\n"
        "parameter 'steps[0].ptMin' is a cms.int32, but must be a cms.double\n"
        "unknown parameter 'steps[1].ptmin'. Did you mean 'ptMin'? Allowed: ptMin");
}

TEST_CASE("setAllowAnything passes extras, and setUnknown passes everything") {
  auto description = cuts();
  description.setAllowAnything();
  CHECK(outcome(description, ints({"extra"})) == "extra ptMin");
  CHECK(outcome(description, ints({"ptMin"})).starts_with("Configuration"));
  description.setUnknown();
  CHECK(outcome(description, ints({"ptMin"})) == "ptMin");
}

TEST_CASE("and, or and xor choose which defaults apply") {
  Int const a{"a", 1, true}, b{"b", 2, true}, c{"c", 3, true};
  CHECK(outcome(describedBy(a and b), {}) == "a b");
  CHECK(outcome(describedBy(a or b), {}) == "a");
  CHECK(outcome(describedBy(a or b), ints({"b"})) == "b");
  CHECK(outcome(describedBy(a or b), ints({"a", "b"})) == "a b");
  CHECK(outcome(describedBy(a xor (b and c)), ints({"c"})) == "b c");
  CHECK(outcome(describedBy(a xor b xor c), ints({"a", "b"})) ==
        "Configuration: 'a' and 'b' exclude each other: give only one");

  Description optional;
  optional.addOptionalNode(a and b, true);
  CHECK(outcome(optional, {}).empty());
  CHECK(outcome(optional, ints({"b"})) == "a b");
}

TEST_CASE("xor lets one name have either of two types") {
  auto const description = describedBy(edm::ParameterDescription<std::string>("x", true) xor Int("x", true));
  CHECK(outcome(description, ints({"x"})) == "x");
}

TEST_CASE("ifValue applies the case of the configured value") {
  Description description;
  description.ifValue(edm::ParameterDescription<std::string>("mode", "fast", true, edm::Comment("how")),
                      "fast" >> edm::EmptyGroupDescription() or "exact" >> (Int("a", 1, true) and Int("b", 2, true)) or
                          std::string{"rough"} >> Int("a", 3, true));
  auto const inMode = [](char const* mode, edm::ParameterSet pset = {}) {
    pset.addParameter("mode", mode);
    return pset;
  };
  CHECK(outcome(description, {}) == "mode");
  CHECK(outcome(description, inMode("exact")) == "a b mode");
  CHECK(
      outcome(description, inMode("rough", ints({"b"}))).starts_with("Configuration: parameter 'b' does not go with"));
  CHECK(outcome(description, inMode("slow")) ==
        "Configuration: parameter 'mode' is 'slow', but must be one of 'fast', 'exact', 'rough'");

  Description limited;
  limited.ifValue(Int("n", 2, true), edm::allowedValues<int>(2, 4));
  CHECK(outcome(limited, ints({"n"})) == "Configuration: parameter 'n' is 1, but must be one of 2, 4");
}

TEST_CASE("ifExists asks for the second only along with the first") {
  Description description;
  description.ifExists(Int("first", true), Int("second", 2, true));
  CHECK(outcome(description, {}).empty());
  CHECK(outcome(description, ints({"first"})) == "first second");
  CHECK(outcome(description, ints({"second"})) ==
        "Configuration: the required parameter 'first' (a cms.int32) is missing");
}

TEST_CASE("wildcards accept, count and describe parameters of their type") {
  Description any;
  any.addWildcard<int>("*");
  CHECK(outcome(any, ints({"a", "b"})) == "a b");
  edm::ParameterSet nested;
  nested.addParameter("inner", edm::ParameterSet{});
  CHECK(outcome(any, nested) == "Configuration: unknown parameter 'inner'. Allowed: any cms.int32 named *");

  Description one;
  one.addNode(edm::ParameterWildcard<Description>("*", edm::RequireExactlyOne, true, cuts()));
  CHECK(outcome(one, {}) == "Configuration: exactly one cms.PSet must match '*', but 0 do");
  one.validate(nested);
  CHECK(nested.getParameterSet("inner").exists("ptMin"));
}

TEST_CASE("labelsFrom allows the names that a list holds") {
  Description description;
  description.labelsFrom<int>("names");
  auto pset = ints({"a"});
  CHECK(outcome(description, pset).starts_with("Configuration: unknown parameter 'a'"));
  pset.addParameter<std::vector<std::string>>("names", {"a", "b"});
  CHECK(outcome(description, pset) == "a names");
}

TEST_CASE("a module gets the description with its label, or else the first") {
  auto const defaultFor = [](char const* label) {
    edm::ParameterSet pset;
    pset.addParameter("@module_label", label);
    septum::internal::validate(
        [](edm::ConfigurationDescriptions& descriptions) {
          descriptions.add("one", describedBy(std::make_unique<Int>("n", 1, true)));
          descriptions.add("two", describedBy(std::make_unique<Int>("n", 2, true)));
        },
        pset);
    return pset.getParameter<int>("n");
  };
  CHECK(defaultFor("two") == 2);
  CHECK(defaultFor("other") == 1);
}

TEST_CASE("mistakes in a description are the plugin's, not the configuration's") {
  std::string const opening = "LogicError: mistake in fillDescriptions: ";
  CHECK(refusal([] { cuts().add("ptMin", 2); }) == opening + "the parameter 'ptMin' is described twice");
  CHECK(refusal([] { cuts().ifValue(Int("n", 3, true), edm::allowedValues(1, 2)); }) ==
        opening + "ifValue has no case for the default of 'n'");
  edm::ConfigurationDescriptions descriptions{"EDProducer", "Fit"};
  descriptions.addWithDefaultLabel(cuts());
  CHECK(refusal([&] { descriptions.add("fit", cuts()); }) == opening + "the label 'fit' is added twice");
  CHECK(refusal([&] { descriptions.add("../fit", cuts()); }) ==
        opening + "the label '../fit' is not a Python identifier");
}

TEST_CASE("default labels lower the leading capitals") {
  CHECK(edm::defaultModuleLabel("MyAna") == "myAna");
  CHECK(edm::defaultModuleLabel("HLTFoo") == "hltFoo");
  CHECK(edm::defaultModuleLabel("ABC") == "abc");
  CHECK(edm::defaultModuleLabel("edmtest::Thing") == "edmtestThing");
  CHECK(edm::defaultModuleLabel("ROCmTestDeviceAdditionModule") == "roCmTestDeviceAdditionModule");
}
