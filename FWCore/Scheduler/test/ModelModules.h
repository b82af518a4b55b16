#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "FWCore/Framework/interface/TriggerResults.h"
#include "FWCore/Scheduler/test/JobConfiguration.h"
#include "FWCore/Scheduler/test/Probe.h"
#include "FWCore/Scheduler/test/Transitions.h"

// Modules that behave as a model says, and note what the scheduler does with them.
namespace septum::test {

  /// Prints the current job with the reason, and ends the program.
  [[noreturn]] void fail(std::string const& reason);

  /// It orders nothing, so that it cannot hide a race from the thread sanitizer.
  class Counter {
  public:
    int add(int amount = 1) { return count_.fetch_add(amount, std::memory_order_relaxed); }
    int get() const { return count_.load(std::memory_order_relaxed); }

  private:
    std::atomic<int> count_ = 0;
  };

  /// Counts the calls that are inside something.
  struct Occupancy {
    void enter(unsigned limit, char const* what) {
      if (inside.add() >= int(limit) && limit > 0)
        fail(std::string("too many calls at a time for ") + what);
      if (limit == 1)
        ++unguarded;
    }
    void leave() { inside.add(-1); }

    Counter inside;
    /// Shows the thread sanitizer whether each call is ordered after the last.
    unsigned unguarded = 0;
  };

  /// All that is seen of one job.
  struct Record {
    explicit Record(JobModel const& model)
        : job(model),
          events(job.events + 1, std::vector<InEvent>(job.modules.size())),
          paths(job.events + 1, std::vector<edm::HLTPathStatus>(job.paths.size())),
          log(2 * job.modules.size() * (12 * job.events + 4 * (job.lumiCount + 4) * (job.streams + 1))),
          modules(job.modules.size()),
          fatalCalls(job.modules.size()),
          lumiCalls(job.modules.size() * internal::phaseCount * (job.streams + 1)),
          streamEvents((job.modules.size() + 1) * job.streams),
          lumiOf(job.events + 1) {
      for (auto const& id : job.items)
        lumiOf[id.event()] = id.luminosityBlock();
      for (ModuleModel const& module : job.modules)
        mayOverlap |= module.batchSize > 0;
    }

    /// What a module keeps for a stream; one past the last module, what a service does.
    std::atomic<Value>& streamEvent(std::size_t module, unsigned stream) {
      return streamEvents[module * job.streams + stream];
    }

    struct InEvent {
      unsigned acquires = 0, stages = 0, calls = 0;
      Value value = 0;
      bool hasWorked = false, hasLeftWork = false;
      /// While the event is between `acquire` and its event method.
      unsigned stream = 0;
    };
    /// The begin or the end of a call.
    struct Entry {
      Call call;
      bool isReturn, hasThrown;
    };

    JobModel const& job;
    std::thread::id const mainThread = std::this_thread::get_id();
    /// By event number.
    std::vector<std::vector<InEvent>> events;
    std::vector<std::vector<edm::HLTPathStatus>> paths;
    std::vector<Entry> log;
    Counter logSize, liveProducts, outsideWork;
    std::vector<Occupancy> modules;
    /// The last is the one that legacy modules share.
    Occupancy resources[JobModel::resourceCount + 1], source;
    std::vector<Counter> fatalCalls;
    /// For each module, phase and stream. A lumi is known by its count, since its number may come back.
    std::vector<Counter> lumiCalls;
    std::vector<std::atomic<Value>> streamEvents;
    /// By event number.
    std::vector<unsigned> lumiOf;
    /// Whether the events of a stream may overlap in a way that modules can tell.
    bool mayOverlap = false;
  };
  inline Record* record = nullptr;

  struct Product {
    /// It may point into what its module keeps for the stream's current event.
    explicit Product(Value given, std::atomic<Value> const* streamState = nullptr)
        : value(given), state(streamState), event(state ? state->load(std::memory_order_relaxed) : 0) {
      record->liveProducts.add();
    }
    Product(Product const& other) : Product(other.value) {}
    ~Product() {
      if (state && state->load(std::memory_order_relaxed) != event)
        fail("a stream has moved on while a product of event " + std::to_string(event) + " points into its state");
      record->liveProducts.add(-1);
    }

