#pragma once

#include <oneapi/tbb/spin_mutex.h>

#include <deque>
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <vector>

#include "FWCore/Scheduler/src/CostEstimate.h"
#include "FWCore/Scheduler/src/LaunchedBatch.h"
#include "FWCore/Scheduler/src/SourceReader.h"

namespace septum::internal {

  /// Holds all the work that no worker has, and picks what is done next. Thread-safe; it calls no module but to ask
  /// whether an output is full.
  class Dispatcher {
  public:
    enum class Answer { Work, Sleep, Yield };
    static constexpr std::size_t anyNumber = ~std::size_t{0};

    /// `onRest` is called, by any thread, when nothing more can be done.
    Dispatcher(Runtime& runtime, std::function<void()> onRest);

    /// Before the start. It is asleep.
    void addWorker(Waiter worker) { asleep_.push_back(worker); }
    /// Sets the workers going. They read at most so many events.
    void start(std::size_t events);

    /// Once at rest: whether the source has ended, with all its events, lumis and runs.
    bool hasFinished() const { return hasReadAll_ && inFlight_ == 0 && !scopes_.holdsUpReading(0); }

    /// Takes the results of a worker's task, and gives it the next. `isWoken` if that is what brought it here.
    Answer exchange(Task& task, Waiter worker, bool isWoken, bool mayYield);
    void takeBack(LaunchedBatch& batch);
    /// For the main thread: launches overdue batches, and wakes a worker if work has been left lying.
    void attend();

    /// Calls `visit` with each batch that waits for its module's outside work.
    void forEachAwaitedBatch(std::function<void(LaunchedBatch const&)> const& visit);

    std::uint64_t eventsEnded() const { return ended_.load(std::memory_order_relaxed); }
    SourceReader& reader() { return reader_; }
    EventPool& events() { return events_; }
    ProductStore& standInLumi() const { return scopes_.standInLumi(); }

  private:
    static constexpr std::size_t largestRandomGroup = 8;

    /// By the ordinal of their first event.
    using Groups = std::multimap<std::uint64_t, Group>;

    struct Choice {
      Task::Kind kind = Task::Kind::None;
      unsigned stream = 0;
      Transition transition = {};
      Groups* from = nullptr;
      Lumi* lumi = nullptr;
    };

    /// Changes nothing.
    Choice choose(unsigned preferredStream);
    std::optional<unsigned> freeStream(unsigned preferred, Lumi const* inside) const;
    bool mayRead() const;
    void assign(Task& task, Choice const& choice);
    void assignGroup(Task& task, Groups& from, Lumi* lumi);
    void assignReading(Task& task);
    bool isBrief(Task const& task);
    std::size_t limitInFlight() const;
    std::size_t groupSizeAfter(unsigned step);
    CostEstimate& costAfter(unsigned step);

    /// True if the task has become that of running what it has read.
    bool absorb(Task& task);
    bool absorbReading(Task& task, double seconds);
    void absorbBatch(LaunchedBatch& batch);
    double mostEventsForHost() const;
    /// Sends a batch's groups to the next batched module, if they can go there as they are.
    void passOn(BatchQueue const& from, std::vector<Group> groups);
    static void add(Groups& groups, Group group);
    void route(Group group);
    void enqueue(Group group);
    BatchQueue& queueAt(unsigned step);
    void makeBatch(BatchQueue& queue, std::vector<Group> groups);
    void cutOverdue();
    /// When nothing else can happen, launches a batch that is not full. False if there is none.
    bool cutAtStandstill();
    /// Whom to wake once the lock is released, if there is work for one more.
    std::optional<Waiter> recruit();

    Runtime& runtime_;
    Program const& program_;
    std::function<void()> const onRest_;
    /// Whether one thread does everything, one thing after another.
    bool const isLone_;
    EventPool events_;
    std::vector<Module const*> outputs_;

    alignas(64) tbb::spin_mutex mutex_;
    Clock::time_point now_;
    Scopes scopes_;
    SourceReader reader_;
    bool isReading_ = false, hasReadAll_ = false;
    std::size_t eventsAllowed_ = 0, inFlight_ = 0;
    std::atomic<std::uint64_t> ended_ = 0;

    Groups ready_, atLumi_;
    std::deque<BatchQueue> queues_;
    std::list<LaunchedBatch> toLaunch_, launched_;
    std::uint64_t batchesMade_ = 0;

    std::vector<bool> isStreamFree_;
    std::vector<Waiter> asleep_;
    /// Workers that are not asleep, and whether one of them has yet to ask for its first task.
    unsigned awake_ = 0;
    bool isRecruiting_ = false;

    /// Of groups from the source, from a lumi's gate, and from each batched module.
    CostEstimate sourceCost_, lumiCost_;
    std::vector<CostEstimate> batchCosts_;
    CostEstimate transitionCost_;
    std::uint64_t random_ = 0;
  };

}  // namespace septum::internal
