// Products of every storable kind, made from the event's number so that a later job can check them.

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <map>
#include <optional>
#include <set>

#include "FWCore/Framework/interface/Association.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/MergeableCounter.h"
#include "FWCore/Framework/interface/Modules.h"
#include "FWCore/Framework/interface/TriggerResults.h"
#include "FWCore/Framework/test/Say.h"
#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/Table/interface/Table.h"

namespace stored {

  enum class Side : char { Left = -1, Right = 1 };

  struct Tagged {
    int tag = 0;
  };

  struct Point {
    float x = 0;
    bool operator==(Point const&) const = default;
  };

  /// Its second base does not lie at its start, and one member is aligned further than ROOT would assume.
  struct Hit : Tagged, Point {
    alignas(16) double energy = 0;
    Side side = Side::Left;
    std::vector<short> channels;
    int cache = -1;
    SEPTUM_MEMBERS(tag, x, energy, side, channels);
  };
  using Hits = std::vector<Hit>;

  struct Mixed {
    std::vector<bool> flags;
    std::vector<std::vector<float>> grid;
    std::vector<std::string> words;
    std::map<std::string, unsigned long long> counts;
    std::set<int> ordered;
    std::optional<double> maybe;
    std::array<unsigned char, 2> pair = {};
    bool operator==(Mixed const&) const = default;
    SEPTUM_MEMBERS(flags, grid, words, counts, ordered, maybe, pair);
  };

  struct Links {
    edm::Ref<Hits> first;
    edm::Ptr<Point> last, none;
    edm::RefVector<Hits> all;
    edm::RefProd<Hits> whole;
    SEPTUM_MEMBERS(first, last, none, all, whole);
  };

  struct Numbers {
    bool mergeProduct(Numbers const& other) {
      events.insert(other.events.begin(), other.events.end());
      return true;
    }
    std::multiset<int> events;
    SEPTUM_MEMBERS(events);
  };

  SEPTUM_TABLE(Muon, (float, pt), (int, charge));

  struct Undeclared {
    int value = 0;
  };

  /// Naming its default constructor would not compile.
  template <class T>
  struct Boxed {
    Boxed() : value() {}
    explicit Boxed(T given) : value(given) {}
    T value;
  };

  struct Scratch {
    using SeptumTransient = void;
  };

}  // namespace stored

namespace {
  using namespace stored;
  using enum edm::Transition;

  int numberOf(edm::Event const& event) { return static_cast<int>(event.id().event()); }

  Hits hitsOf(int number) {
    Hits hits(1 + number % 3);
    for (short index = 0; Hit& hit : hits) {
      hit.tag = number;
      hit.x = static_cast<float>(number) + 0.5F * static_cast<float>(index);
      hit.energy = 10. * number + index;
      hit.side = index % 2 == 0 ? Side::Right : Side::Left;
      hit.channels.assign(index, index);
      hit.cache = index++;
    }
    return hits;
  }

  Mixed mixedOf(int number) {
    if (number % 4 == 0)
      return {};
    return {{true, number % 2 == 0},
            {{}, {1.5F, static_cast<float>(number)}},
            {"", "µ" + std::to_string(number)},
            {{"big", ~0ULL}, {"number", number}},
            {number, -1},
            number / 2.,
            {255, 1}};
  }

  void require(bool holds, char const* what) {
    if (!holds)
      throw cms::Exception("WrongValue") << what;
  }

