#include "Selection.h"

#include <fstream>

#include "DataFormats/Common/interface/HLTGlobalStatus.h"
#include "DataFormats/Common/interface/RangeMap.h"
#include "DataFormats/Common/interface/RefToBaseVector.h"
#include "DataFormats/Common/interface/TriggerResults.h"
#include "DataFormats/Common/interface/ValueMap.h"
#include "Demo/Formats/interface/Jet.h"
#include "FWCore/Common/interface/TriggerNames.h"
#include "FWCore/Framework/interface/ConsumesCollector.h"
#include "FWCore/Framework/interface/ESHandle.h"
#include "FWCore/Framework/interface/ESProducer.h"
#include "FWCore/Framework/interface/ESProducts.h"
#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/EventSetupRecordImplementation.h"
#include "FWCore/Framework/interface/EventSetupRecordIntervalFinder.h"
#include "FWCore/Framework/interface/Frameworkfwd.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/SourceFactory.h"
#include "FWCore/Framework/interface/eventsetuprecord_registration_macro.h"
#include "FWCore/Framework/interface/global/EDFilter.h"
#include "FWCore/Framework/interface/one/EDAnalyzer.h"
#include "FWCore/Framework/interface/stream/EDProducer.h"
#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/ParameterSet/interface/FileInPath.h"
#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/Utilities/interface/StreamID.h"
#include "FWCore/Utilities/interface/transform.h"
#include "FWCore/Utilities/interface/typelookup.h"

using namespace edm;
using namespace std;
using namespace demo;

// Named like parts of the framework that users do not see.
struct Input {};
struct Token {};
struct Family {};
struct Hook {};
struct Cache {
  mutable atomic<int> events{0};
  mutable mutex guard;
};

Selection::Selection(ParameterSet const& iConfig, ConsumesCollector&& iC)
    : token_(iC.consumes<View<Particle>>(iConfig.getParameter<InputTag>("src"))),
      most_(iConfig.getParameter<unsigned>("most")) {}

void Selection::fillPSetDescription(ParameterSetDescription& desc) {
  desc.add<InputTag>("src", {"particles"})->setComment("what is counted");
  desc.add<unsigned>("most", 2);
}

unsigned Selection::count(EventBase const& iEvent) const {
  Handle<View<Particle>> particles;
  iEvent.getByToken(token_, particles);
  return min(particles->size(), most_);
}

struct Scale {
  double factor;
};
class ScaleRcd : public eventsetup::EventSetupRecordImplementation<ScaleRcd> {};
EVENTSETUP_RECORD_REG(ScaleRcd);
TYPELOOKUP_DATA_REG(Scale);

class ScaleSource : public ESProducer, public EventSetupRecordIntervalFinder {
public:
  ScaleSource(ParameterSet const& iConfig) {
    string const& path = iConfig.getParameter<FileInPath>("file").fullPath();
    ifstream(path) >> factor_;
    auto collector = setWhatProduced(this);
    declareUnit(collector);
    setWhatProduced(this, &ScaleSource::produceUnit, es::Label("unit"));
    findingRecord<ScaleRcd>();
  }

  using ReturnType = unique_ptr<Scale>;
  ReturnType produce(ScaleRcd const& iRecord) { return make_unique<Scale>(Scale{factor_ * iRecord.get(unit_).factor}); }
  shared_ptr<Scale> produceUnit(ScaleRcd const&) { return make_shared<Scale>(Scale{20}); }

private:
  void declareUnit(ESConsumesCollector& collector) { unit_ = collector.consumes(ESInputTag("", "unit")); }
  void setIntervalFor(eventsetup::EventSetupRecordKey const&,
                      IOVSyncValue const&,
                      ValidityInterval& oValidity) override {
    oValidity = ValidityInterval(IOVSyncValue::beginOfTime(), IOVSyncValue::endOfTime());
  }
  bool isConcurrentFinder() const override { return true; }

  double factor_ = 0;
  ESGetToken<Scale, ScaleRcd> unit_;
};

class ParticleProducer : public stream::EDProducer<GlobalCache<Cache>> {
public:
  explicit ParticleProducer(ParameterSet const&, Cache const*) : scaleToken_(esConsumes()) {
    produces<ParticleCollection>().setBranchAlias("particles");
    produces<JetCollection>("jets");
    produces<ValueMap<float>>("weights");
    matchToken_ = produces();
  }
  ~ParticleProducer() noexcept(false) override {}

