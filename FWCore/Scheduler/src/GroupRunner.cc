#include "FWCore/Scheduler/src/GroupRunner.h"

#include <algorithm>

#include "FWCore/Planner/interface/Signalled.h"

namespace septum::internal {

  namespace {
    /// A group that has run for this long was thought lighter than it is.
    constexpr std::chrono::milliseconds overdue{4};

    /// Whether no step has been taken for its events yet.
    bool isStarting(Group const& group) { return group.isRange() || group.step == Step::none; }
  }  // namespace

  void GroupRunner::clear(InFlightEvent& event) const {
    event.clearExtras();
    Mark* const marks = event.marks;
    Step const** const first = event.done;
    // A product may point into those that were there before it.
    for (Step const** done = std::exchange(event.endOfDone, first); done != first;) {
      Step const& step = **--done;
      marks[step.module] = Mark::Idle;
      event.eraseOutputs(step.ports);
    }
    if (hasSourceProducts_) {
      if (event.origin)
        event.block().unbind(event, event.flags.hasLateProducts);
      else
        event.eraseOutputs(sourcePorts_);
    }
    for (edm::HLTPathStatus& path : event.paths)
      path.reset();
    event.flags = {};
    event.next = firstStep_;
  }

  void GroupRunner::releaseKept() {
    if (InFlightEvent* const event = std::exchange(kept_.event, nullptr)) {
      clear(*event);
      std::ranges::fill(event->batchPlaces, BatchPlace{});
      spare_.giveBack(*event);
      kept_.owner = {};
    }
  }

  GroupRunner::GroupRunner(Parts const& parts, Waiter self)
      : runtime_(parts.runtime),
        program_(runtime_.schedule.program),
        task_(parts.task),
        phaseContext_(parts.phaseContext),
        context_(parts.context),
        spare_(parts.spare),
        kept_(parts.kept),
        standInLumi_(parts.standInLumi),
        self_(self),
        firstStep_(program_.steps.data()),
        endOfSteps_(firstStep_ + program_.steps.size() - 1),
        sourcePorts_(runtime_.schedule.source().ports()),
        hasSourceProducts_(sourcePorts_.outputCount > 0),
        triggerPaths_(runtime_.schedule.paths.triggerNames().size()),
        mostPaused_(2 * parts.mostInCache),
        events_(runtime_, *self.inbox, context_, phaseContext_) {
    events_.leftLumis = &task_.leftLumis;
    events_.standInLumi = &standInLumi_;
    for (auto const& module : runtime_.schedule.modules)
      if (module->output)
        outputs_.push_back(module.get());
  }

  void GroupRunner::begin() {
    Group const& group = task_.group;
    Observers const& observers = runtime_.schedule.observers;
    events_.beginGroup(task_.isAlone, task_.isLight);
    stage_ = 0;
    stream_ = task_.stream;
    size_ = group.size();
    stages_ = size_ > 1 || !task_.isAlone ? 1 + 2 * program_.sharedCalls.size() : 1;
    task_.eventsRun = task_.eventsEnded = 0;
    tick_ = runtime_.tick.load(std::memory_order_relaxed);
    isAborted_ = runtime_.failures.any();
    isStartSpecial_ = observers.ofEvents || group.lumi || isAborted_ || !program_.visitsEveryEvent ||
                      (!group.isRange() && !group.arrivals.empty()) ||
                      (isStarting(group) && progress_.mayHaveLine(group.firstOrdinal(), size_)) ||
                      std::ranges::any_of(group.arrivals, [](auto const& each) { return !!each.batch->failure; });
    isEndSpecial_ = observers.ofEvents || events_.tally || !outputs_.empty() || program_.lumis.isTracked ||
                    kept_.isWanted || !program_.visitsEveryEvent || program_.hasAsyncModules;
    leavesRestOut_ = false;
    if (isAborted_)
      dropRest();
    attendStop();
  }

  void GroupRunner::attendStop() {
    if (leavesRestOut_ || !isStarting(task_.group) || !runtime_.isStopOverdue.load(std::memory_order_relaxed))
      return;
    leavesRestOut_ = isStartSpecial_ = true;
    dropRest();
  }