  class ThingMaker : public edm::one::EDProducer<edm::EndRunProducer,
                                                 edm::EndLuminosityBlockProducer,
                                                 edm::one::WatchLuminosityBlocks> {
  public:
    explicit ThingMaker(edm::ParameterSet const& parameters)
        : offset_(parameters.getUntrackedParameter<int>("offset", 0)) {
      produces<int>();
      produces<int>("odd");
      produces<std::string>();
      produces<Hits>("hits");
      produces<Mixed>("mixed");
      produces<Links>("links");
      produces<septum::Table<Muon>>("muons");
      produces<edm::ValueMap<float>>("weights");
      produces<edm::Association<Hits>>("partners");
      produces<Undeclared>();
      produces<std::vector<Boxed<edm::StreamID>>>();
      produces<Scratch>();
      produces<edm::MergeableCounter, EndLuminosityBlock>();
      produces<Numbers, EndRun>();
      produces<int, EndRun>("offset");
    }

  private:
    void produce(edm::Event& event, edm::EventSetup const&) override {
      int const number = numberOf(event);
      ++inLumi_.value;
      inRun_.events.insert(number);
      event.put(std::make_unique<int>(number + offset_));
      if ((number + offset_) % 2 == 1)
        event.put(std::make_unique<int>(number + offset_), "odd");
      event.put(std::make_unique<std::string>("event " + std::to_string(number)));
      event.put(std::make_unique<Mixed>(mixedOf(number)), "mixed");
      auto const hits = event.put(std::make_unique<Hits>(hitsOf(number)), "hits");

      auto links = std::make_unique<Links>(Links{{hits, 0}, {hits, hits->size() - 1}, {}, {}, edm::RefProd(hits)});
      auto muons = std::make_unique<septum::Table<Muon>>();
      std::vector<float> values;
      for (Hit const& hit : *hits) {
        links->all.push_back({hits, values.size()});
        muons->push_back({hit.x, -number});
        values.push_back(2 * hit.x);
      }
      event.put(std::move(links), "links");
      event.put(std::move(muons), "muons");
      event.put(filled(edm::ValueMap<float>(), hits, values), "weights");
      event.put(filled(edm::Association<Hits>(hits), hits, std::vector(hits->size(), 0)), "partners");
    }

    template <class Map, class Values>
    static std::unique_ptr<Map> filled(Map map, edm::OrphanHandle<Hits> const& hits, Values const& values) {
      typename Map::Filler filler(map);
      filler.insert(hits, values.begin(), values.end());
      filler.fill();
      return std::make_unique<Map>(map);
    }

    void beginLuminosityBlock(edm::LuminosityBlock const&, edm::EventSetup const&) override {}
    void endLuminosityBlock(edm::LuminosityBlock const&, edm::EventSetup const&) override {}
    void endLuminosityBlockProduce(edm::LuminosityBlock& lumi, edm::EventSetup const&) override {
      lumi.put(std::make_unique<edm::MergeableCounter>(std::exchange(inLumi_, {})));
    }
    void endRunProduce(edm::Run& run, edm::EventSetup const&) override {
      run.put(std::make_unique<Numbers>(std::exchange(inRun_, {})));
      run.put(std::make_unique<int>(offset_), "offset");
    }

    int offset_;
    edm::MergeableCounter inLumi_;
    Numbers inRun_;
  };

  /// It reaches the hits only through references.
  class ThingChecker : public edm::global::EDAnalyzer<> {
  public:
    explicit ThingChecker(edm::ParameterSet const&) {}

  private:
    void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override {
      int const number = numberOf(event);
      Hits const hits = hitsOf(number);
      require(event.get(text_) == "event " + std::to_string(number), "string");
      require(event.get(mixed_) == mixedOf(number), "containers");
      auto const& links = event.get(links_);
      auto const& muons = event.get(muons_);
      require(links.all.size() == hits.size() && muons.size() == hits.size(), "sizes");
      require(links.none.isNull() && links.whole->size() == hits.size(), "RefProd");
      require(links.first == links.all[0] && *links.last == hits.back() && links.last.id() == links.first.id(), "Ptr");
      for (std::size_t index = 0; index != hits.size(); ++index) {
        Hit const &hit = *links.all[index], &right = hits[index];
        require(hit.tag == number && hit.x == right.x && hit.energy == right.energy && hit.side == right.side &&
                    hit.channels == right.channels && hit.cache == -1,
                "struct");
        require(muons[index].pt == right.x && muons[index].charge == -number, "table");
        require(event.get(weights_)[links.all[index]] == 2 * right.x, "ValueMap");
        require(event.get(partners_)[links.all[index]].get() == links.first.get(), "Association");
      }
      say("checked", event.id().run(), event.id().luminosityBlock(), number, event.time().value());
    }

    edm::EDGetTokenT<std::string> text_ = consumes(edm::InputTag("things"));
    edm::EDGetTokenT<Mixed> mixed_ = consumes(edm::InputTag("things:mixed"));
    edm::EDGetTokenT<Links> links_ = consumes(edm::InputTag("things:links"));
    edm::EDGetTokenT<septum::Table<Muon>> muons_ = consumes(edm::InputTag("things:muons"));
    edm::EDGetTokenT<edm::ValueMap<float>> weights_ = consumes(edm::InputTag("things:weights"));
    edm::EDGetTokenT<edm::Association<Hits>> partners_ = consumes(edm::InputTag("things:partners"));
  };

