#include <iostream>
#include <span>
#include <sstream>

#include "FWCore/Framework/interface/EDAnalyzer.h"
#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/one/EDAnalyzer.h"
#include "FWCore/Table/interface/Table.h"

namespace absence {
  SEPTUM_TABLE(Muon, (int, quality, -7), (double, pt));
  SEPTUM_TABLE(Triggers, (bool, New, true), (bool, Old, false));

  template <class Muons>
  void printMuons(std::ostream& out, Muons const& muons) {
    if (!muons.isValid()) {
      out << "null";
      return;
    }
    char const* separator = "";
    out << '[';
    for (auto const muon : *muons)
      out << std::exchange(separator, ",") << '[' << muon.pt << ',' << muon.quality << ']';
    out << ']';
  }
}  // namespace absence

/// Prints a JSON object for each event, with null for what is absent. With `demand`, it declares HLT_New as needed.
class AbsencePrinter : public edm::one::EDAnalyzer<> {
public:
  explicit AbsencePrinter(edm::ParameterSet const& parameters) {
    if (parameters.getUntrackedParameter("demand", false))
      consumes<bool>({"source", "HLT_New"});
  }

  void analyze(edm::Event const& event, edm::EventSetup const&) override {
    std::ostringstream out;
    out << std::boolalpha << R"({"real":)" << event.isRealData() << R"(,"new":)";
    auto const trigger = event.getHandle(trigger_);
    trigger ? out << *trigger : out << "null";
    out << R"(,"thing":)";
    auto const thing = event.getHandle(thing_);
    thing ? out << *thing : out << "null";
    out << R"(,"qualities":)";
    auto const qualities = event.getHandle(qualities_);
    qualities ? out << qualities->size() : out << "null";
    out << R"(,"triggers":)";
    auto const triggers = event.getHandle(triggers_);
    triggers ? out << '[' << triggers->size() << ',' << (*triggers)[0].New << ',' << (*triggers)[0].Old << ']'
             : out << "null";
    absence::printMuons(out << R"(,"muons":)", event.getHandle(muons_));
    std::cout << out.str() << "}\n";
  }

private:
  edm::EDGetTokenT<int> thing_ = mayConsume<int>(edm::InputTag("things"));
  edm::EDGetTokenT<bool> trigger_ = mayConsume<bool>({"source", "HLT_New"});
  edm::EDGetTokenT<std::span<int const>> qualities_ = mayConsume<std::span<int const>>({"source", "Muon_quality"});
  edm::EDGetTokenT<septum::Table<absence::Triggers>> triggers_ = consumes(edm::InputTag("source", "HLT"));
  edm::EDGetTokenT<septum::Table<absence::Muon>> muons_ = mayConsume<septum::Table<absence::Muon>>({"source", "Muon"});
};

class LegacyAbsencePrinter : public edm::EDAnalyzer {
public:
  explicit LegacyAbsencePrinter(edm::ParameterSet const&) {}

  void analyze(edm::Event const& event, edm::EventSetup const&) override {
    edm::Handle<septum::Table<absence::Muon>> muons;
    event.getByLabel(edm::InputTag("source", "Muon"), muons);
    absence::printMuons(std::cout << "legacy ", muons);
    std::cout << '\n';
  }
};

DEFINE_FWK_MODULE(AbsencePrinter);
DEFINE_FWK_MODULE(LegacyAbsencePrinter);