  GroupRunner::Progress GroupRunner::proceed() {
    for (;;) {
      std::size_t const nextCall = stage_ / 2;
      bool const isLast = stage_ + 1 == stages_;
      Step const* const limit = isLast ? endOfSteps_ : firstStep_ + program_.sharedCalls[nextCall];
      if (stage_ % 2 == 1) {
        if (!runSharedCall(limit))
          return Progress::WaitsForResource;
      } else if (!(stage_ == 0 ? runFirstStage() : runPaused(limit))) {
        return Progress::WaitsForEvent;
      }
      paused_.clear();
      paused_.swap(pausedAgain_);
      nextPaused_ = 0;
      stage_ = paused_.empty() ? 0 : stage_ + 1;
      if (stage_ == 0 && taken_ == size_)
        return Progress::Done;
    }
  }

  bool GroupRunner::runFirstStage() {
    Step const* const limit = stages_ == 1 ? endOfSteps_ : firstStep_ + program_.sharedCalls.front();
    if (current_ && !resume(*current_, limit))
      return false;
    return task_.group.isRange() ? startEvents<true>(limit) : startEvents<false>(limit);
  }

  template <bool isRange>
  bool GroupRunner::startEvents(Step const* limit) {
    std::atomic<unsigned> const& tick = runtime_.tick;
    InFlightEvent* const* const stores = task_.group.stores().data();
    while (taken_ != size_ && (tick_ == tick.load(std::memory_order_relaxed) || attendTick())) {
      std::size_t const position = taken_++;
      InFlightEvent& event = isRange ? spare_.take() : *stores[position];
      event.index = stream_;
      phaseContext_.subject = &event.identity;
      if constexpr (isRange) {
        bind(event, position);
        arrive(event, position);
      }
      if (isStartSpecial_) [[unlikely]]
        prepareRarely(event, position);

      EventRunner::Stop const stop = events_.run(event, limit);
      if (stop == EventRunner::Stop::AtLimit && limit == endOfSteps_) [[likely]]
        endEvent(event);
      else if (!putAside(event, stop))
        return false;
      else if (pausedAgain_.size() >= mostPaused_)
        break;
    }
    return true;
  }

  bool GroupRunner::resume(InFlightEvent& event, Step const* limit) {
    current_ = nullptr;
    EventRunner::Stop const stop = events_.run(event, limit);
    if (stop != EventRunner::Stop::AtLimit || limit != endOfSteps_)
      return putAside(event, stop);
    endEvent(event);
    return true;
  }

  inline bool GroupRunner::putAside(InFlightEvent& event, EventRunner::Stop stop) {
    if (stop == EventRunner::Stop::AtLimit)
      pausedAgain_.push_back(&event);
    else if (stop == EventRunner::Stop::AtQueue)
      leaveForQueue(event);
    else
      current_ = &event;
    return stop != EventRunner::Stop::Waiting;
  }

  bool GroupRunner::runPaused(Step const* limit) {
    for (; nextPaused_ < paused_.size(); ++nextPaused_) {
      InFlightEvent& event = *paused_[nextPaused_];
      // An event that has had to wait is in the middle of a call, which other threads may be describing.
      if (!current_)
        phaseContext_.subject = &event.identity;
      if (isAborted_ || (isAborted_ = runtime_.failures.any())) [[unlikely]]
        events_.abort(event);
      if (!resume(event, limit))
        return false;
    }
    return true;
  }

  bool GroupRunner::runSharedCall(Step const* step) {
    Module const& module = *runtime_.schedule.modules[step->module];
    auto const isDue = [&](InFlightEvent const* event) {
      return event->next == step && !isDone(event->marks[step->module]);
    };
    if (std::ranges::none_of(paused_, isDue)) {
      paused_.swap(pausedAgain_);
      return true;
    }
    // It may have woken on another core, and nobody should wait while its events follow it there.
    if (wasParked_)
      std::ranges::for_each(paused_, &InFlightEvent::prefetch);
    wasParked_ = !runtime_.resources.takeAll(module, resourcesTaken_, self_, Resources::patienceForGroup);
    if (wasParked_)
      return false;
    events_.runShared(paused_, step, phaseContext_);
    runtime_.resources.giveAll(module);
    paused_.swap(pausedAgain_);
    return true;
  }

