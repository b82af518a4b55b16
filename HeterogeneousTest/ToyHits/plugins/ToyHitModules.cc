#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/global/EDAnalyzer.h"
#include "FWCore/Framework/interface/global/EDProducer.h"
#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "HeterogeneousTest/ToyHits/interface/Hit.h"

using Hits = septum::Table<septum::toy::Hit>;

class ToyHitProducer : public edm::global::EDProducer<> {
public:
  explicit ToyHitProducer(edm::ParameterSet const&) : hits_(produces()) {}

  static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
    descriptions.addWithDefaultLabel(edm::ParameterSetDescription());
  }

private:
  void produce(edm::StreamID, edm::Event& event, edm::EventSetup const&) const override {
    auto const number = event.id().event();
    Hits hits;
    for (int channel = 0; channel < static_cast<int>(number % 4); ++channel)
      hits.push_back({.channel = channel, .energy = static_cast<float>(number + channel)});
    event.emplace(hits_, std::move(hits));
  }

  edm::EDPutTokenT<Hits> hits_;
};

class ToyHitPrinter : public edm::global::EDAnalyzer<> {
public:
  explicit ToyHitPrinter(edm::ParameterSet const& parameters)
      : hits_(consumes(parameters.getParameter<edm::InputTag>("src"))) {}

  static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
    edm::ParameterSetDescription description;
    description.add<edm::InputTag>("src");
    descriptions.addWithDefaultLabel(description);
  }

private:
  void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override {
    edm::LogPrint line("ToyHits");
    line << "event " << event.id().event() << ':';
    for (auto const hit : event.get(hits_))
      line << ' ' << hit.energy;
  }

  edm::EDGetTokenT<Hits> hits_;
};

DEFINE_FWK_MODULE(ToyHitProducer);
DEFINE_FWK_MODULE(ToyHitPrinter);
