#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/global/EDProducer.h"
#include "FWCore/Framework/interface/stream/EDProducer.h"
#include "HeterogeneousTest/RealData/test/Tables.h"

namespace realdata {

  class GlobalProducer : public edm::global::EDProducer<> {
  public:
    explicit GlobalProducer(edm::ParameterSet const& parameters)
        : jets_(consumes(parameters.getParameter<edm::InputTag>("src"))) {}

  private:
    void produce(edm::StreamID, edm::Event& event, edm::EventSetup const&) const override {
      event.emplace(pt_, trijetPt(event.get(jets_)));
    }

    edm::EDGetTokenT<septum::Table<Jet>> jets_;
    edm::EDPutTokenT<float> pt_ = produces();
  };

  class StreamProducer : public edm::stream::EDProducer<> {
  public:
    explicit StreamProducer(edm::ParameterSet const& parameters)
        : jets_(consumes(parameters.getParameter<edm::InputTag>("src"))) {}

  private:
    void produce(edm::Event& event, edm::EventSetup const&) override { event.emplace(pt_, trijetPt(event.get(jets_))); }

    edm::EDGetTokenT<septum::Table<Jet>> jets_;
    edm::EDPutTokenT<float> pt_ = produces();
  };

}  // namespace realdata

DEFINE_FWK_MODULE(realdata::GlobalProducer);
DEFINE_FWK_MODULE(realdata::StreamProducer);
