#include <iostream>
#include <limits>
#include <thread>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/global/EDAnalyzer.h"
#include "FWCore/PluginTools/test/Shape.h"

namespace plugintest {
  class Idle : public edm::global::EDAnalyzer<> {
    void analyze(edm::StreamID, edm::Event const&, edm::EventSetup const&) const override {}
  };

  /// Prints its validated parameters, of which there is one of nearly every type.
  class EchoAll : public Idle {
  public:
    explicit EchoAll(edm::ParameterSet const& pset) { std::cout << pset << '\n'; }

    static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
      edm::ParameterSetDescription cuts;
      cuts.add("ptMin", 0.1)->setComment("The lowest transverse momentum that a track may have, in GeV.");

      edm::ParameterSetDescription all;
      all.add("count", std::numeric_limits<int>::min());
      all.add("largest", std::numeric_limits<unsigned long long>::max());
      all.addUntracked("verbose", false);
      all.add<std::vector<double>>("lambda", {1, 1e-300, std::numeric_limits<double>::infinity()});
      all.add<std::vector<std::string>>("texts", {"it's", "a\\b\n", "é"});
      all.add<std::vector<edm::InputTag>>("tags", {{"a", "", "P"}, {}});
      all.add<edm::ESInputTag>("conditions", edm::ESInputTag{"", "data"});
      all.add<std::vector<edm::EventID>>("events", {{1, 2, 5'000'000'000}});
      all.add<edm::LuminosityBlockID>("lumi", {1, 2});
      all.add<edm::EventRange>("eventRange", {1, 2, 3, 4, 5, 6});
      all.add<std::vector<edm::LuminosityBlockRange>>("lumiRanges", {{1, 2, 3, 4}});
      all.add("noFile", edm::FileInPath{});
      all.addOptional<edm::FileInPath>("file");
      all.add("cuts", cuts);
      all.addVPSet("steps", cuts, {});
      all.addWildcardUntracked<unsigned>("*");
      all.ifValue(edm::ParameterDescription<int>("order", 1, true),
                  1 >> edm::ParameterDescription<double>("slope", 2, true) or 0 >> edm::EmptyGroupDescription());
      descriptions.addWithDefaultLabel(all);

      edm::DescriptionCloner tight;
      tight.set("cuts.ptMin", 5.0);
      tight.set("verbose", true);
      tight.omit("count");
      descriptions.add("echoTight", tight);
    }
  };

  /// Has no description, and reads only `used`.
  class Undescribed : public Idle {
  public:
    explicit Undescribed(edm::ParameterSet const& pset) { pset.getParameter<int>("used"); }
  };

  /// Several threads ask at once for a shape whose library is not loaded yet.
  class MakeShape : public Idle {
  public:
    explicit MakeShape(edm::ParameterSet const& pset) {
      auto const name = pset.getParameter<std::string>("shape");
      std::array<double, 4> areas{};
      {
        std::vector<std::jthread> threads;
        for (auto& area : areas) {
          threads.emplace_back([&name, &area] {
            auto const shape = ShapeFactory::get()->tryToCreate(name, std::make_unique<double>(2));
            area = shape ? shape->area() : -1;
          });
        }
      }
      std::cout << "tried " << areas[0] << ' ' << areas[1] << ' ' << areas[2] << ' ' << areas[3] << std::endl;
      std::cout << "made " << ShapeFactory::get()->create(name, std::make_unique<double>(3))->area() << " of "
                << ShapeFactory::get()->available().size() << '\n';
    }

    static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
      edm::ParameterSetDescription description;
      description.add<std::string>("shape");
      descriptions.addDefault(description);
    }
  };
}  // namespace plugintest

DEFINE_FWK_MODULE(plugintest::EchoAll);
DEFINE_FWK_MODULE(plugintest::Undescribed);
DEFINE_FWK_MODULE(plugintest::MakeShape);
