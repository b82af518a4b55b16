#include <cstdio>
#include <string>

#include "FWCore/Concurrency/interface/WaitingTaskWithArenaHolder.h"
#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/LuminosityBlock.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/global/EDAnalyzer.h"
#include "FWCore/Framework/interface/one/EDAnalyzer.h"
#include "FWCore/Framework/interface/stream/EDProducer.h"
#include "FWCore/ServiceRegistry/interface/Service.h"
#include "FWCore/Utilities/interface/RandomNumberGenerator.h"

#ifdef SEPTUM_HAS_CLHEP
#include <CLHEP/Random/RandFlat.h>
#include <CLHEP/Random/RandGauss.h>
#endif

namespace {

  // Prints "label occasion run:lumi:event numbers".
  class Reporter {
  public:
    explicit Reporter(edm::ParameterSet const& config) : label_{config.getParameter<std::string>("@module_label")} {}

  protected:
    void report(char const* occasion, edm::EventID const& id, double first, double second = 0) const {
      std::printf("%s %s %u:%u:%llu %.17g %.17g\n", label_.c_str(), occasion, id.run(), id.luminosityBlock(),
                  id.event(), first, second);
    }

#ifdef SEPTUM_HAS_CLHEP
    // One Gaussian and one bit, so that CLHEP is left with spares of both.
    void report(char const* occasion, edm::EventID const& id, CLHEP::HepRandomEngine& engine) const {
      auto const gaussian = CLHEP::RandGauss::shoot(&engine);
      report(occasion, id, gaussian, CLHEP::RandFlat::shootBit(&engine));
    }
#endif

    edm::Service<edm::RandomNumberGenerator> random_;

  private:
    std::string label_;
  };

  class NativeDrawer : public edm::global::EDAnalyzer<>, Reporter {
  public:
    explicit NativeDrawer(edm::ParameterSet const& config) : Reporter{config} { report("seed", {}, random_->mySeed()); }

    void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override {
      report("event", event.id(), random_->engineFor(event.id()).flat());
    }
  };
  DEFINE_FWK_MODULE(NativeDrawer);

#ifdef SEPTUM_HAS_CLHEP
  // Keeps the engine from beginStream on, as CMSSW allows.
  class ClhepStreamDrawer : public edm::stream::EDProducer<edm::ExternalWork>, Reporter {
  public:
    explicit ClhepStreamDrawer(edm::ParameterSet const& config) : Reporter{config} {}

    void beginStream(edm::StreamID stream) override { engine_ = &random_->getEngine(stream); }

    void acquire(edm::Event const& event, edm::EventSetup const&, edm::WaitingTaskWithArenaHolder) override {
      report("acquire", event.id(), *engine_);
    }

    void produce(edm::Event& event, edm::EventSetup const&) override { report("event", event.id(), *engine_); }

  private:
    CLHEP::HepRandomEngine* engine_ = nullptr;
  };
  DEFINE_FWK_MODULE(ClhepStreamDrawer);

  class ClhepLumiDrawer : public edm::one::EDAnalyzer<edm::one::WatchLuminosityBlocks>, Reporter {
  public:
    explicit ClhepLumiDrawer(edm::ParameterSet const& config) : Reporter{config} {}

    void beginLuminosityBlock(edm::LuminosityBlock const& lumi, edm::EventSetup const&) override {
      report("beginLumi", {lumi.run(), lumi.luminosityBlock(), 0}, random_->getEngine(lumi.index()));
    }

    void analyze(edm::Event const& event, edm::EventSetup const&) override {
      report("event", event.id(), random_->getEngine(event.streamID()));
    }

    void endLuminosityBlock(edm::LuminosityBlock const& lumi, edm::EventSetup const&) override {
      report("endLumi", {lumi.run(), lumi.luminosityBlock(), 0}, random_->getEngine(lumi.index()));
    }
  };
  DEFINE_FWK_MODULE(ClhepLumiDrawer);
#endif

}  // namespace
