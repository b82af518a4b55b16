#include "FWCore/Scheduler/src/EventRunner.h"

#include <algorithm>

#include "FWCore/Scheduler/src/OpenCall.h"

namespace septum::internal {

  EventRunner::EventRunner(Runtime& runtime, Inbox& inbox, CallContext& context, PhaseContext const& phaseContext)
      : runtime_(runtime),
        program_(runtime.schedule.program),
        inbox_(inbox),
        context_(context),
        phaseContext_(phaseContext),
        setup_(runtime.schedule.conditions, edm::Transition::Event),
        isObserved_(runtime.schedule.observers.ofCalls || runtime.schedule.observers.ofPathEnds),
        openCalls_(runtime.schedule.modules.size()),
        activities_(openCalls_.size()) {
    if (runtime.options.keepsTally)
      tally.emplace(runtime.schedule.modules.size(), runtime.schedule.paths);
  }

  EventRunner::~EventRunner() = default;

  void EventRunner::beginGroup(bool isAlone, bool isLight) {
    copies_ = runtime_.schedule.copiesFor(phaseContext_.stream);
    shares_ = isAlone && runtime_.options.threads > 1 && runtime_.options.sharing != Sharing::Never;
    // Reading the time would take a good part of a light event's own, so a few such groups stand for all.
    constexpr unsigned oneIn = 16;
    timeWeight_ = isLight && !shares_ ? oneIn : 1;
    isTimed_ = shares_ || (tally && (drawRandom() >> 32) % timeWeight_ == 0);
    ticksInCalls_ = 0;
    setHoldsResources(false);
  }

  void EventRunner::setHoldsResources(bool holds) {
    holdsResources_ = holds;
    groupCare_ = Step::hasWriteLimit | Step::isRequested | (holds ? 0 : Step::takesResources) |
                 (isObserved_ || isTimed_ || !program_.isOrdered ? Step::forCarefulEvents : 0);
  }

  void EventRunner::runShared(std::span<InFlightEvent* const> events, Step const* step, PhaseContext& phaseContext) {
    setHoldsResources(true);
    bool const hasFailed = runtime_.failures.any();
    constexpr std::size_t ahead = 4;
    for (std::size_t index = 0; index < events.size(); ++index) {
      InFlightEvent& event = *events[index];
      // Every other stream may be waiting for this loop.
      if (index + 2 * ahead < events.size()) {
        events[index + 2 * ahead]->prefetchItself();
        events[index + ahead]->prefetch();
      }
      phaseContext.subject = &event.identity;
      if (hasFailed || isStopping_) [[unlikely]]
        abort(event);
      // Its inputs are there, and it needs nothing else, so it cannot wait.
      run(event, step + 1);
    }
    setHoldsResources(false);
  }

  void EventRunner::makeCareful(InFlightEvent& event) {
    event.flags.care = Step::forCarefulEvents;
    care_ |= Step::forCarefulEvents;
  }

  void EventRunner::abort(InFlightEvent& event) const {
    event.flags.care = Step::forCarefulEvents;
    event.flags.hasFailures = event.flags.isAborted = true;
  }

  void EventRunner::noteBatchFailure(InFlightEvent& event, unsigned module, std::exception_ptr const& failure) const {
    event.flags.care = Step::forCarefulEvents;
    event.batchFailures.emplace_back(module, failure);
  }

  edm::StreamContext EventRunner::streamContext(InFlightEvent const& event) const {
    return {phaseContext_.stream, edm::StreamContext::Transition::kEvent,         event.identity.whole().id(),
            edm::RunIndex(0),     edm::LuminosityBlockIndex(event.parent->index), event.identity.time(),
            &runtime_.process};
  }

  Step const* EventRunner::takeCarefully(InFlightEvent& event, Step const* step, Step const* limit) {
    context_.module = nullptr;
    switch (step->op) {
      case Op::Call:
        return isDone(event.marks[step->module]) ? step + 1 : call(event, step);
      case Op::Accept:
      case Op::Decide:
        return decide(event, step);
      case Op::Guard:
        return event.paths[step->path].wasrun() || std::ranges::count(undecidedPaths_, step->path) > 0
                   ? step + step->skip
                   : step + 1;
      case Op::Announce:
        // The index tells that it has been announced, should the event come back here.
        if (edm::HLTPathStatus& status = event.paths[step->path]; !status.wasrun() && status.index() == 0) {
          status = {edm::hlt::Ready, 1};
          announcePath(event, step->path, nullptr);
        }
        return step + 1;
      case Op::Select:
        return select(event, step);
      case Op::EnterLumi:
        if (event.flags.isInLumi)
          return step + 1;
        return firstPutOff_ ? limit : stopAtQueue(event, step);
      case Op::LeaveLumi:
        // A later call that is under way on another thread may be looking at the lumi.
        if (awaited_ > 0 && event.flags.isInLumi)
          putOff(event, step);
        if (!firstPutOff_ && std::exchange(event.flags.isInLumi, false)) {
          event.parent = standInLumi;
          addOrdinals(*leftLumis, event.ordinal, 1);
        }
        return step + 1;
      default:
        return firstPutOff_ ? limit : drain(event, step);
    }
  }