    Value value;
    std::atomic<Value> const* state;
    Value event;
  };

  /// It counts as a product, and knows which event is at each position.
  struct ModelBatch : BatchState {
    Product life{0};
    std::vector<Value> events;
  };

  /// A thread outside the framework's pool.
  class Outside {
  public:
    static void post(std::function<void()> work) {
      static Outside& outside = *new Outside;
      std::lock_guard const lock(outside.mutex_);
      outside.queue_.push_back(std::move(work));
      outside.posted_.notify_one();
    }

  private:
    [[noreturn]] void serve() {
      for (;;) {
        std::unique_lock lock(mutex_);
        posted_.wait(lock, [this] { return !queue_.empty(); });
        auto const work = std::move(queue_.front());
        queue_.pop_front();
        lock.unlock();
        work();
      }
    }

    std::mutex mutex_;
    std::condition_variable posted_;
    std::deque<std::function<void()>> queue_;
    std::thread thread_{[this] { serve(); }};
  };

  class ModelScript {
  public:
    ModelScript(edm::ParameterSet const& parameters, edm::ConsumesCollector collector)
        : index_(parameters.getParameter<unsigned>("index")), job_(record->job), model_(job_.modules[index_]) {
      for (unsigned const input : model_.inputs)
        inputs_.emplace_back(labelOf(input), "", "TEST");
      // An output module has declared what it keeps.
      if (model_.role == Role::Output)
        return;
      for (auto const& tag : inputs_)
        collector.consumes<Product>(tag);
      if (model_.kind != Kind::Legacy)
        sourceToken_ = collector.consumes<Product>(source_);
      if (model_.readsDecisions)
        collector.consumes<edm::TriggerResults>(decisions_);
    }

    void transit(PhaseContext const& phaseContext) const {
      Visit const visit(*this, withLumiCounted(phaseContext));
      if (std::min(phaseContext.phase, partnerOf(phaseContext.phase)) <= Phase::BeginStream &&
          std::this_thread::get_id() != record->mainThread)
        fail(std::string(nameOf(phaseContext.phase)) + " is not called on the main thread");
      if (phaseContext.phase == model_.fatalPhase && record->fatalCalls[index_].add() == 0)
        throw cms::Exception(categories[int(Throws::Fatal)]);
    }

    void acquire(edm::Event const& event, edm::WaitingTaskHolder const& holder) const {
      Visit const visit(*this, phaseContextOf(event));
      Value const number = event.id().event();
      Record::InEvent& seen = record->events[number][index_];
      unsigned const stage = seen.stages++;
      if (stage == 0)
        prepare(event);
      else if (!std::exchange(seen.hasWorked, false) || seen.stream != event.streamID() || seen.value != digest(event))
        fail(labelOf(index_) + " is acquired again too early, on another stream, or with other inputs");
      bool const fails = job_.throwsEarly(index_, number) && stage == number % job_.stagesOf(index_, number);
      startWork({&seen}, mix(job_.seed + index_ + stage, number), fails, holder);
    }

    bool hasStagesLeft(edm::Event const& event) const {
      Value const number = event.id().event();
      return model_.batchSize == 0 && record->events[number][index_].stages < job_.stagesOf(index_, number);
    }

