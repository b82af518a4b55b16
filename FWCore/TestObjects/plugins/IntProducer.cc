#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/Modules.h"
#include "FWCore/TestObjects/interface/ToyProducts.h"

namespace {

  class IntProducer : public edm::global::EDProducer<> {
  public:
    explicit IntProducer(edm::ParameterSet const& parameters) : value_(parameters.getParameter<int>("ivalue")) {}

    static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
      edm::ParameterSetDescription description;
      description.add<int>("ivalue");
      descriptions.addDefault(description);
    }

  private:
    void produce(edm::StreamID, edm::Event& event, edm::EventSetup const&) const override {
      event.emplace(product_, value_);
    }

    int value_;
    edm::EDPutTokenT<edmtest::IntProduct> product_ = produces();
  };

}  // namespace

DEFINE_FWK_MODULE(IntProducer);
