#pragma once

#include <atomic>
#include <vector>

#include "FWCore/Scheduler/interface/ProgressLog.h"
#include "FWCore/Scheduler/src/EventRunner.h"
#include "FWCore/Scheduler/src/Task.h"

namespace septum::internal {

  /// The last event of a job that is being stepped through, which keeps its products until it is released.
  struct KeptEvent {
    bool isWanted = false;
    InFlightEvent* event = nullptr;
    Group owner;
  };

  /// Runs a group's events until each has ended or waits in a queue. Where the program has shared calls, it takes as
  /// many events as fit in the cache through each stage together; otherwise one after the other.
  class GroupRunner {
  public:
    struct Parts {
      Runtime& runtime;
      Task& task;
      PhaseContext& phaseContext;
      CallContext& context;
      SpareEvents& spare;
      KeptEvent& kept;
      ProductStore& standInLumi;
      std::size_t mostInCache;
    };

    /// `self` is woken when a shared call's resource is free.
    GroupRunner(Parts const& parts, Waiter self);

    void begin();
    enum class Progress { Done, WaitsForEvent, WaitsForResource };
    Progress proceed();
    /// Tells the outputs, and lets go of what the events needed.
    void end();
    /// While the loop is at rest.
    void releaseKept();

    /// How many of the group's events have been started. Any thread may peek: a count that is out of date does no harm.
    [[gnu::no_sanitize("thread")]] std::size_t taken() const { return __atomic_load_n(&taken_, __ATOMIC_RELAXED); }
    EventRunner& events() { return events_; }
    EventRunner const& events() const { return events_; }

  private:
    /// Starts events until enough have paused for the next stage. False if one has to wait.
    bool runFirstStage();
    template <bool isRange>
    bool startEvents(Step const* limit);
    bool runPaused(Step const* limit);
    bool runSharedCall(Step const* step);

    inline void bind(InFlightEvent& event, std::size_t position);
    void failReading(InFlightEvent& event);
    inline void arrive(InFlightEvent& event, std::size_t position) const;
    void prepareRarely(InFlightEvent& event, std::size_t position);
    /// False if the rest of the group is to be left to others.
    bool attendTick();
    void attendStop();
    void dropRest();

    /// Runs it up to the limit, and deals with where it stops. False if it has to wait.
    bool resume(InFlightEvent& event, Step const* limit);
    /// For one that has not ended. False likewise.
    inline bool putAside(InFlightEvent& event, EventRunner::Stop stop);
    [[gnu::always_inline]] inline void endEvent(InFlightEvent& event);
    /// Makes it ready for the next event.
    [[gnu::always_inline]] inline void clear(InFlightEvent& event) const;
    void noteEnd(InFlightEvent& event);
    inline void count(InFlightEvent const& event, std::uint64_t weight);
    void leaveForQueue(InFlightEvent& event);
    template <class Signal>
    void tell(Signal const& signal, InFlightEvent const& event);

    Runtime& runtime_;
    Program const& program_;
    Task& task_;
    PhaseContext& phaseContext_;
    CallContext& context_;
    SpareEvents& spare_;
    KeptEvent& kept_;
    ProductStore& standInLumi_;
    Waiter const self_;
    Step const *const firstStep_, *const endOfSteps_;
    Ports const sourcePorts_;
    bool const hasSourceProducts_;
    std::size_t const triggerPaths_, mostPaused_;
    std::vector<Module const*> outputs_;
    /// Whether an event's start, or its end, is more than the usual.
    bool isStartSpecial_ = false, isEndSpecial_ = false;

    EventRunner events_;
    ProgressLog progress_;

    /// How many of the group's events it has taken, and will take.
    std::size_t taken_ = 0, size_ = 0;
    unsigned stream_ = 0, tick_ = 0;
    /// After a failure no event goes on; after a signal, only those that have started.
    bool isAborted_ = false, leavesRestOut_ = false;
    /// How many events the current one stands for.
    std::uint64_t weight_ = 1;
    /// The one that has to wait.
    InFlightEvent* current_ = nullptr;
    std::vector<OrdinalSpan> ended_;

    /// 0 in the first stage; from then on, odd for a shared call and even for the steps after it.
    std::size_t stage_ = 0, stages_ = 0;
    /// Those that have yet to go through this stage, from `nextPaused_` on, and those that have.
    std::vector<InFlightEvent*> paused_, pausedAgain_;
    std::size_t nextPaused_ = 0;
    unsigned resourcesTaken_ = 0;
    bool wasParked_ = false;
  };

}  // namespace septum::internal
