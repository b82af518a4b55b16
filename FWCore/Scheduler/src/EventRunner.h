#pragma once

#include <atomic>
#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "FWCore/Scheduler/interface/Tally.h"
#include "FWCore/Scheduler/src/InFlightEvent.h"
#include "FWCore/Scheduler/src/Runtime.h"

namespace septum::internal {

  /// Takes one event at a time through the program's steps. A step that cannot be taken yet is put off, and the runner
  /// comes back to it once something has changed. EventRunner.cc orders the steps; EventCalls.cc makes the calls.
  class EventRunner {
  public:
    enum class Stop {
      AtLimit,
      /// It has to wait for a batch or a lumi, at `queueStep()`, and needs no stream meanwhile.
      AtQueue,
      /// It has to be run again, before any other, once `isWaiting` is false.
      Waiting,
    };

    /// What a module is doing for the event on another thread, or outside the job.
    enum class Activity : unsigned char { None, InCall, AwaitingWork };

    /// The inbox's topics are the modules' ids.
    EventRunner(Runtime& runtime, Inbox& inbox, CallContext& context, PhaseContext const& phaseContext);
    ~EventRunner();

    /// An event that `isAlone` has its calls timed, and the long ones made on other threads.
    void beginGroup(bool isAlone, bool isLight);
    /// Makes one call for many events that have paused before it, or beyond. The caller has the module's resources.
    void runShared(std::span<InFlightEvent* const> events, Step const* step, PhaseContext& phaseContext);

    /// Takes the event's steps up to the limit.
    [[gnu::always_inline]] inline Stop run(InFlightEvent& event, Step const* limit);
    Step const* queueStep() const { return queueStep_; }
    bool isWaiting() const { return isWaiting_; }
    void receive(unsigned module);

    /// No further module is called for it.
    void abort(InFlightEvent& event) const;
    void noteBatchFailure(InFlightEvent& event, unsigned module, std::exception_ptr const& failure) const;
    edm::StreamContext streamContext(InFlightEvent const& event) const;
    /// Of the calls that were timed since the group began.
    double secondsInCalls() const;

    /// For any thread.
    Activity activityOf(unsigned module) const { return activities_[module].load(std::memory_order_relaxed); }

    /// Only with `keepsTally`.
    std::optional<Tally> tally;
    /// Where `LeaveLumi` notes its events, and the lumi that it gives them.
    std::vector<OrdinalSpan>* leftLumis = nullptr;
    ProductStore* standInLumi = nullptr;

  private:
    class OpenCall;

    struct CallResult {
      Mark mark = Mark::NotRun;
      std::exception_ptr thrown = {};
      std::uint64_t ticks = 0;
    };

    /// The one place where an event method is called.
    [[gnu::always_inline]] Mark invoke(Step const& step, ProductStore& store, CallContext& context) const {
      context.module = &step.ports.module->description();
      edm::Event event(store, step.ports);
      return step.process(*copies_[step.module], event, setup_) ? Mark::Passed : Mark::Rejected;
    }
    static void finish(InFlightEvent& event, Step const& step, Mark mark) {
      event.marks[step.module] = mark;
      *event.endOfDone++ = &step;
    }

    // Each of these returns the next step to take, or null if the event stops at a queue.
    Step const* takeCarefully(InFlightEvent& event, Step const* step, Step const* limit);
    Step const* decide(InFlightEvent& event, Step const* step);
    Step const* select(InFlightEvent& event, Step const* step);
    Step const* call(InFlightEvent& event, Step const* step);
    Step const* drain(InFlightEvent& event, Step const* step);
    Step const* stopAtQueue(InFlightEvent& event, Step const* step);

    void setHoldsResources(bool holds);
    std::uint64_t drawRandom() { return random_ = random_ * 6364136223846793005ULL + 1442695040888963407ULL; }
    void putOff(InFlightEvent& event, Step const* step);
    /// After the last step. False if the event has to wait before it goes back to those that were put off.
    bool prepareReturn(InFlightEvent& event);
    bool hasOpenCalls() const { return !halfDone_.empty(); }
    bool checksOrder(InFlightEvent const& event) const { return event.flags.isOutOfOrder || !program_.isOrdered; }
    bool hasInputs(InFlightEvent const& event, unsigned module) const;
    bool hasEarlyInputs(unsigned module, unsigned producer) const;
    bool haveEnded(InFlightEvent const& event, std::vector<unsigned> const& paths) const;
    void endPath(InFlightEvent& event, Step const& step, Mark outcome, unsigned position);
    void announcePath(InFlightEvent const& event, unsigned path, edm::HLTPathStatus const* ended);
    void makeCareful(InFlightEvent& event);

