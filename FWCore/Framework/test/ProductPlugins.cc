#include <array>
#include <list>

#include "DataFormats/Common/interface/Handle.h"
#include "DataFormats/Common/interface/Ptr.h"
#include "DataFormats/Common/interface/PtrVector.h"
#include "DataFormats/Common/interface/Ref.h"
#include "DataFormats/Common/interface/RefVector.h"
#include "DataFormats/Common/interface/TriggerResults.h"
#include "DataFormats/Common/interface/ValueMap.h"
#include "DataFormats/Common/interface/View.h"
#include "FWCore/Common/interface/TriggerNames.h"
#include "FWCore/Framework/interface/ConsumesCollector.h"
#include "FWCore/Framework/interface/Frameworkfwd.h"
#include "FWCore/Framework/interface/GetterOfProducts.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/global/EDAnalyzer.h"
#include "FWCore/Framework/interface/one/OutputModule.h"
#include "FWCore/Framework/interface/stream/EDProducer.h"
#include "FWCore/Framework/test/Say.h"
#include "FWCore/Sources/interface/ProducerSourceBase.h"

namespace fwtest {

  struct Padding {
    virtual ~Padding() = default;
    double unused = 0;
  };
  struct Particle {
    virtual ~Particle() = default;
    int energy = 0;
  };
  // Its Particle is not at its start, so a View has to adjust the address.
  struct Muon : Padding, Particle {
    explicit Muon(int given) { energy = given; }
  };
  using Muons = std::vector<Muon>;

  struct Counted {
    Counted() { ++alive; }
    Counted(Counted const&) = delete;
    ~Counted() { --alive; }
    static inline std::atomic<int> alive = 0;
  };
  struct alignas(128) Aligned : Counted {
    std::array<int, 1000> values{};
  };

  /// Puts `value` plus the event number in every way that there is.
  class Putter : public edm::stream::EDProducer<> {
  public:
    explicit Putter(edm::ParameterSet const& parameters)
        : value_(parameters.getParameter<int>("value")),
          emplaced_(produces()),
          owned_(produces<int>("owned")),
          untyped_(produces<int>("untyped")) {
      produces<int>("named").setBranchAlias("ignored");
      produces<int>("neverPut");
    }

    static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
      edm::ParameterSetDescription description;
      description.add<int>("value", 100);
      descriptions.addWithDefaultLabel(description);
    }

  private:
    void produce(edm::Event& event, edm::EventSetup const&) override {
      int const value = value_ + static_cast<int>(event.id().event());
      event.emplace(emplaced_, value);
      event.put(owned_, std::make_unique<int>(value));
      event.put(untyped_, std::make_unique<int>(value));
      assert(*event.put(std::make_unique<int>(value), "named") == value);
      event.emplace(counted_);
      event.put(countedOnHeap_, std::make_unique<Counted>());
      assert(reinterpret_cast<std::uintptr_t>(event.emplace(aligned_).product()) % alignof(Aligned) == 0);
      event.emplace(bits_, 3, true);
    }
    void endStream() override { say("alive", Counted::alive.load()); }

