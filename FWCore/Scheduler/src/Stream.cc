#include "FWCore/Scheduler/src/Stream.h"

namespace septum::internal {

  Stream::Stream(unsigned index,
                 Runtime& runtime,
                 Feed& feed,
                 Scopes& scopes,
                 Dispatcher* dispatcher,
                 std::function<void()> onRest)
      : id_(index),
        runtime_(runtime),
        feed_(feed),
        scopes_(scopes),
        onRest_(std::move(onRest)),
        passed_(feed.lastBoundary()),
        stock_(runtime, id_),
        event_(runtime, *this) {
    event_.store->index = index;
    if (dispatcher)
      carrier_.emplace(id_, event_.slot, runtime, feed, *dispatcher);
  }

  void Stream::resume(bool pauseAfterEvent) {
    pausesAfterEvent_ = pauseAfterEvent;
    event_.slot.driver().wake();
  }

  Stream::Next Stream::advance() {
    if (std::exchange(isInTransition_, false))
      event_.slot.clear();
    switch (stage_) {
      case Stage::EventDone:
        event_.end();
        stage_ = Stage::ClearEvent;
        if (pausesAfterEvent_)
          return rest();
        [[fallthrough]];
      case Stage::ClearEvent:
        event_.clear();
        stage_ = Stage::Fetch;
        // A stream that never has to wait would otherwise keep its thread for the whole job.
        if (++eventsInTurn_ % eventsPerTurn == 0 && runtime_.pool.hasSlotsWaiting())
          return Next::Yield;
        [[fallthrough]];
      case Stage::Fetch:
        return carrier_ ? carry() : fetch();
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
    while (isContested && stock_.take(event_.store)) {
      if (!runtime_.failures.any())
        return beginEvent();
      event_.discard();
    }
    if (isContested && !feed_.gate.take(event_.slot.driver()))
      return Next::Sleep;
    bool const hasEvent = !passed_->next && feed_.read(*event_.store);
    bool const hasBoundary = !hasEvent && passed_->next;
    if (isContested) {
      if (hasEvent && !pausesAfterEvent_)
        stock_.refill(feed_);
      feed_.gate.give();
    }

    if (!hasEvent)
      return hasBoundary ? reachBoundary() : rest();
    return beginEvent();
  }

  Stream::Next Stream::beginEvent() {
    progress_.note(*event_.store, id_);
    event_.begin(id_);
    stage_ = Stage::EventDone;
    return Next::Plan;
  }

  Stream::Next Stream::carry() {
    switch (carrier_->advance(*passed_, pausesAfterEvent_)) {
      case Carrier::Next::Again:
        return runtime_.pool.hasSlotsWaiting() && runtime_.options.streams > runtime_.options.threads ? Next::Yield
                                                                                                      : Next::Again;
      case Carrier::Next::Sleep:
        return Next::Sleep;
      case Carrier::Next::PassBoundary:
        return reachBoundary();
      default:
        return rest();
    }
  }

  Stream::Next Stream::reachBoundary() {
    passed_ = passed_->next;
    stage_ = passed_->isBegin ? Stage::Enter : Stage::StreamEnd;
    return Next::Again;
  }

  Stream::Next Stream::enter() {
    switch (scopes_.enter(*passed_->scope, event_.slot.driver())) {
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
    event_.slot.start(phase, *scope.store, id_);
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
