#include "FWCore/Framework/interface/DependentRecordImplementation.h"
#include "FWCore/Framework/interface/ESHandle.h"
#include "FWCore/Framework/interface/ESProducer.h"
#include "FWCore/Framework/interface/ESWatcher.h"
#include "FWCore/Framework/interface/EventSetupRecordImplementation.h"
#include "FWCore/Framework/interface/EventSetupRecordIntervalFinder.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/ModuleFactory.h"
#include "FWCore/Framework/interface/SourceFactory.h"
#include "FWCore/Framework/interface/eventsetuprecord_registration_macro.h"
#include "FWCore/Framework/interface/one/EDAnalyzer.h"
#include "FWCore/Framework/test/Say.h"
#include "FWCore/Utilities/interface/ESGetToken.h"
#include "FWCore/Utilities/interface/typelookup.h"

namespace fwtest {

  class GainRcd : public edm::eventsetup::EventSetupRecordImplementation<GainRcd> {};
  class NoiseRcd : public edm::eventsetup::EventSetupRecordImplementation<NoiseRcd> {};
  class CutRcd : public edm::eventsetup::DependentRecordImplementation<CutRcd, edm::mpl::Vector<GainRcd, NoiseRcd>> {};

  struct Gain {
    unsigned value;
  };
  struct Noise {
    unsigned value;
  };
  struct Cut {
    unsigned value;
  };

  /// The gain is `scale` times the run in which its interval starts.
  class GainProducer : public edm::ESProducer {
  public:
    explicit GainProducer(edm::ParameterSet const& parameters) : scale_(parameters.getParameter<unsigned>("scale")) {
      setWhatProduced(this);
    }

    static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
      edm::ParameterSetDescription description;
      description.add<unsigned>("scale", 10);
      descriptions.addWithDefaultLabel(description);
    }

    std::unique_ptr<Gain> produce(GainRcd const& record) {
      if (scale_ == 0)
        throw cms::Exception("NoGain") << "the scale is 0";
      say("making gain");
      return std::make_unique<Gain>(Gain{scale_ * record.validityInterval().first().eventID().run()});
    }

  private:
    unsigned scale_;
  };

  /// Intervals of two lumis. The noise is the first of them.
  class NoiseSource : public edm::ESProducer, public edm::EventSetupRecordIntervalFinder {
  public:
    explicit NoiseSource(edm::ParameterSet const&) {
      setWhatProduced(this, &NoiseSource::makeNoise, edm::es::Label("thermal"));
      findingRecord<NoiseRcd>();
    }

  private:
    std::optional<Noise> makeNoise(NoiseRcd const& record) const {
      return Noise{record.validityInterval().first().luminosityBlockNumber()};
    }

    void setIntervalFor(edm::eventsetup::EventSetupRecordKey const& key,
                        edm::IOVSyncValue const& point,
                        edm::ValidityInterval& interval) override {
      assert(key == edm::eventsetup::EventSetupRecordKey::makeKey<NoiseRcd>());
      unsigned const run = point.eventID().run(), first = point.luminosityBlockNumber() / 2 * 2;
      interval = edm::ValidityInterval(edm::IOVSyncValue(edm::EventID(run, first, 0)),
                                       edm::IOVSyncValue(edm::EventID(run, first + 1, edm::EventID::maxEventNumber())));
    }
  };

  class CutProducer : public edm::ESProducer {
  public:
    explicit CutProducer(edm::ParameterSet const&) {
      auto collector = setWhatProduced(this);
      gain_ = collector.consumes();
      noise_ = collector.consumesFrom<Noise, NoiseRcd>(edm::ESInputTag("", "thermal"));
    }

    std::shared_ptr<Cut> produce(CutRcd const& record) {
      return std::make_shared<Cut>(Cut{record.get(gain_).value + record.getRecord<NoiseRcd>().get(noise_).value});
    }

  private:
    edm::ESGetToken<Gain, GainRcd> gain_;
    edm::ESGetToken<Noise, NoiseRcd> noise_;
  };

  class ConditionReader : public edm::one::EDAnalyzer<edm::one::WatchRuns> {
  public:
    explicit ConditionReader(edm::ParameterSet const& parameters)
        : mode_(parameters.getParameter<std::string>("mode")),
          gain_(esConsumes<Gain, GainRcd>(parameters.getUntrackedParameter<edm::ESInputTag>("gain", {}))) {}

  private:
    void beginRun(edm::Run const& run, edm::EventSetup const& setup) override {
      if (mode_ == "all")
        say("run", run.run(), "gain", setup.getHandle(runGain_)->value);
    }
    void endRun(edm::Run const&, edm::EventSetup const&) override {}

    void analyze(edm::Event const& event, edm::EventSetup const& setup) override {
      if (mode_ == "gain")
        say("gain", setup.getData(gain_).value);
      if (mode_ == "optional")
        say("valid", setup.getHandle(gain_).isValid(), setup.tryToGet<NoiseRcd>().has_value());
      if (mode_ == "wrongTransition")
        setup.getData(runGain_);
      if (mode_ != "all")
        return;
      edm::ESHandle<Noise> undeclared;
      setup.get<NoiseRcd>().get("thermal", undeclared);
      say("event", event.run(), event.luminosityBlock(), "cut", setup.getData(cut_).value, "noise", undeclared->value);
      if (watcher_.check(setup))
        say("new cut");
    }

    std::string mode_;
    edm::ESGetToken<Gain, GainRcd> gain_, runGain_ = esConsumes<edm::Transition::BeginRun>();
    edm::ESGetToken<Cut, CutRcd> cut_ = esConsumes();
    edm::ESWatcher<CutRcd> watcher_;
  };

}  // namespace fwtest

EVENTSETUP_RECORD_REG(fwtest::GainRcd);
TYPELOOKUP_DATA_REG(fwtest::Gain);
DEFINE_FWK_EVENTSETUP_MODULE(fwtest::GainProducer);
DEFINE_FWK_EVENTSETUP_MODULE(fwtest::CutProducer);
DEFINE_FWK_EVENTSETUP_SOURCE(fwtest::NoiseSource);
DEFINE_FWK_MODULE(fwtest::ConditionReader);