  inline void GroupRunner::bind(InFlightEvent& event, std::size_t position) {
    Group const& group = task_.group;
    group.prepare(event, position, group.lumi ? *group.lumi->store : standInLumi_);
    auto const action = [&] { group.range.block->bind(event, group.range.first + static_cast<unsigned>(position)); };
    context_.module = &sourcePorts_.module->description();
    try {
      if (runtime_.schedule.observers.ofSource) [[unlikely]]
        signalled(runtime_.registry.preSourceEventSignal_, runtime_.registry.postSourceEventSignal_, action,
                  phaseContext_.stream);
      else
        action();
    } catch (...) {
      failReading(event);
    }
  }

  void GroupRunner::failReading(InFlightEvent& event) {
    runtime_.failures.record(std::current_exception(), {"Reading from " + describe(sourcePorts_.module->description()),
                                                        "Processing " + describe(phaseContext_)});
    ++runtime_.tick;
    events_.abort(event);
  }

  inline void GroupRunner::arrive(InFlightEvent& event, std::size_t position) const {
    for (auto const& [batch, first] : task_.group.arrivals) {
      event.marks[batch->module] = Mark::Prepared;
      event.batchPlaces[batch->index] = {batch->state.get(), first + static_cast<unsigned>(position)};
    }
  }

  void GroupRunner::prepareRarely(InFlightEvent& event, std::size_t position) {
    Group const& group = task_.group;
    if (!group.isRange()) {
      // Those that come back from a large batch have left the cache.
      if (auto const stores = group.stores(); position + 8 < stores.size() && !group.arrivals.empty()) {
        stores[position + 8]->prefetchWhole();
        stores[position + 4]->prefetchAfterBatch();
      }
      arrive(event, position);
    }
    context_.module = nullptr;
    bool hasFailedBatch = false;
    for (auto const& [batch, first] : group.arrivals)
      if (batch->failure && !isAborted_) {
        events_.noteBatchFailure(event, batch->module, batch->failure);
        hasFailedBatch = true;
      }
    if (group.lumi) {
      event.flags.isInLumi = true;
      event.parent = group.lumi->store;
    }
    bool const isLeftOut = isAborted_ || leavesRestOut_;
    if (isLeftOut)
      events_.abort(event);
    if (!isStarting(group))
      return;
    if (!isLeftOut && progress_.mayBeDue(event.ordinal))
      try {
        progress_.note(event, phaseContext_.stream);
      } catch (...) {
        failReading(event);
      }
    // No module would look at the others, so this one stands for them.
    if (!program_.visitsEveryEvent && !hasFailedBatch && !isLeftOut) {
      weight_ = std::min(size_ - position, progress_.untilNext(event.ordinal));
      taken_ = position + weight_;
    }
    if (runtime_.schedule.observers.ofEvents)
      tell(runtime_.registry.preEventSignal_, event);
  }

  template <class Signal>
  void GroupRunner::tell(Signal const& signal, InFlightEvent const& event) {
    runtime_.failures.attempt("Telling the services of an event", [&] { signal.emit(events_.streamContext(event)); });
  }

  bool GroupRunner::attendTick() {
    tick_ = runtime_.tick.load(std::memory_order_relaxed);
    if (!isAborted_ && runtime_.failures.any()) {
      isAborted_ = isStartSpecial_ = true;
      dropRest();
    }
    attendStop();
    // Other streams may have gone on to the next lumi already.
    bool const isTiedToStream = task_.group.lumi && program_.lumis.isWatchedByStreams;
    if (taken_ > 0 && !isAborted_ && !isTiedToStream && runtime_.options.threads > 1 &&
        Clock::now() - task_.started > overdue)
      size_ = taken_;
    return taken_ < size_;
  }