  Step const* EventRunner::decide(InFlightEvent& event, Step const* step) {
    if (event.paths[step->path].wasrun())
      return step + step->skip;
    if (checksOrder(event) || event.flags.hasFailures) {
      auto const& entries = runtime_.schedule.paths.all()[step->path].entries;
      unsigned failure = Step::none;
      for (unsigned position = entries.empty() ? 0 : step->detail + 1;
           position-- > 0 && entries[position].segment == entries[step->detail].segment;) {
        Mark const mark = event.marks[entries[position].module];
        if (!isDone(mark)) {
          putOff(event, step);
          undecidedPaths_.push_back(step->path);
          return step + step->skip;
        }
        failure = mark == Mark::Failed ? position : failure;
      }
      if (failure != Step::none) {
        endPath(event, *step, Mark::Failed, failure);
        return step + step->skip;
      }
    }
    if (step->op == Op::Decide && event.marks[step->module] != step->mark)
      return step + 1;
    endPath(event, *step, step->op == Op::Accept ? Mark::Passed : Mark::Rejected, step->detail);
    return step + step->skip;
  }

  void EventRunner::endPath(InFlightEvent& event, Step const& step, Mark outcome, unsigned position) {
    edm::HLTPathStatus& status = event.paths[step.path];
    status = {outcome == Mark::Passed     ? edm::hlt::Pass
              : outcome == Mark::Rejected ? edm::hlt::Fail
                                          : edm::hlt::Exception,
              position};
    hasProgressed_ = true;
    if (runtime_.schedule.observers.ofPathEnds)
      announcePath(event, step.path, &status);
  }

  void EventRunner::announcePath(InFlightEvent const& event, unsigned index, edm::HLTPathStatus const* ended) {
    using Type = edm::PathContext::PathType;
    Paths const& paths = runtime_.schedule.paths;
    Path const& path = paths.all()[index];
    auto const id = static_cast<unsigned>(index - (path.isEndPath ? paths.triggerNames().size() : 0));
    runtime_.failures.attempt("Telling the services of a path", [&] {
      edm::StreamContext const stream = streamContext(event);
      edm::PathContext const context(path.name, &stream, id, path.isEndPath ? Type::kEndPath : Type::kPath);
      if (ended)
        runtime_.registry.postPathEventSignal_.emit(stream, context, *ended);
      else
        runtime_.registry.prePathEventSignal_.emit(stream, context);
    });
  }

  Step const* EventRunner::select(InFlightEvent& event, Step const* step) {
    if (isDone(event.marks[step->module]))
      return step + step->skip;
    if (checksOrder(event) && !haveEnded(event, program_.needs[step->module].paths)) {
      putOff(event, step);
      return step + step->skip;
    }
    Mark mark = Mark::NotRun;
    try {
      if (program_.selections[step->detail].accepts(event)) {
        event.bindLateProducts();
        return step + 1;
      }
    } catch (...) {
      mark = fail(event, *step, std::current_exception());
    }
    finishCarefully(event, *step, mark);
    return step + step->skip;
  }

  Step const* EventRunner::stopAtQueue(InFlightEvent& event, Step const* step) {
    event.flags.hasOvertaken |= firstPutOff_ != nullptr;
    event.next = firstPutOff_ ? std::exchange(firstPutOff_, nullptr) : step;
    undecidedPaths_.clear();
    queueStep_ = step;
    return nullptr;
  }

  void EventRunner::putOff(InFlightEvent& event, Step const* step) {
    firstPutOff_ = firstPutOff_ ? firstPutOff_ : step;
    event.flags.isOutOfOrder = true;
    makeCareful(event);
  }

  bool EventRunner::prepareReturn(InFlightEvent& event) {
    event.next = std::exchange(firstPutOff_, nullptr);
    undecidedPaths_.clear();
    if (OpenCall* const call = std::exchange(heldBack_, nullptr); call && awaited_ > 0) {
      callElsewhere(*call);
    } else if (call) {
      callHere(event, *call->step, call->kind == OpenCall::Kind::Acquire);
      return true;
    }
    // In an ordered program a step waits for those before it, and a batch also for the posts that are to come.
    if (std::exchange(hasProgressed_, false) && (!program_.isOrdered || awaited_ == 0))
      return true;
    isWaiting_ = true;
    return false;
  }

  bool EventRunner::haveEnded(InFlightEvent const& event, std::vector<unsigned> const& paths) const {
    return std::ranges::all_of(paths, [&](unsigned path) { return event.paths[path].wasrun(); });
  }

  bool EventRunner::hasInputs(InFlightEvent const& event, unsigned module) const {
    auto const isSettled = [&](unsigned producer) {
      if (event.marks[producer] != Mark::Idle)
        return isDone(event.marks[producer]) || hasEarlyInputs(module, producer);
      auto const places = runtime_.schedule.paths.placesOf(producer);
      return !places.empty() &&
             std::ranges::all_of(places, [&](Place const& place) { return event.paths[place.path].wasrun(); });
    };
    Program::Needs const& needs = program_.needs[module];
    return haveEnded(event, needs.paths) && std::ranges::all_of(needs.producers, isSettled);
  }

}  // namespace septum::internal
