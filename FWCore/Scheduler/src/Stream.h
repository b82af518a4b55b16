#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "FWCore/Scheduler/src/Carrier.h"
#include "FWCore/Scheduler/src/EventSlot.h"
#include "FWCore/Scheduler/src/Feed.h"
#include "FWCore/Scheduler/src/Stock.h"

namespace septum::internal {

  /// Takes a slot through the job: over every boundary of a run or lumi, and through the events that it gets between.
  class Stream final : private Slot::Driver {
  public:
    /// `onRest` is called when the stream has reached the job's end, or has paused. Only a job with batched modules
    /// has a `dispatcher`.
    Stream(unsigned index,
           Runtime& runtime,
           Feed& feed,
           Scopes& scopes,
           Dispatcher* dispatcher,
           std::function<void()> onRest);

    /// With `pauseAfterEvent`, it rests after one event and keeps that event's products.
    void resume(bool pauseAfterEvent);

    Slot const& slot() const { return event_.slot; }
    ProductStore& pausedEvent() const { return carrier_ ? carrier_->pausedEvent() : *event_.store; }

  private:
    enum class Stage {
      Fetch,
      EventDone,
      ClearEvent,
      Enter,
      GlobalBeginDone,
      StreamBegin,
      StreamEnd,
      StreamEndDone,
      GlobalEndDone,
    };

    static constexpr unsigned eventsPerTurn = 16;

    Next advance() override;
    /// Inline, because every event pays for these calls.
    [[gnu::always_inline]] inline Next fetch();
    [[gnu::always_inline]] inline Next beginEvent();
    Next carry();
    Next reachBoundary();
    Next enter();
    Next transit(Phase forRun, Phase forLumi, Stage after);
    void signalGlobal(bool isBefore);
    Next rest();

    edm::StreamID id_;
    Runtime& runtime_;
    Feed& feed_;
    Scopes& scopes_;
    std::function<void()> onRest_;
    std::shared_ptr<Boundary> passed_;
    Stage stage_ = Stage::Fetch;
    bool pausesAfterEvent_ = false, isInTransition_ = false;
    unsigned eventsInTurn_ = 0;
    Stock stock_;
    ProgressLog progress_;
    EventSlot event_;
    std::optional<Carrier> carrier_;
  };

}  // namespace septum::internal
