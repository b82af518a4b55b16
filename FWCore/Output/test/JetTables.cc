#include <string>
#include <vector>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/global/EDProducer.h"
#include "FWCore/Table/interface/Table.h"

namespace jettables {
  SEPTUM_TABLE(Jet, (float, pt));
  SEPTUM_TABLE(Hard, (float, pt), (short, index), (float[2], range));
  SEPTUM_TABLE(Extra, (double, half), (bool, isHard));
  SEPTUM_TABLE(Total, (double, pt), (unsigned char, jets));

  /// Puts a product of each shape that NanoAOD has, and a string.
  class JetTables : public edm::global::EDProducer<> {
  public:
    explicit JetTables(edm::ParameterSet const&) {}

  private:
    void produce(edm::StreamID, edm::Event& event, edm::EventSetup const&) const override {
      septum::Table<Hard> hard;
      septum::Table<Extra> extra;
      std::vector<int> ranks;
      Total total{};
      for (Jet const jet : event.get(jets_)) {
        if (jet.pt > 50)
          hard.push_back({jet.pt, total.jets, {jet.pt - 1, jet.pt + 1}});
        extra.push_back({jet.pt / 2., jet.pt > 50});
        ranks.push_back(total.jets++);
        total.pt += jet.pt;
      }
      event.emplace(count_, static_cast<int>(hard.size()));
      event.emplace(hard_, std::move(hard));
      event.emplace(extra_, std::move(extra));
      event.emplace(ranks_, std::move(ranks));
      event.emplace(total_, septum::Table<Total>{total});
      event.emplace(word_, "word");
    }

    edm::EDGetTokenT<septum::Table<Jet>> jets_ = consumes(edm::InputTag("source", "Jet"));
    edm::EDPutTokenT<septum::Table<Hard>> hard_ = produces("hard");
    edm::EDPutTokenT<septum::Table<Extra>> extra_ = produces("extra");
    edm::EDPutTokenT<septum::Table<Total>> total_ = produces("total");
    edm::EDPutTokenT<std::vector<int>> ranks_ = produces("ranks");
    edm::EDPutTokenT<int> count_ = produces("count");
    edm::EDPutTokenT<std::string> word_ = produces("word");
  };
}  // namespace jettables

using jettables::JetTables;
DEFINE_FWK_MODULE(JetTables);