  /// Prints an int and the process that made it, the Paths of process FIRST, and how many points a View has.
  class ThingPrinter : public edm::global::EDAnalyzer<> {
  public:
    explicit ThingPrinter(edm::ParameterSet const& parameters)
        : value_(consumes(parameters.getParameter<edm::InputTag>("value"))) {}

  private:
    void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override {
      auto const value = event.getHandle(value_);
      auto const points = event.getHandle(points_);
      auto const results = event.triggerResultsByName(event.get(results_));
      say("value", value ? *value : -1, value ? value.provenance()->processName() : "none", "even",
          results.accept("even"), "x", points ? points->back().x : -1);
    }

    edm::EDGetTokenT<int> value_;
    edm::EDGetTokenT<edm::View<Point>> points_ = consumes(edm::InputTag("things:hits"));
    edm::EDGetTokenT<edm::TriggerResults> results_ = consumes(edm::InputTag("TriggerResults::FIRST"));
  };

  class ScopePrinter : public edm::one::EDAnalyzer<edm::one::WatchRuns, edm::one::WatchLuminosityBlocks> {
  public:
    explicit ScopePrinter(edm::ParameterSet const&) {}

  private:
    void analyze(edm::Event const&, edm::EventSetup const&) override {}
    void beginRun(edm::Run const& run, edm::EventSetup const&) override { require(run.contains(offset_), "run"); }
    void beginLuminosityBlock(edm::LuminosityBlock const&, edm::EventSetup const&) override {}
    void endLuminosityBlock(edm::LuminosityBlock const& lumi, edm::EventSetup const&) override {
      say("lumi", lumi.run(), lumi.luminosityBlock(), "had", lumi.get(count_).value);
    }
    void endRun(edm::Run const& run, edm::EventSetup const&) override {
      say("run", run.run(), "had", run.get(numbers_).events.size());
    }

    edm::EDGetTokenT<edm::MergeableCounter> count_ = consumes<edm::InLumi>(edm::InputTag("things"));
    edm::EDGetTokenT<Numbers> numbers_ = consumes<edm::InRun>(edm::InputTag("things"));
    edm::EDGetTokenT<int> offset_ = consumes<edm::InRun>(edm::InputTag("things:offset"));
  };

  /// Puts `size` numbers that do not compress. The first event can be made to wait until the others have stopped.
  class NoiseMaker : public edm::global::EDProducer<> {
  public:
    explicit NoiseMaker(edm::ParameterSet const& parameters)
        : size_(parameters.getParameter<unsigned>("size")),
          killAt_(parameters.getUntrackedParameter<int>("killAt", 0)),
          signal_(parameters.getUntrackedParameter<int>("signal", SIGKILL)),
          stalls_(parameters.getUntrackedParameter<bool>("stalls", false)) {}

  private:
    void produce(edm::StreamID, edm::Event& event, edm::EventSetup const&) const override {
      if (numberOf(event) == killAt_)
        std::raise(signal_);
      ++calls_;
      if (stalls_ && numberOf(event) == 1) {
        for (int before = 0; std::exchange(before, calls_) != calls_;)
          ::usleep(300'000);
        say("overtaken by", calls_ - 1);
      }
      std::vector<unsigned> noise(size_, numberOf(event));
      unsigned* const values = noise.data();
      for (unsigned index = 1; index < size_ && !stalls_; ++index)
        values[index] = values[index - 1] * 1664525 + 1013904223;
      event.emplace(noise_, std::move(noise));
    }

    unsigned size_;
    int killAt_, signal_;
    bool stalls_;
    mutable std::atomic<int> calls_ = 0;
    edm::EDPutTokenT<std::vector<unsigned>> noise_ = produces();
  };

}  // namespace

DEFINE_FWK_MODULE(ThingMaker);
DEFINE_FWK_MODULE(ThingChecker);
DEFINE_FWK_MODULE(ThingPrinter);
DEFINE_FWK_MODULE(ScopePrinter);
DEFINE_FWK_MODULE(NoiseMaker);