    int value_;
    edm::EDPutTokenT<int> emplaced_, owned_;
    edm::EDPutToken untyped_;
    edm::EDPutTokenT<Counted> counted_ = produces(), countedOnHeap_ = produces("heap");
    edm::EDPutTokenT<Aligned> aligned_ = producesCollector().produces<Aligned>();
    edm::EDPutTokenT<std::vector<bool>> bits_ = produces();
  };

  /// Gets an int in every way that there is.
  class Getter : public edm::global::EDAnalyzer<> {
  public:
    explicit Getter(edm::ParameterSet const& parameters)
        : tag_(parameters.getParameter<edm::InputTag>("src")),
          deduced_(consumes(tag_)),
          collected_(consumesCollector().mayConsume<int>(tag_)),
          untyped_(consumes<int>(tag_)),
          isRequired_(parameters.getUntrackedParameter<bool>("required", true)) {}

  private:
    void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override {
      edm::Handle<int> typed, untyped, labelled;
      if (!event.getByToken(deduced_, typed) && !isRequired_)
        return say("absent", typed.isValid(), typed.failedToGet(), typed.whyFailed()->category());
      event.getByToken(untyped_, untyped);
      event.getByLabel(tag_, labelled);
      int const value = event.get(deduced_);
      say("got", value, *typed, *untyped.product(), *labelled, *event.getHandle(collected_), "from",
          typed.provenance()->branchName());
    }

    edm::InputTag tag_;
    edm::EDGetTokenT<int> deduced_, collected_;
    edm::EDGetToken untyped_;
    bool isRequired_;
  };

  class GetterOfAll : public edm::global::EDAnalyzer<> {
  public:
    explicit GetterOfAll(edm::ParameterSet const&) : getter_(edm::ProcessMatch("*"), this) {
      callWhenNewProductsRegistered(getter_);
    }

  private:
    void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override {
      std::vector<edm::Handle<int>> handles;
      getter_.fillHandles(event, handles);
      say("ints", handles.size());
    }

    edm::GetterOfProducts<int> getter_;
  };

  class Blunderer : public edm::stream::EDProducer<> {
  public:
    explicit Blunderer(edm::ParameterSet const& parameters)
        : blunder_(parameters.getParameter<std::string>("blunder")) {
      if (blunder_ == "underscore")
        produces<int>("a_b");
      if (blunder_ == "declareTwice")
        produces<int>();
      if (blunder_ == "absent")
        consumes<int>(edm::InputTag("n"));
    }

  private:
    void produce(edm::Event& event, edm::EventSetup const&) override {
      edm::Handle<int> handle;
      if (blunder_ == "undeclared")
        event.put(std::make_unique<std::vector<std::string>>());
      if (blunder_ == "absent" && !event.getByLabel("n", handle))
        handle.product();
      if (blunder_ == "null")
        event.put(std::unique_ptr<int>());
      if (blunder_ == "twice")
        event.emplace(output_, *event.emplace(output_, 1));
      if (blunder_ == "runProduct")
        event.emplace(runOutput_, 1);
      if (blunder_ == "blankPutToken")
        event.emplace(edm::EDPutTokenT<int>(), 1);
      if (blunder_ == "blankGetToken")
        event.get(edm::EDGetTokenT<int>());
      if (blunder_ == "runToken")
        event.get(runInput_);
      if (blunder_ == "wrongType")
        event.getByToken(doubleInput_, handle);
      if (blunder_ == "unregistered")
        event.getByLabel("ints", handle);
      if (blunder_ == "lateConsumes")
        consumes<int>(edm::InputTag("ints"));
      if (blunder_ == "blankHandle")
        say(*handle);
      if (blunder_ == "nullRef")
        say(edm::Ptr<Muon>()->energy);
    }

    std::string blunder_;
    edm::EDPutTokenT<int> output_ = produces(), runOutput_ = produces<edm::Transition::EndRun>("run");
    edm::EDGetTokenT<int> runInput_ = consumes<edm::InRun>(edm::InputTag("ints"));
    edm::EDGetToken doubleInput_ = consumes<double>(edm::InputTag("ints"));
  };

  class MuonMaker : public edm::stream::EDProducer<> {
  public:
    explicit MuonMaker(edm::ParameterSet const&) {}

  private:
    void produce(edm::Event& event, edm::EventSetup const&) override {
      event.emplace(last_, event.getRefBeforePut(muons_), 2);
      auto const muons = event.emplace(muons_, Muons{Muon(10), Muon(20), Muon(30)});
      event.emplace(listed_, std::list{Muon(1), Muon(2)});
      edm::PtrVector<Muon> pointers;
      pointers.push_back(edm::Ptr<Muon>(muons, 2));
      pointers.push_back(edm::Ptr<Muon>(muons, 0));
      event.emplace(pointers_, pointers);

      auto isolation = std::make_unique<edm::ValueMap<float>>();
      std::vector<float> const values = {0.5F, 1.5F, 2.5F};
      edm::ValueMap<float>::Filler filler(*isolation);
      filler.insert(muons, values.begin(), values.end());
      filler.fill();
      event.put(isolation_, std::move(isolation));
    }

    edm::EDPutTokenT<Muons> muons_ = produces();
    edm::EDPutTokenT<std::list<Muon>> listed_ = produces("listed");
    edm::EDPutTokenT<edm::PtrVector<Muon>> pointers_ = produces("pointers");
    edm::EDPutTokenT<edm::Ref<Muons>> last_ = produces("last");
    edm::EDPutTokenT<edm::ValueMap<float>> isolation_ = produces("isolation");
  };

  class Viewer : public edm::global::EDAnalyzer<> {
  public:
    explicit Viewer(edm::ParameterSet const& parameters)
        : view_(consumes(parameters.getParameter<edm::InputTag>("src"))) {}

  private:
    void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override {
      auto const view = event.getHandle(view_);
      auto const& isolation = event.get(isolation_);
      for (auto particle = view->begin(); particle != view->end(); ++particle) {
        auto const index = particle - view->begin();
        edm::Ptr<Particle> const pointer(view, index);
        assert(pointer == view->refAt(index) && &view->at(index) == pointer.get());
        say("particle", particle->energy, "key", pointer.key(), "as muon", edm::Ptr<Muon>(pointer)->energy, "isolation",
            isolation.contains(pointer.id()) ? isolation[pointer] : -1);
      }
      edm::Ref<Muons> const last = event.get(last_), first(event.getHandle(muons_), 0);
      say("refs", first->energy, last->energy, isolation[last], first.id() == last.id(), first < last,
          edm::Ref<Muons>().isNull(), edm::refToPtr(last)->energy);
    }

    edm::EDGetTokenT<edm::View<Particle>> view_;
    edm::EDGetTokenT<Muons> muons_ = consumes(edm::InputTag("muons"));
    edm::EDGetTokenT<edm::Ref<Muons>> last_ = consumes(edm::InputTag("muons", "last"));
    edm::EDGetTokenT<edm::ValueMap<float>> isolation_ = consumes(edm::InputTag("muons:isolation"));
  };

  class TriggerReader : public edm::global::EDAnalyzer<> {
  public:
    explicit TriggerReader(edm::ParameterSet const&) {}

  private:
    void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override {
      auto const& results = event.get(results_);
      edm::TriggerNames const& names = event.triggerNames(results);
      auto const byName = event.triggerResultsByName(results);
      assert(names.triggerIndex("unknown") == results.size() && names.parameterSetID() == results.parameterSetID());
      for (unsigned path = 0; path < names.size(); ++path)
        say("event", event.id().event(), names.triggerName(path), "accept", byName.accept(names.triggerName(path)),
            "state", int{results.state(path)}, "index", results.index(path), "any", results.accept());
    }

    edm::EDGetTokenT<edm::TriggerResults> results_ = consumes(edm::InputTag("TriggerResults"));
  };

  class Lister : public edm::one::OutputModule<edm::one::WatchRuns> {
  public:
    explicit Lister(edm::ParameterSet const& parameters)
        : edm::one::OutputModuleBase(parameters), edm::one::OutputModule<edm::one::WatchRuns>(parameters) {}

  private:
    void write(edm::EventForOutput const& event) override {
      for (auto const& [product, token] : keptProducts()[edm::InEvent]) {
        edm::Handle<int> value;
        if (product->className() == "int" && event.getByToken(token, value))
          say("write", event.id().event(), product->branchName(), *value);
        else
          say("write", event.id().event(), product->branchName());
      }
    }
    void beginRun(edm::RunForOutput const&, edm::EventSetup const&) override {}
    void endRun(edm::RunForOutput const&, edm::EventSetup const&) override {}
    void writeLuminosityBlock(edm::LuminosityBlockForOutput const& lumi) override { say("writeLumi", lumi.id()); }
    void writeRun(edm::RunForOutput const& run) override { say("writeRun", run.id()); }
  };

  /// Three events with the squares of their numbers.
  class Squares : public edm::ProducerSourceBase {
  public:
    Squares(edm::ParameterSet const& parameters, edm::InputSourceDescription const& description)
        : ProducerSourceBase(parameters, description, true) {
      produces<int>("with_underscore");
    }

  private:
    bool setRunAndEventInfo(edm::EventID& id, edm::TimeValue_t&, edm::EventAuxiliary::ExperimentType&) override {
      return id.event() <= 3;
    }
    void produce(edm::Event& event) override {
      assert(event.isRealData());
      event.put(std::make_unique<int>(event.id().event() * event.id().event()), "with_underscore");
    }
  };

}  // namespace fwtest

DEFINE_FWK_MODULE(fwtest::Putter);
DEFINE_FWK_MODULE(fwtest::Getter);
DEFINE_FWK_MODULE(fwtest::GetterOfAll);
DEFINE_FWK_MODULE(fwtest::Blunderer);
DEFINE_FWK_MODULE(fwtest::MuonMaker);
DEFINE_FWK_MODULE(fwtest::Viewer);
DEFINE_FWK_MODULE(fwtest::TriggerReader);
DEFINE_FWK_MODULE(fwtest::Lister);
DEFINE_FWK_INPUT_SOURCE(fwtest::Squares);