    void launch(Batch& batch, edm::WaitingTaskHolder const& holder) const {
      if (batch.size() == 0 || batch.size() > model_.batchSize)
        fail(labelOf(index_) + " gets a batch of " + std::to_string(batch.size()));
      edm::EventID const first = batch.event(0).id();
      Visit const visit(*this, {Phase::Event, internal::currentCall->phaseContext->stream, {first.run(), 0, 0}});
      auto state = std::make_unique<ModelBatch>();
      std::vector<Record::InEvent*> seen;
      for (std::size_t position = 0; position < batch.size(); ++position) {
        edm::Event const event = batch.event(position);
        if (event.run() != first.run())
          fail(labelOf(index_) + " gets a batch of two runs");
        state->events.push_back(event.id().event());
        seen.push_back(&prepare(event));
      }
      batch.forEachEvent([&, position = std::size_t{0}](edm::Event const& event) mutable {
        if (event.id().event() != state->events.at(position) || digest(event) != seen[position]->value)
          fail(labelOf(index_) + " sees other events when it visits its batch");
        ++position;
      });
      bool const fails =
          std::ranges::any_of(state->events, [&](Value event) { return job_.throwsEarly(index_, event); });
      batch.state = std::move(state);
      // What one event causes is thrown here, and not by the outside work.
      Value const choice = mix(job_.seed + index_, first.event()) % 6 * (job_.failsEveryBatch(index_) ? 1 : 3);
      // Each event is counted in the last launch that it is in.
      if (fails && choice % 3 == 0 && batch.size() > 1 && model_.throws != Throws::Fatal)
        for (Record::InEvent* event : seen)
          --event->acquires;
      startWork(seen, choice, fails, holder);
    }

    bool isBusy(edm::Event const& event) const { return record->events[event.id().event()][index_].hasLeftWork; }

    void drain(edm::Event const& event, edm::WaitingTaskHolder const& holder) const {
      Outside::post([holder, event, this] {
        if (!event.contains(sourceToken_))
          fail("an event is cleared before the work that " + labelOf(index_) + " has left");
        record->events[event.id().event()][index_].hasLeftWork = false;
      });
    }

    bool process(edm::Event const& event, edm::Event* writable) const {
      Visit const visit(*this, phaseContextOf(event));
      Value const number = event.id().event();
      Record::InEvent& seen = record->events[number][index_];
      ++seen.calls;
      Value const before = std::exchange(seen.value, digest(event));
      if (model_.isExternal() && (!seen.hasWorked || hasStagesLeft(event) || before != seen.value))
        fail(labelOf(index_) + " is called before its outside work is done, or with other inputs than in acquire");
      if (model_.batchSize > 0) {
        auto const [batch, position] = batches->placeInBatch(event);
        if (static_cast<ModelBatch const*>(batch)->events.at(position) != number)
          fail(labelOf(index_) + " is given another event's place in a batch");
      } else if (model_.isExternal() && seen.stream != event.streamID()) {
        fail(labelOf(index_) + " sees an event change its stream after acquire");
      }
      seen.hasLeftWork = model_.leavesWork && seen.value % 2 == 0;
      // With one stream, any module may keep such state.
      std::atomic<Value>* const state = !record->mayOverlap && (model_.keepsStreamState() || job_.streams == 1)
                                            ? &record->streamEvent(index_, event.streamID())
                                            : nullptr;
      if (state)
        state->store(number, std::memory_order_relaxed);
      if (writable)
        writable->emplace(output, seen.value, state);
      // Gives other threads the chance to do what they must not.
      if (seen.value % 256 == 0)
        std::this_thread::sleep_for(std::chrono::microseconds(250));
      if (job_.throwsAt(index_, number))
        throw error();
      return job_.verdictOf(seen.value);
    }

    edm::EDPutTokenT<Product> output;
    BatchedModule const* batches = nullptr;

  private:
    /// Logs a call, and checks that it overlaps with no more than it may.
    class Visit {
    public:
      Visit(ModelScript const& script, PhaseContext const& phaseContext) : script_(script) {
        unsigned const stream = phaseContext.stream == edm::StreamID::invalidStreamID() ? 0 : phaseContext.stream + 1;
        call_ = {script.index_, {phaseContext.phase, phaseContext.id.run(), phaseContext.id.luminosityBlock(), stream}};
        log(false);
        script_.forEachOccupancy([](Occupancy& place, unsigned limit, char const* what) { place.enter(limit, what); });
      }
      ~Visit() {
        script_.forEachOccupancy([](Occupancy& place, unsigned, char const*) { place.leave(); });
        log(true);
      }

    private:
      void log(bool isReturn) const {
        record->log.at(record->logSize.add()) = {call_, isReturn, std::uncaught_exceptions() > 0};
      }

