#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "FWCore/Scheduler/src/Inbox.h"
#include "FWCore/Scheduler/src/Runtime.h"
#include "FWCore/Scheduler/src/Tally.h"

namespace septum::internal {

  /// Executes one plan at a time, for an event, a lumi or a run. One thread at a time owns it, and so changes it
  /// without locks; the others `post` to it. Slot.cc has the loop, and SlotCalls.cc all that is off its fast path.
  class alignas(64) Slot {
    enum class Status : unsigned char { Idle, Active, Waiting, Done };
    static constexpr unsigned none = ~0U;

    /// Of one node.
    struct Progress {
      /// Where it goes on.
      Step const* next = nullptr;
      /// How many nodes and posts it is waiting for.
      unsigned pending = 0;
      /// The first of the steps that wait for it; `nextWaiter_` links the rest.
      unsigned firstWaiter = none;
      /// The node that started it, for error messages.
      unsigned starter = none;
      Status status = Status::Idle;
      Outcome outcome = Outcome::NotRun;
    };

  public:
    /// How far an event has got, when nothing has failed or had to wait.
    struct Checkpoint {
      /// The one to take next; null at the end.
      Step const* step = nullptr;
      std::vector<unsigned> ready = {}, touched = {};
      std::vector<edm::HLTPathStatus> paths = {};
      std::vector<std::pair<unsigned, Progress>> nodes = {};
      std::vector<std::pair<unsigned, unsigned>> nextWaiters = {};
    };

    /// Decides what a slot does next.
    class Driver {
    public:
      enum class Next {
        /// A plan has been started.
        Plan,
        /// Nothing is to be done until `driver()` is woken.
        Sleep,
        /// Other slots get their turn first.
        Yield,
        /// The driver is to be asked again at once.
        Again,
        /// The slot has been given to another thread, and must not be touched.
        HandedOver,
      };

      /// Called whenever the plan has ended, or the event can join a batch.
      virtual Next advance() = 0;

    protected:
      ~Driver() = default;
    };

    /// What a module is doing for this slot, for the watchdog.
    enum class Activity : unsigned char { None, InCall, AwaitingWork };

    Slot(Runtime& runtime, Driver& driver);
    ~Slot();

    // For the driver.
    void start(Phase phase, ProductStore& store, edm::StreamID stream);
    /// Tells the modules that want to know that the event has ended.
    void announceEnd();
    /// Resets what the last plan used. For an event, that includes its modules' products.
    void clear();
    Waiter driver() { return {this, driverNode_}; }
    edm::StreamContext streamContext() const;

    /// The calling thread owns the slot. Returns when it no longer does.
    void run();

    // For a slot that goes from stream to stream. Its owner is whoever has it, and needs no post to become that.
    void keep();
    /// Like `run`. True if it got as far as it can at once; otherwise the driver is called when it has.
    bool runInPlace() {
      if (!execute())
        return false;
      if (outsideWaits_ == 0) [[likely]]
        return true;
      run();
      return false;
    }
    /// The `Gather` step to deal with next; null if the event has ended. An event is in one batch at a time.
    Step const* awaitedBatch() const { return gathering_.empty() ? nullptr : gathering_.back(); }
    inline void leaveBatch(edm::StreamID stream, std::exception_ptr const& failure);

    // For routes.
    /// Goes to the next step that does more than order the nodes, as if the one at `from` had had that outcome. Starts
    /// afresh if `from` is null. The slot is good for nothing else afterwards.
    Checkpoint scout(ProductStore& store, Checkpoint const* from, Outcome outcome);
    /// Like `start`, for an event that has got so far without a slot. `thrown` comes from the call at that step.
    void takeOver(ProductStore& store,
                  edm::StreamID stream,
                  Checkpoint const& checkpoint,
                  std::exception_ptr const& thrown);
    void timeNextEvent() { eventsStarted_ = 0; }
    bool isObserved() const { return isObserved_; }
    /// Tells the watchdog what the activities are for.
    void show(Phase phase, edm::EventID const& id) {
      constexpr auto relaxed = std::memory_order_relaxed;
      observed_.serial.store(++plansStarted_, relaxed);
      observed_.phase.store(phase, relaxed);
      observed_.runAndLumi.store(edm::LuminosityBlockID(id.run(), id.luminosityBlock()).value(), relaxed);
      observed_.event.store(id.event(), relaxed);
    }

    // For any thread.
    void setActivity(unsigned module, Activity now) { states_[module].activity.store(now, std::memory_order_relaxed); }
    void post(unsigned node);
    Activity activityOf(unsigned module) const { return states_[module].activity.load(std::memory_order_relaxed); }
    /// May mix two occasions if the slot is just moving on.
    Occasion observedOccasion() const;
    /// Counts the plans that it has started, so it also tells apart events with equal ids.
    std::uint64_t observedSerial() const { return observed_.serial; }

