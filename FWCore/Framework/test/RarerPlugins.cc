#include "DataFormats/Common/interface/OwnVector.h"
#include "DataFormats/Common/interface/RefToBaseProd.h"
#include "DataFormats/Common/interface/SortedCollection.h"
#include "DataFormats/Common/interface/TriggerResults.h"
#include "DataFormats/Common/interface/Uninitialized.h"
#include "DataFormats/Provenance/interface/ProvenanceFwd.h"
#include "FWCore/Framework/interface/ESProducer.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/Members.h"
#include "FWCore/Framework/interface/TriggerNamesService.h"
#include "FWCore/Framework/interface/data_default_record_trait.h"
#include "FWCore/Framework/interface/global/EDAnalyzer.h"
#include "FWCore/Framework/interface/global/EDProducer.h"
#include "FWCore/Framework/interface/stream/EDAnalyzer.h"
#include "FWCore/Framework/test/Say.h"
#include "FWCore/ServiceRegistry/interface/Service.h"
#include "FWCore/ServiceRegistry/interface/ServiceMaker.h"
#include "FWCore/Utilities/interface/UnixSignalHandlers.h"
#include "FWCore/Utilities/interface/typedefs.h"

namespace fwtest {
  class WidthRcd : public edm::eventsetup::EventSetupRecordImplementation<WidthRcd> {};
  struct Width {
    cms_uint16_t value;
  };
}  // namespace fwtest

EVENTSETUP_DATA_DEFAULT_RECORD(fwtest::Width, fwtest::WidthRcd)

namespace fwtest {

  struct Figure {
    virtual ~Figure() = default;
    virtual Figure* clone() const = 0;
    virtual int area() const = 0;
    bool operator<(Figure const& other) const { return area() < other.area(); }
  };
  struct Square : Figure {
    explicit Square(int given) : side(given) {}
    explicit Square(edm::Uninitialized) {}
    Square* clone() const override { return new Square(*this); }
    int area() const override { return side * side; }
    int side = 0;
  };
  using Figures = edm::OwnVector<Figure>;
  static_assert(std::random_access_iterator<Figures::iterator> && std::random_access_iterator<Figures::const_iterator>);

  struct Cell {
    using key_type = int;
    int id() const { return number; }
    int number = 0, energy = 0;
    SEPTUM_MEMBERS(number, energy);
  };
  using Cells = edm::SortedCollection<Cell>;
  static_assert(septum::internal::isSelfDescribing<Cells>());

  template <class Collection>
  std::string areasOf(Collection const& figures) {
    std::string text = "areas";
    for (Figure const& figure : figures)
      text += ' ' + std::to_string(figure.area());
    return text;
  }

  class CollectionMaker : public edm::global::EDProducer<> {
  public:
    explicit CollectionMaker(edm::ParameterSet const&) {
      produces<Figures>();
      produces<Cells>();
      produces<edm::RefToBaseProd<Figure>>();
    }

  private:
    void produce(edm::StreamID, edm::Event& event, edm::EventSetup const&) const override {
      event.put(std::make_unique<edm::RefToBaseProd<Figure>>(event.getRefBeforePut<Figures>()));
      Figures figures;
      auto* adopted = new Square(3);
      figures.push_back(adopted);
      figures.push_back(new Square(edm::kUninitialized));
      figures.push_back(std::make_unique<Square>(4));
      figures.insert(figures.begin(), Square(2));
      say(areasOf(figures), "adopted", adopted == nullptr);
      figures.sort();
      say("after the erased", figures.erase(figures.begin())->area());
      event.put(std::make_unique<Figures>(figures));
      figures.set(0, Square(10));
      event.put(std::make_unique<Cells>(std::vector<Cell>{{7, 70}, {2, 20}, {5, 50}}));
    }
  };

  class CollectionReader : public edm::global::EDAnalyzer<> {
  public:
    explicit CollectionReader(edm::ParameterSet const&) {}

  private:
    void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override {
      using Whole = edm::RefToBaseProd<Figure>;
      Whole const &early = event.get(whole_), viewed(event.getHandle(view_)), typed(event.getHandle(figures_));
      for (Whole const& whole : {early, viewed, typed}) {
        edm::RefToBase<Figure> const second(whole, 1);
        say(areasOf(*whole), "second", second->area(), second == event.get(view_).refAt(1), whole == early);
      }
      Cells const& cells = event.get(cells_);
      say("cells", cells[0].id(), cells[1].id(), cells[2].id(), "found", cells.find(5)->energy,
          cells.find(3) == cells.end());
    }