  // An event that has been in a batch must still wait for that batch's work.
  void GroupRunner::dropRest() {
    Group const& group = task_.group;
    if (group.step != Step::none)
      return;
    for (; taken_ < size_; ++taken_) {
      std::uint64_t const ordinal = group.firstOrdinal() + taken_;
      if (!group.isRange()) {
        clear(*group.stores()[taken_]);
        spare_.giveBack(*group.stores()[taken_]);
      }
      addOrdinals(ended_, ordinal, 1);
      if (program_.lumis.isTracked)
        addOrdinals(task_.leftLumis, ordinal, 1);
    }
  }

  void GroupRunner::endEvent(InFlightEvent& event) {
    if (isEndSpecial_) [[unlikely]] {
      noteEnd(event);
      if (kept_.isWanted)
        return;
    }
    clear(event);
    spare_.giveBack(event);
  }

  void GroupRunner::noteEnd(InFlightEvent& event) {
    std::uint64_t const weight = std::exchange(weight_, 1);
    if (!outputs_.empty())
      addOrdinals(ended_, event.ordinal, weight);
    if (program_.lumis.isTracked && !program_.lumis.isLeftEarly)
      addOrdinals(task_.leftLumis, event.ordinal, weight);
    if (runtime_.schedule.observers.ofEvents)
      tell(runtime_.registry.postEventSignal_, event);
    if (events_.tally)
      count(event, weight);
    if (kept_.isWanted) {
      kept_.event = &event;
      kept_.owner = task_.group.offshoot();
    } else if (program_.hasAsyncModules) {
      // Otherwise an event that skips a batch would seem to have the work of an earlier one.
      std::ranges::fill(event.batchPlaces, BatchPlace{});
    }
  }

  inline void GroupRunner::count(InFlightEvent const& event, std::uint64_t weight) {
    Tally& tally = *events_.tally;
    for (Step const* const* done = event.done; done != event.endOfDone; ++done)
      tally.modules[(*done)->module][event.marks[(*done)->module]] += weight;
    if (event.flags.isAborted && !event.flags.stopsJob)
      return;
    bool hasPassed = triggerPaths_ == 0;
    for (std::size_t path = 0; path < event.paths.size(); ++path) {
      edm::HLTPathStatus const status = event.paths[path];
      auto& ends = tally.pathEnds[path];
      (status.accept() ? ends.back()[Mark::Passed]
                       : ends[status.index()][status.error() ? Mark::Failed : Mark::Rejected]) += weight;
      hasPassed |= status.accept() && path < triggerPaths_;
    }
    tally.events[hasPassed ? Mark::Passed : Mark::Rejected] += weight;
  }

  void GroupRunner::leaveForQueue(InFlightEvent& event) {
    auto const step = static_cast<unsigned>(events_.queueStep() - firstStep_);
    if (event.origin && events_.queueStep()->op == Op::Call)
      try {
        event.bindLateProducts();
      } catch (...) {
        failReading(event);
      }
    auto& waiting = task_.waiting;
    auto group = std::ranges::find(waiting.rbegin(), waiting.rend(), step, &Group::step);
    if (group == waiting.rend() || group->events.back()->ordinal > event.ordinal) {
      waiting.push_back(task_.group.offshoot());
      group = waiting.rbegin();
      group->step = step;
      group->lumi = event.flags.isInLumi ? task_.group.lumi : nullptr;
    }
    group->events.push_back(&event);
    group->isInOrder &= !event.flags.hasOvertaken && !event.flags.hasFailures && event.batchFailures.empty();
  }

  void GroupRunner::end() {
    task_.eventsRun = task_.eventsEnded = taken_;
    task_.sharedSeconds = events_.secondsInCalls();
    for (Group const& group : task_.waiting)
      task_.eventsEnded -= group.size();
    for (Module const* module : outputs_) {
      context_.module = &module->description();
      try {
        module->output->eventsEnded(task_.stream, ended_);
      } catch (...) {
        runtime_.failures.record(std::current_exception(),
                                 {"Calling method for module " + describe(module->description())});
      }
    }
    context_.module = nullptr;
    ended_.clear();
    if (taken_ == task_.group.size())
      task_.group.clear();
    else
      task_.group.dropFront(taken_);
    taken_ = 0;
    spare_.trim();
  }

}  // namespace septum::internal
