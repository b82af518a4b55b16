#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "FWCore/Scheduler/src/Feed.h"
#include "FWCore/Scheduler/src/Slot.h"

namespace septum::internal {

  /// Takes a slot through the job: over every boundary of a run or lumi, and through the events that it gets between.
  class Stream final : private Slot::Driver {
  public:
    /// `onRest` is called when the stream has reached the job's end, or has paused.
    Stream(unsigned index, Runtime& runtime, Feed& feed, Scopes& scopes, std::function<void()> onRest);

    /// With `pauseAfterEvent`, it rests after one event and keeps that event's products.
    void resume(bool pauseAfterEvent);

    Slot const& slot() const { return slot_; }
    ProductStore& event() const { return *event_; }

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
    // Inline, because every event pays for these calls.
    [[gnu::always_inline]] inline Next fetch();
    [[gnu::always_inline]] inline Next startEvent(std::uint64_t ordinal);
    [[gnu::always_inline]] inline void endEvent();
    [[gnu::always_inline]] inline void clearEvent();
    Next enter();
    Next transit(Phase forRun, Phase forLumi, Stage after);
    void signalGlobal(bool isBefore);
    Next rest();

    edm::StreamID id_;
    Runtime& runtime_;
    Feed& feed_;
    Scopes& scopes_;
    std::function<void()> onRest_;
    std::unique_ptr<ProductStore> event_;
    Ports sourcePorts_;
    std::shared_ptr<Boundary> passed_;
    Stage stage_ = Stage::Fetch;
    bool pausesAfterEvent_ = false, isInTransition_ = false, isWatched_;
    std::uint64_t reportInterval_;
    unsigned eventsInTurn_ = 0;
    Slot slot_;
  };

}  // namespace septum::internal