    /// `Mark::Idle` if the module may be called; otherwise what becomes of it.
    Mark refusal(InFlightEvent const& event, Module& module, bool isEventMethod);
    bool takeResources(InFlightEvent& event, Step const& step);
    bool isWorthSharing(unsigned module);
    void finishCarefully(InFlightEvent& event, Step const& step, Mark mark);
    void noteHalfDone(InFlightEvent& event, unsigned module);
    OpenCall& openCall(InFlightEvent& event, Step const& step);
    /// Makes a call on this thread. It may leave outside work behind.
    void callHere(InFlightEvent& event, Step const& step, bool acquires);
    void callElsewhere(OpenCall& call);
    /// For any thread: it changes nothing but the module's products. With a holder, the call is that of `acquire`.
    CallResult perform(Step const& step, InFlightEvent& event, CallContext& context, Completion* holder) const;
    void settle(InFlightEvent& event, Step const& step, CallResult const& result);
    void settle(OpenCall& call);
    /// Returns the module's mark.
    Mark fail(InFlightEvent& event, Step const& step, std::exception_ptr const& thrown);
    std::vector<std::string> contextOf(Step const& step) const;

    Runtime& runtime_;
    Program const& program_;
    Inbox& inbox_;
    CallContext& context_;
    PhaseContext const& phaseContext_;
    edm::EventSetup const setup_;
    edm::EDConsumerBase* const* copies_ = nullptr;

    /// The `Step::Care` that keeps a call from being plain: for all of the group, and for the current event.
    unsigned char groupCare_ = 0, care_ = 0;
    bool const isObserved_;
    bool shares_ = false, isTimed_ = false, holdsResources_ = false, isStopping_ = false;
    /// For how many groups this one's times stand.
    unsigned timeWeight_ = 1;
    std::uint64_t ticksInCalls_ = 0, random_ = 0;

    // Only one event at a time has steps that were put off.
    Step const* firstPutOff_ = nullptr;
    std::vector<unsigned> undecidedPaths_;
    /// A long call that goes to another thread only if there turns out to be something else to do.
    OpenCall* heldBack_ = nullptr;
    /// The modules that must be finished on this stream: after `acquire`, or with a place in a resource's queue.
    std::vector<unsigned> halfDone_;
    /// How many posts are to come.
    unsigned awaited_ = 0;
    bool isWaiting_ = false, hasProgressed_ = false;
    Step const* queueStep_ = nullptr;

    // By module.
    std::vector<std::unique_ptr<OpenCall>> openCalls_;
    std::vector<std::atomic<Activity>> activities_;
  };

  inline void addOrdinals(std::vector<OrdinalSpan>& spans, std::uint64_t first, std::uint64_t count) {
    if (!spans.empty() && spans.back().end == first)
      spans.back().end += count;
    else
      spans.push_back({first, first + count});
  }

  EventRunner::Stop EventRunner::run(InFlightEvent& event, Step const* limit) {
    Mark* const marks = event.marks;
    care_ = groupCare_ | event.flags.care;
    Step const* step = event.next;
    for (;;) {
      while (step < limit) {
        bool const isPlain = (step->care() & care_) == 0;
        if (isPlain && step->op == Op::Call && marks[step->module] == step->mark) [[likely]] {
          Mark mark = Mark::Idle;
          try {
            mark = invoke(*step, event, context_);
          } catch (...) {
            mark = fail(event, *step, std::current_exception());
          }
          finish(event, *step++, mark);
        } else if (isPlain && step->op == Op::Accept) {
          event.paths[step->path] = {edm::hlt::Pass, step->detail};
          ++step;
        } else if (isPlain && step->op == Op::Decide) {
          bool const rejects = marks[step->module] == step->mark;
          if (rejects)
            event.paths[step->path] = {edm::hlt::Fail, step->detail};
          step += rejects ? step->skip : 1;
        } else if (!(step = takeCarefully(event, step, limit))) {
          return Stop::AtQueue;
        }
      }
      context_.module = nullptr;
      if (!firstPutOff_) [[likely]] {
        event.next = step;
        return Stop::AtLimit;
      }
      if (!prepareReturn(event))
        return Stop::Waiting;
      step = event.next;
    }
  }

}  // namespace septum::internal
