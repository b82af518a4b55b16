// A service with which one module leaves something for the next, by their stream. It watches no signal.

#include <array>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/global/EDProducer.h"
#include "FWCore/Framework/interface/one/EDAnalyzer.h"
#include "FWCore/ServiceRegistry/interface/Service.h"
#include "FWCore/ServiceRegistry/interface/ServiceMaker.h"

namespace {

  struct StreamBoard {
    StreamBoard(edm::ParameterSet const&, edm::ActivityRegistry&) {}

    std::array<edm::EventNumber_t, 64> byStream{};
  };

  class BoardWriter : public edm::global::EDProducer<> {
  public:
    explicit BoardWriter(edm::ParameterSet const&) {}

  private:
    void produce(edm::StreamID stream, edm::Event& event, edm::EventSetup const&) const override {
      event.emplace(place_, &(edm::Service<StreamBoard>()->byStream.at(stream) = event.id().event()));
    }

    edm::EDPutTokenT<edm::EventNumber_t const*> place_ = produces();
  };

  class BoardReader : public edm::one::EDAnalyzer<> {
  public:
    explicit BoardReader(edm::ParameterSet const&) {}

  private:
    void analyze(edm::Event const& event, edm::EventSetup const&) override {
      if (*event.get(place_) != event.id().event())
        throw cms::Exception("Overwritten");
    }

    edm::EDGetTokenT<edm::EventNumber_t const*> place_ = consumes(edm::InputTag("writer"));
  };

}  // namespace

DEFINE_FWK_SERVICE(StreamBoard);
DEFINE_FWK_MODULE(BoardWriter);
DEFINE_FWK_MODULE(BoardReader);