      ModelScript const& script_;
      Call call_;
    };

    PhaseContext withLumiCounted(PhaseContext phaseContext) const {
      if (phaseContext.id.luminosityBlock() == 0)
        return phaseContext;
      unsigned const stream = phaseContext.stream == edm::StreamID::invalidStreamID() ? 0 : phaseContext.stream + 1;
      std::size_t const place =
          (index_ * internal::phaseCount + unsigned(phaseContext.phase)) * (job_.streams + 1) + stream;
      auto const lumi = static_cast<unsigned>(record->lumiCalls[place].add() + 1);
      if (phaseContext.id.luminosityBlock() != job_.lumiNumber(lumi))
        fail(labelOf(index_) + " gets its lumis out of order at " + nameOf(phaseContext.phase));
      phaseContext.id = {phaseContext.id.run(), lumi, 0};
      return phaseContext;
    }

    PhaseContext phaseContextOf(edm::Event const& event) const {
      unsigned const lumi = record->lumiOf[event.id().event()];
      if (event.getLuminosityBlock().id() != edm::LuminosityBlockID(event.getRun().run(), job_.lumiNumber(lumi)))
        fail(labelOf(index_) + " sees an event in another lumi or run than its own");
      return {Phase::Event, event.streamID(), {event.run(), model_.watchesLumis() ? lumi : 0, 0}};
    }

    Record::InEvent& prepare(edm::Event const& event) const {
      Record::InEvent& seen = record->events[event.id().event()][index_];
      ++seen.acquires;
      seen.value = digest(event);
      seen.stream = event.streamID();
      return seen;
    }

    /// `choice` says where the work is done, and where a failure is thrown.
    void startWork(std::vector<Record::InEvent*> const& events,
                   Value choice,
                   bool fails,
                   edm::WaitingTaskHolder const& given) const {
      bool const throwsHere = fails && choice % 3 == 0;
      record->outsideWork.add();
      auto work = [events, holder = given,
                   failure = fails && !throwsHere ? std::make_exception_ptr(error()) : nullptr]() mutable {
        for (Record::InEvent* seen : events)
          seen->hasWorked = true;
        record->outsideWork.add(-1);
        holder.doneWaiting(std::move(failure));
      };
      if (choice % 2 == 0)
        work();
      else
        Outside::post(std::move(work));
      if (throwsHere)
        throw error();
    }

    void forEachOccupancy(void (*action)(Occupancy&, unsigned, char const*)) const {
      action(record->modules[index_], model_.limit, "a module");
      if (model_.kind == Kind::Stream || model_.kind == Kind::StreamExternal)
        action(thisCopy_, 1, "one copy of a stream module");
      if (model_.kind == Kind::Legacy)
        action(record->resources[JobModel::resourceCount], 1, "the legacy modules");
      for (unsigned resource = 0; resource < JobModel::resourceCount; ++resource)
        if (std::ranges::count(model_.resources, resource) > 0)
          action(record->resources[resource], 1, "a shared resource");
    }

    cms::Exception error() const { return cms::Exception(categories[int(model_.throws)]); }

    Value digest(edm::Event const& event) const {
      auto const read = [&](edm::InputTag const& tag) {
        edm::Handle<Product> product;
        return event.getByLabel(tag, product) ? product->value : missing;
      };
      Value value = mix(read(source_), index_);
      for (auto const& tag : inputs_)
        value = mix(value, read(tag));
      if (edm::Handle<edm::TriggerResults> results; model_.readsDecisions && event.getByLabel(decisions_, results))
        for (unsigned path = 0; path < results->size(); ++path)
          value = mix(value, results->at(path));
      return value;
    }

    unsigned index_;
    JobModel const& job_;
    ModuleModel const& model_;
    std::vector<edm::InputTag> inputs_;
    edm::InputTag source_{"source", "", "TEST"}, decisions_{"TriggerResults", "", "TEST"};
    edm::EDGetTokenT<Product> sourceToken_;
    mutable Occupancy thisCopy_;
  };

}  // namespace septum::test
