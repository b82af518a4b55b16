// Modules that print their calls, and do in one of them what their parameters say.

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <ctime>
#include <mutex>
#include <thread>

#include "FWCore/Framework/interface/InputSource.h"
#include "FWCore/Scheduler/test/Probe.h"

namespace {

  using namespace septum::test;
  using namespace std::chrono_literals;

  /// Where calls wait for one another.
  class Rendezvous {
  public:
    static void meet(unsigned parties) {
      static Rendezvous place;
      std::unique_lock lock(place.mutex_);
      unsigned const complete = (place.arrivals_++ / parties + 1) * parties;
      place.arrived_.notify_all();
      if (!place.arrived_.wait_for(lock, 60s, [&] { return place.arrivals_ >= complete; }))
        throw cms::Exception("Alone") << "The other calls did not come.";
    }

  private:
    std::mutex mutex_;
    std::condition_variable arrived_;
    unsigned arrivals_ = 0;
  };

  thread_local bool isInParallelFor = false;

  void runParallelFor() {
    std::atomic<int> sum = 0;
    isInParallelFor = true;
    tbb::parallel_for(0, 16, [&](int i) {
      std::this_thread::sleep_for(isInParallelFor ? 50us : 500us);
      sum += i;
    });
    isInParallelFor = false;
    if (sum != 120)
      throw cms::Exception("WrongSum");
  }

  /// The depth is a parameter so that the compiler sees a way out.
  int recurse(long depth) { return depth == 0 ? 0 : recurse(depth - 1) + 1; }

  class Script {
  public:
    Script(edm::ParameterSet const& parameters, edm::ConsumesCollector collector)
        : label_(parameters.getParameter<std::string>("@module_label")),
          phase_(parameters.getUntrackedParameter<std::string>("at", "event")),
          actions_(parameters.getUntrackedParameter<Strings>("actions", {})),
          outsideActions_(parameters.getUntrackedParameter<Strings>("outsideActions", {})),
          events_(parameters.getUntrackedParameter<std::vector<unsigned>>("events", {})),
          firstEvent_(parameters.getUntrackedParameter<unsigned>("firstEvent", 0)),
          parties_(parameters.getUntrackedParameter<unsigned>("parties", 2)),
          modulo_(parameters.getUntrackedParameter<unsigned>("modulo", 1)),
          prints_(parameters.getUntrackedParameter<bool>("prints", true)) {
      for (auto const& label : parameters.getUntrackedParameter<Strings>("inputs", {}))
        inputs_.push_back(collector.consumes<int>(edm::InputTag(label)));
      perform("construction", {});
    }

    void transit(PhaseContext const& phaseContext) const { perform(nameOf(phaseContext.phase), phaseContext.id); }

    void acquire(edm::Event const& event, edm::WaitingTaskHolder const& holder) const {
      workOutside("outside", event.id(), holder);
      perform("acquire", event.id());
    }

    /// Prints the first event, and the size.
    void launch(septum::Batch& batch, edm::WaitingTaskHolder const& holder) const {
      workOutside("outside", batch.event(0).id(), holder);
      perform("launch", batch.event(0).id(), nullptr, nullptr, static_cast<int>(batch.size()));
    }

    bool isBusy(edm::Event const&) const { return true; }
    void drain(edm::Event const& event, edm::WaitingTaskHolder const& holder) const {
      workOutside("drain", event.id(), holder);
    }

    /// Puts one more than the sum of its inputs; a missing one counts as 0.
    bool process(edm::Event const& event, edm::Event* writable) const {
      int sum = 1;
      for (auto const& token : inputs_)
        if (auto const input = event.getHandle(token))
          sum += *input;
      perform("event", event.id(), &event, writable, sum);
      if (writable)
        writable->emplace(output, sum);
      return event.id().event() % modulo_ == 0;
    }

    edm::EDPutTokenT<int> output;
    septum::BatchedModule const* batches = nullptr;

  private:
    void workOutside(char const* phase, edm::EventID const& id, edm::WaitingTaskHolder const& given) const {
      std::thread([this, holder = given, phase, id]() mutable {
        try {
          perform(phase, id);
        } catch (...) {
          holder.doneWaiting(std::current_exception());
        }
      }).detach();
    }

    void perform(std::string const& phase,
                 edm::EventID const& id,
                 edm::Event const* event = nullptr,
                 edm::Event* writable = nullptr,
                 int value = 0) const {
      if (isInParallelFor)
        throw cms::Exception("Nested") << "The module runs inside another's parallel_for.";
      auto const print = [&](char const* what) {
        std::printf("%s|%s|%u:%u:%llu|%d\n", label_.c_str(), what, id.run(), id.luminosityBlock(), id.event(), value);
        std::fflush(stdout);
      };
      if (prints_)
        print(phase.c_str());
      if (id.event() < firstEvent_ || (!events_.empty() && std::ranges::count(events_, id.event()) == 0))
        return;
      for (auto const& action : phase == phase_ ? actions_ : phase == "outside" ? outsideActions_ : Strings()) {
        act(action, event, writable);
        print(("did " + action).c_str());
      }
    }

