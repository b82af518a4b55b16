// Written as open-data code is: no `override`, no `consumes`, and hardly any includes.
#include "FWCore/Framework/interface/EDAnalyzer.h"
#include "FWCore/Framework/interface/EDFilter.h"
#include "FWCore/Framework/interface/EDProducer.h"
#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/test/Say.h"

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

// NOLINTBEGIN(modernize-*)
class OldProducer : public edm::EDProducer {
public:
  explicit OldProducer(edm::ParameterSet const&) {
    produces<std::vector<int>>();
    produces<int, edm::InRun>();
  }

private:
  virtual void produce(edm::Event& event, edm::EventSetup const&) {
    std::auto_ptr<std::vector<int>> numbers(new std::vector<int>(2, event.id().event()));
    event.put(numbers);
    ++events_;
  }
  virtual void endRun(edm::Run& run, edm::EventSetup const&) { run.put(std::make_unique<int>(events_)); }

  int events_ = 0;
};

class OldFilter : public edm::EDFilter {
public:
  explicit OldFilter(edm::ParameterSet const&) {}

private:
  virtual bool beginRun(edm::Run& run, edm::EventSetup const&) {
    say("filter begins run", run.run());
    return true;
  }
  virtual bool filter(edm::Event& event, edm::EventSetup const&) { return event.id().event() != 2; }
};

class OldAnalyzer : public edm::EDAnalyzer {
public:
  explicit OldAnalyzer(edm::ParameterSet const& parameters) : label_(parameters.getParameter<std::string>("label")) {}

private:
  virtual void beginJob() { say("beginJob"); }
  virtual void beginLuminosityBlock(edm::LuminosityBlock const& lumi, edm::EventSetup const&) {
    say("lumi", lumi.luminosityBlock());
  }
  virtual void analyze(edm::Event const& event, edm::EventSetup const&) {
    using namespace edm;
    Handle<std::vector<int>> numbers;
    Handle<View<int>> view;
    event.getByLabel(label_, numbers);
    event.getByLabel(InputTag(label_), view);
    say("numbers", numbers->front(), view->size());
  }
  virtual void endRun(edm::Run const& run, edm::EventSetup const&) {
    edm::Handle<int> events;
    if (run.getByLabel(label_, "", events))
      say("events in run", *events);
  }

  std::string label_;
};
// NOLINTEND(modernize-*)

DEFINE_FWK_MODULE(OldProducer);
DEFINE_FWK_MODULE(OldFilter);
DEFINE_FWK_MODULE(OldAnalyzer);