    edm::InputTag const tag_{"make"};
    edm::EDGetTokenT<edm::RefToBaseProd<Figure>> const whole_ = consumes(tag_);
    edm::EDGetTokenT<edm::View<Figure>> const view_ = consumes(tag_);
    edm::EDGetTokenT<Figures> const figures_ = consumes(tag_);
    edm::EDGetTokenT<Cells> const cells_ = consumes(tag_);
  };

  class PathLister : public edm::global::EDAnalyzer<> {
  public:
    explicit PathLister(edm::ParameterSet const&) {
      say(names_->getProcessName(), names_->size(), names_->findTrigPath("second"), names_->findTrigPath("none"));
      say(names_->getTrigPath(0), names_->getTrigPathModule("first", 1), names_->getTrigPathModules(1).size());
      say(names_->getEndPath(0), names_->getEndPathModule(0, 0));
    }

  private:
    void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override {
      std::vector<std::string> paths;
      if (names_->getTrigPaths(event.get(results_), paths))
        say("results of", paths.at(0), paths.at(1));
    }

    edm::Service<edm::service::TriggerNamesService> names_;
    edm::EDGetTokenT<edm::TriggerResults> const results_ = consumes(edm::InputTag("TriggerResults"));
  };

  /// Says each event's cache identifier, and asks the job to stop at one of them.
  class Stopper : public edm::global::EDAnalyzer<> {
  public:
    explicit Stopper(edm::ParameterSet const& parameters) : last_(parameters.getParameter<unsigned>("last")) {}

  private:
    void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override {
      say(event.cacheIdentifier());
      if (event.cacheIdentifier() == last_)
        edm::shutdown_flag = true;
    }

    edm::Event::CacheIdentifier_t const last_;
  };

  class WidthProducer : public edm::ESProducer {
  public:
    explicit WidthProducer(edm::ParameterSet const&) { setWhatProduced(this); }
    std::optional<Width> produce(WidthRcd const&) { return Width{42}; }
  };

  class WidthReader : public edm::stream::EDAnalyzer<> {
  public:
    explicit WidthReader(edm::ParameterSet const&) {}

  private:
    void beginRun(edm::Run const&, edm::EventSetup const&) override {}
    void analyze(edm::Event const&, edm::EventSetup const& setup) override {
      edm::ESHandle<Width> handle;
      setup.getData(handle);
      say("width", setup.getData(width_).value, handle->value);
    }

    edm::ESGetToken<Width, edm::DefaultRecord> const width_ = esConsumes();
  };

  /// Says `stream what run lumi` for the streams' signals.
  class StreamWatcher {
  public:
    StreamWatcher(edm::ParameterSet const&, edm::ActivityRegistry& registry) {
      auto const saying = [](char const* what) {
        return [what](edm::StreamContext const& stream, auto const&...) {
          say(stream.streamID().value(), what, stream.eventID().run(), stream.eventID().luminosityBlock());
        };
      };
      registry.watchPreStreamBeginRun(saying("preBeginRun"));
      registry.watchPreModuleStreamBeginRun(saying("preModule"));
      registry.watchPostModuleStreamBeginRun(saying("postModule"));
      registry.watchPostStreamBeginRun(saying("postBeginRun"));
      registry.watchPreStreamBeginLumi(saying("preBeginLumi"));
      registry.watchPostStreamBeginLumi(saying("postBeginLumi"));
      registry.watchPreEvent(saying("event"));
      registry.watchPreStreamEndLumi(saying("preEndLumi"));
      registry.watchPostStreamEndLumi(saying("postEndLumi"));
      registry.watchPreStreamEndRun(saying("preEndRun"));
      registry.watchPostStreamEndRun(saying("postEndRun"));
    }
  };

}  // namespace fwtest

DEFINE_FWK_MODULE(fwtest::CollectionMaker);
DEFINE_FWK_MODULE(fwtest::CollectionReader);
DEFINE_FWK_MODULE(fwtest::PathLister);
DEFINE_FWK_MODULE(fwtest::Stopper);
DEFINE_FWK_MODULE(fwtest::WidthReader);
DEFINE_FWK_EVENTSETUP_MODULE(fwtest::WidthProducer);
using StreamWatcher = fwtest::StreamWatcher;
DEFINE_FWK_SERVICE(StreamWatcher);
