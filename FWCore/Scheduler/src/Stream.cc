#include "FWCore/Scheduler/src/Stream.h"

#include <algorithm>

#include "FWCore/MessageLogger/src/Logging.h"
#include "FWCore/Scheduler/src/Progress.h"

namespace septum::internal {

  Stream::Stream(unsigned index, Runtime& runtime, Feed& feed, Scopes& scopes, std::function<void()> onRest)
      : id_(index),
        runtime_(runtime),
        feed_(feed),
        scopes_(scopes),
        onRest_(std::move(onRest)),
        event_(runtime.schedule.catalog.makeStore(edm::InEvent)),
        sourcePorts_(runtime.schedule.source().state.ports),
        passed_(feed.lastBoundary()),
        isWatched_(!runtime.registry.preEventSignal_.empty() || !runtime.registry.postEventSignal_.empty()),
        reportInterval_(reportInterval(progressCategory)),
        slot_(runtime, *this) {
    event_->index = index;
  }

  void Stream::resume(bool pauseAfterEvent) {
    pausesAfterEvent_ = pauseAfterEvent;
    slot_.driver().wake();
  }

  Stream::Next Stream::advance() {
    if (std::exchange(isInTransition_, false))
      slot_.clear();
    switch (stage_) {
      case Stage::EventDone:
        endEvent();
        if (pausesAfterEvent_)
          return rest();
        [[fallthrough]];
      case Stage::ClearEvent:
        clearEvent();
        // A stream that never has to wait would otherwise keep its thread for the whole job.
        if (++eventsInTurn_ % eventsPerTurn == 0 && runtime_.pool.hasSlotsWaiting())
          return Next::Yield;
        [[fallthrough]];
      case Stage::Fetch:
        return fetch();
      case Stage::Enter:
        return enter();
      case Stage::GlobalBeginDone:
        signalGlobal(false);
        scopes_.opened(*passed_->scope);
        [[fallthrough]];
      case Stage::StreamBegin:
        return transit(Phase::StreamBeginRun, Phase::StreamBeginLumi, Stage::Fetch);
      case Stage::StreamEnd:
        return transit(Phase::StreamEndRun, Phase::StreamEndLumi, Stage::StreamEndDone);
      case Stage::StreamEndDone:
        if (!scopes_.leave(*passed_->scope))
          break;
        signalGlobal(true);
        return transit(Phase::GlobalEndRun, Phase::GlobalEndLumi, Stage::GlobalEndDone);
      case Stage::GlobalEndDone:
        signalGlobal(false);
        scopes_.closed(*passed_->scope);
        break;
    }
    stage_ = Stage::Fetch;
    return Next::Again;
  }

  Stream::Next Stream::fetch() {
    // With one thread, nobody else can be at the gate.
    bool const isContested = runtime_.options.threads > 1;
    if (isContested && !feed_.gate.take(slot_.driver()))
      return Next::Sleep;
    std::uint64_t const ordinal = passed_->next ? 0 : feed_.read(*event_);
    bool const hasBoundary = ordinal == 0 && passed_->next;
    if (hasBoundary)
      passed_ = passed_->next;
    if (isContested)
      feed_.gate.give();

    if (ordinal > 0)
      return startEvent(ordinal);
    if (!hasBoundary)
      return rest();
    stage_ = passed_->isBegin ? Stage::Enter : Stage::StreamEnd;
    return Next::Again;
  }

  Stream::Next Stream::startEvent(std::uint64_t ordinal) {
    if (reportInterval_ > 0 && (ordinal - 1) % reportInterval_ == 0)
      logProgress(ordinal, event_->identity.id(), id_);
    slot_.start(Phase::Event, *event_, id_);
    if (isWatched_) [[unlikely]]
      runtime_.failures.attempt("Telling the services of an event",
                                [&] { runtime_.registry.preEventSignal_.emit(slot_.streamContext()); });
    stage_ = Stage::EventDone;
    return Next::Plan;
  }

  void Stream::endEvent() {
    if (isWatched_) [[unlikely]]
      runtime_.failures.attempt("Telling the services of an event",
                                [&] { runtime_.registry.postEventSignal_.emit(slot_.streamContext()); });
    if (slot_.tally) [[unlikely]] {
      auto const paths = std::span(event_->paths).first(runtime_.schedule.paths.triggerNames().size());
      bool const passed = paths.empty() || std::ranges::any_of(paths, &edm::HLTPathStatus::accept);
      ++slot_.tally->events[passed ? Outcome::Passed : Outcome::Rejected];
    }
    stage_ = Stage::ClearEvent;
  }

  void Stream::clearEvent() {
    slot_.clear();
    event_->eraseOutputs(sourcePorts_);
    stage_ = Stage::Fetch;
  }

  Stream::Next Stream::enter() {
    switch (scopes_.enter(*passed_->scope, slot_.driver())) {
      case Scopes::Entry::Parked:
        return Next::Sleep;
      case Scopes::Entry::IsOpen:
        stage_ = Stage::StreamBegin;
        return Next::Again;
      default:
        signalGlobal(true);
        return transit(Phase::GlobalBeginRun, Phase::GlobalBeginLumi, Stage::GlobalBeginDone);
    }
  }

  Stream::Next Stream::transit(Phase forRun, Phase forLumi, Stage after) {
    Scope const& scope = *passed_->scope;
    Phase const phase = scope.isRun() ? forRun : forLumi;
    stage_ = after;
    if (runtime_.schedule.planFor(phase).isEmpty())
      return Next::Again;
    slot_.start(phase, *scope.store, id_);
    isInTransition_ = true;
    return Next::Plan;
  }

  void Stream::signalGlobal(bool isBefore) {
    using Kind = edm::GlobalContext::Transition;
    Scope const& scope = *passed_->scope;
    auto const emit = [&](Kind kind, auto const& pre, auto const& post) {
      edm::GlobalContext const context(kind, {scope.identity.run(), scope.identity.luminosityBlock()}, edm::RunIndex(0),
                                       scope.isRun() ? edm::LuminosityBlockIndex::invalidLuminosityBlockIndex()
                                                     : edm::LuminosityBlockIndex(scope.store->index),
                                       passed_->isBegin ? scope.identity.time() : scope.endTime, &runtime_.process);
      runtime_.failures.attempt("Telling the services of a run or lumi",
                                [&] { isBefore ? pre.emit(context) : post.emit(context); });
    };
    auto const& registry = runtime_.registry;
    if (scope.isRun() && passed_->isBegin)
      emit(Kind::kBeginRun, registry.preGlobalBeginRunSignal_, registry.postGlobalBeginRunSignal_);
    else if (scope.isRun())
      emit(Kind::kEndRun, registry.preGlobalEndRunSignal_, registry.postGlobalEndRunSignal_);
    else if (passed_->isBegin)
      emit(Kind::kBeginLuminosityBlock, registry.preGlobalBeginLumiSignal_, registry.postGlobalBeginLumiSignal_);
    else
      emit(Kind::kEndLuminosityBlock, registry.preGlobalEndLumiSignal_, registry.postGlobalEndLumiSignal_);
  }

  Stream::Next Stream::rest() {
    onRest_();
    return Next::Sleep;
  }

}  // namespace septum::internal