    void act(std::string const& action, edm::Event const* event, edm::Event* writable) const {
      if (action == "meet")
        Rendezvous::meet(parties_);
      else if (action == "nap")
        std::this_thread::sleep_for(100ms);
      else if (action == "hang")
        std::this_thread::sleep_for(1h);
      else if (action == "await input")
        std::getchar();
      else if (action == "parallel_for")
        runParallelFor();
      else if (action == "await idleness")
        awaitIdleness();
      else if (action == "get")
        event->get(inputs_.at(0));
      else if (action == "put undeclared")
        writable->put(std::make_unique<float>());
      else if (action == "put null")
        writable->put(std::unique_ptr<int>());
      else if (action == "segfault")
        std::raise(SIGSEGV);
      else if (action == "abort")
        std::abort();
      else if (action == "overflow")
        recurse(-1);
      else
        throwAs(action);
    }

    /// Waits for a spell in which the process is idle, however long a busy machine takes to get there.
    static void awaitIdleness() {
      for (int attempt = 0; attempt < 100; ++attempt) {
        std::clock_t const before = std::clock();
        std::this_thread::sleep_for(200ms);
        if (std::clock() - before < CLOCKS_PER_SEC / 200)
          return;
      }
      throw cms::Exception("NeverIdle");
    }

    [[noreturn]] void throwAs(std::string const& what) const {
      if (what == "std::exception")
        throw std::runtime_error("a standard one");
      if (what == "bad_alloc")
        throw std::bad_alloc();
      if (what == "string")
        throw std::string("plain words");
      if (what == "int")
        throw 42;
      if (what.starts_with('8'))
        throw edm::Exception(edm::errors::ErrorCodes(std::stoi(what)));
      throw cms::Exception(what) << "Thrown by " << label_ << '.';
    }

    std::string label_, phase_;
    Strings actions_, outsideActions_;
    std::vector<unsigned> events_;
    unsigned firstEvent_, parties_, modulo_;
    bool prints_;
    std::vector<edm::EDGetTokenT<int>> inputs_;
  };

  class ScriptedSource : public edm::ProducerSourceBase {
  public:
    ScriptedSource(edm::ParameterSet const& parameters, edm::InputSourceDescription const& description)
        : ProducerSourceBase(parameters, description, false), script_(parameters, consumesCollector()) {}

  private:
    bool setRunAndEventInfo(edm::EventID&, edm::TimeValue_t&, edm::EventAuxiliary::ExperimentType&) override {
      return true;
    }
    void produce(edm::Event& event) override { script_.process(event, nullptr); }
    void beginJob() override { script_.transit({Phase::BeginJob}); }
    void beginRun(edm::Run&) override { script_.transit({Phase::GlobalBeginRun}); }
    void beginLuminosityBlock(edm::LuminosityBlock&) override { script_.transit({Phase::GlobalBeginLumi}); }
    void endJob() override { script_.transit({Phase::EndJob}); }

    Script script_;
  };

  class ScriptedTimes : public edm::global::EDProducer<> {
  public:
    explicit ScriptedTimes(edm::ParameterSet const&) {}

  private:
    void produce(edm::StreamID, edm::Event& event, edm::EventSetup const&) const override {
      std::printf("times %u %u %llu %llu %llu\n", event.run(), event.luminosityBlock(), event.id().event(),
                  event.time().value(), event.getLuminosityBlock().beginTime().value());
    }
  };

  using ScriptedGlobal = Probe<Watching<edm::global::EDProducer>, Script>;
  using ScriptedStream = Probe<edm::stream::EDFilter<>, Script>;
  using ScriptedOne = Probe<edm::one::EDAnalyzer<edm::one::WatchRuns, edm::one::WatchLuminosityBlocks>, Script>;
  using ScriptedLimited = Probe<Watching<edm::limited::EDProducer>, Script>;
  using ScriptedLegacy = Probe<edm::EDAnalyzer, Script>;
  using ScriptedExternal = Probe<edm::stream::EDProducer<edm::ExternalWork>, Script>;
  using ScriptedBatched = BatchedProbe<Probe<edm::global::EDProducer<>, Script>>;
  using ScriptedQuiet = QuietProbe<edm::stream::EDProducer<>, Script>;
  using ScriptedOutput = Probe<edm::one::OutputModule<>, Script>;

}  // namespace

DEFINE_FWK_INPUT_SOURCE(ScriptedSource);
DEFINE_FWK_MODULE(ScriptedTimes);
DEFINE_FWK_MODULE(ScriptedGlobal);
DEFINE_FWK_MODULE(ScriptedStream);
DEFINE_FWK_MODULE(ScriptedOne);
DEFINE_FWK_MODULE(ScriptedLimited);
DEFINE_FWK_MODULE(ScriptedLegacy);
DEFINE_FWK_MODULE(ScriptedExternal);
DEFINE_FWK_MODULE(ScriptedBatched);
DEFINE_FWK_MODULE(ScriptedQuiet);
DEFINE_FWK_MODULE(ScriptedOutput);