    /// Only with `keepsTally`.
    std::optional<Tally> tally;

  private:
    struct NodeState : Progress {
      std::atomic<Activity> activity = Activity::None;
    };

    class Work;
    /// What becomes of a node, and of the thread, after a careful call.
    enum class After { GoOn, Wait, SlotIsGone };

    /// Runs nodes until none is ready, or the event can join a batch. False if the thread has lost the slot meanwhile.
    bool execute();
    void restore(Checkpoint const& checkpoint);
    void collectMail();
    void receive(unsigned node);
    void release(unsigned firstWaiter);
    void endPath(unsigned path, Outcome outcome, unsigned position);
    void abandon(unsigned node);

    void parkForOutside(unsigned node, Step const* next);
    /// False if the node has to wait.
    bool drain(unsigned node, Step const*& step, CallScope& scope);
    void settleDrain(unsigned module);
    bool isSelected(unsigned node, Selection const& selection);
    bool mayCall(unsigned node, Step const& step);
    After callCarefully(unsigned node, Step const& step, CallScope& scope);
    bool call(unsigned node, Op op, CallScope& scope);
    bool isWorthSharing(Node const& node);
    void noteDuration(unsigned node, double seconds, bool judgesLength);
    /// True if the node goes on to its next step.
    bool settle(unsigned node, Step const& step);
    void fail(unsigned node, std::exception_ptr const& thrown);
    std::vector<std::string> contextOf(unsigned node) const;
    void announcePath(unsigned path, edm::HLTPathStatus const* ended);
    unsigned firstFailureOn(unsigned path, unsigned lastPosition) const;
    void endPathCarefully(unsigned path, Outcome outcome, unsigned position);

    Runtime& runtime_;
    Driver& driver_;
    Plan const* plan_ = nullptr;
    ProductStore* store_ = nullptr;
    edm::EDConsumerBase* const* copies_ = nullptr;
    Occasion occasion_;
    edm::EventSetup setup_;

    std::vector<NodeState> states_;
    std::vector<unsigned> nextWaiter_;
    /// The nodes that can go on, and those that are to be reset. No node is in either twice.
    std::vector<unsigned> ready_, touched_;
    unsigned readyCount_ = 0, touchedCount_ = 0;
    /// How many nodes wait for a post.
    unsigned outsideWaits_ = 0;
    std::vector<Step const*> gathering_;

    /// Keeps calls off the fast path: because they are observed or timed, or follow a failure.
    bool isCareful_ = false;
    bool isObserved_, hasFailures_ = false;
    /// After a failure that stops the job, no further module is called for this event.
    bool isAborted_ = false;
    /// Whether a node has waited for a post since the event got its stream.
    bool hasParked_ = false;
    bool isScouting_ = false, isDriverParked_ = true;
    unsigned driverNode_;
    std::uint64_t plansStarted_ = 0, eventsStarted_ = 0;

    /// By module: what it threw, and its outside work if it has any.
    std::vector<std::exception_ptr> thrown_;
    std::vector<std::unique_ptr<Work>> work_;
    std::unique_ptr<Work> leftWork_;
    std::uint64_t random_ = 0;

    struct {
      std::atomic<std::uint64_t> serial, runAndLumi, event;
      std::atomic<Phase> phase;
    } observed_ = {};
    Inbox inbox_;
  };

  void Slot::leaveBatch(edm::StreamID stream, std::exception_ptr const& failure) {
    Step const* const gather = gathering_.back();
    gathering_.pop_back();
    occasion_.stream = stream;
    hasParked_ = false;
    copies_ = runtime_.schedule.copiesFor(stream);
    NodeState& state = states_[gather->node];
    state.status = Status::Active;
    // The `Settle` in between is only for failures.
    state.next = gather + 2;
    ready_[readyCount_++] = gather->node;
    // A failed job ends promptly, however many events are in flight.
    if (runtime_.failures.any()) [[unlikely]] {
      isCareful_ = hasFailures_ = isAborted_ = true;
    } else if (failure) [[unlikely]] {
      thrown_[gather->node] = failure;
      --state.next;
    }
  }

  /// Tells the slot when a module's outside work is done.
  class Slot::Work final : public Completion {
  public:
    explicit Work(Waiter waiter) : waiter_(waiter) {}

  private:
    void completed() noexcept override { waiter_.wake(); }

    Waiter waiter_;
  };

}  // namespace septum::internal