  static unique_ptr<Cache> initializeGlobalCache(ParameterSet const&) { return make_unique<Cache>(); }
  static void globalEndJob(Cache const* cache) { cout << "produced " << cache->events << endl; }
  static void fillDescriptions(ConfigurationDescriptions& descriptions) {
    ParameterSetDescription desc;
    desc.setUnknown();
    descriptions.addDefault(desc);
  }

private:
  void beginStream(StreamID) override {}
  void endStream() override {}
  void produce(Event& iEvent, EventSetup const& iSetup) override {
    ++globalCache()->events;
    ESHandle<Scale> scale = iSetup.getHandle(scaleToken_);
    JetRefProd futureJets = iEvent.getRefBeforePut<JetCollection>("jets");
    auto particles = make_unique<ParticleCollection>();
    for (unsigned i = 1; i <= iEvent.id().event(); ++i)
      particles->emplace_back(i * scale->factor).jet = JetRef(futureJets, 0);
    OrphanHandle<ParticleCollection> const made = iEvent.put(std::move(particles));

    unique_ptr<JetCollection> jets(new JetCollection(1));
    for (size_t i = 0; i < made->size(); ++i)
      jets->back().constituents.push_back(ParticleRef(made, i));
    JetMatch match(iEvent.put(std::move(jets), "jets"));
    vector<int> positions(made->size(), -1);
    positions[0] = 0;
    JetMatch::Filler matchFiller(match);
    matchFiller.insert(made, positions.begin(), positions.end());
    matchFiller.fill();
    iEvent.emplace(matchToken_, std::move(match));

    auto weights = make_unique<ValueMap<float>>();
    ValueMap<float>::Filler filler(*weights);
    filler.insert(made, positions.begin(), positions.end());
    filler.fill();
    (*weights)[ParticleRef(made, 0)] = 7;
    iEvent.put(std::move(weights), "weights");
  }

  ESGetToken<Scale, ScaleRcd> const scaleToken_;
  EDPutTokenT<JetMatch> matchToken_;
};

class CountFilter : public global::EDFilter<> {
public:
  explicit CountFilter(ParameterSet const& iConfig)
      : selection_(iConfig.getParameter<ParameterSet>("selection"), consumesCollector()) {
    EDConsumerBase::Labels labels;
    labelsForToken(selection_.token(), labels);
    LogPrint("CountFilter") << "counting " << labels.module;
  }

  static void fillDescriptions(ConfigurationDescriptions& descriptions) {
    ParameterSetDescription desc, selection;
    Selection::fillPSetDescription(selection);
    desc.add("selection", selection);
    descriptions.addWithDefaultLabel(desc);
  }

private:
  bool filter(StreamID, Event& iEvent, EventSetup const&) const override { return selection_.count(iEvent) == 2; }

  Selection const selection_;
};

class Reporter : public one::EDAnalyzer<one::SharedResources> {
public:
  explicit Reporter(ParameterSet const& iConfig)
      : views_(vector_transform(iConfig.getParameter<vector<InputTag>>("views"),
                                [this](InputTag const& tag) { return consumes<View<Particle>>(tag); })),
        match_(consumes(InputTag("particles"))),
        weights_(mayConsume<ValueMap<float>>(InputTag("particles", "weights"))),
        trigger_(consumes<TriggerResults>(InputTag("TriggerResults"))) {
    usesResource();
  }

private:
  void analyze(Event const& iEvent, EventSetup const&) override {
    View<Particle> const& particles = iEvent.get(views_[0]);
    RefToBaseVector<Particle> all;
    for (View<Particle>::const_iterator it = particles.begin(); it != particles.end(); ++it)
      all.push_back(particles.refAt(it - particles.begin()));
    JetMatch const& match = iEvent.get(match_);
    Ptr<Jet> const jet = iEvent.get(views_[1]).refAt(0).castTo<Ptr<Jet>>();
    HLTGlobalStatus const& status = iEvent.get(trigger_);
    cout << "event " << iEvent.id().event() << ": jet " << jet->pt() << ' ' << all.back()->jet->pt() << ' '
         << match[all.front()]->pt() << ", last matched " << match[all.back()].isNonnull() << ", weight "
         << iEvent.get(weights_)[all.front()] << ", " << iEvent.triggerNames(iEvent.get(trigger_)).triggerName(0) << ' '
         << status.accept(0) << endl;
  }

  vector<EDGetTokenT<View<Particle>>> views_;
  EDGetTokenT<JetMatch> match_;
  EDGetTokenT<ValueMap<float>> weights_;
  EDGetTokenT<TriggerResults> trigger_;
};

DEFINE_FWK_EVENTSETUP_SOURCE(ScaleSource);
DEFINE_FWK_MODULE(ParticleProducer);
DEFINE_FWK_MODULE(CountFilter);
DEFINE_FWK_MODULE(Reporter);
