#pragma once

#include <vector>

#include "FWCore/Scheduler/src/Dispatcher.h"
#include "FWCore/Scheduler/src/Progress.h"

namespace septum::internal {

  /// What a stream does between boundaries in a job with batched modules: it takes turns from the dispatcher, and
  /// carries their events one after another.
  class Carrier {
  public:
    enum class Next { Again, Sleep, PassBoundary, Rest };

    Carrier(edm::StreamID id, Slot& stream, Runtime& runtime, Feed& feed, Dispatcher& dispatcher);

    /// With `pauseAfterEvent`, it rests when an event has ended, and keeps that event's products.
    Next advance(Boundary const& passed, bool pauseAfterEvent);
    ProductStore& pausedEvent() const { return turn_.events[turn_.done]->store; }

  private:
    enum class Stage { Idle, AwaitingEvent, Paused };
    /// Events that have ended, and that their batch has yet to hear of.
    struct Ended {
      LaunchedBatch* batch = nullptr;
      std::size_t count = 0;
    };

    void read();
    Next carry(bool pauseAfterEvent);
    // These are false if the stream will be woken when the event is back.
    [[gnu::always_inline]] inline bool begin(Passenger& passenger, CallScope& scope, bool needsSlot);
    [[gnu::always_inline]] inline bool leaveBatch(Passenger& passenger, CallScope& scope, std::size_t index);
    [[gnu::always_inline]] inline bool follow(Stop const* stop, Passenger& passenger, CallScope& scope);
    bool leaveRoute(Stop const& stop, Passenger& passenger);
    bool runSlot(Passenger& passenger);
    /// False if the event has ended and is kept for the pause.
    [[gnu::always_inline]] inline bool putDown(Passenger* passenger, bool pauseAfterEvent);
    [[gnu::always_inline]] inline void release(Passenger* passenger);
    void startClock();
    [[gnu::always_inline]] inline bool isOverdue(std::size_t done);
    double elapsedSeconds() const;
    void endTurn();

    edm::StreamID id_;
    /// The stream's own slot. It shows the watchdog the calls on a route.
    Slot& stream_;
    Runtime& runtime_;
    Feed& feed_;
    Dispatcher& dispatcher_;
    Stop const* firstStop_;
    ProgressLog progress_;
    edm::EDConsumerBase* const* copies_;
    edm::EventSetup setup_;
    Occasion occasion_;
    /// By a call on a route, until the slot takes it over.
    std::exception_ptr thrown_;
    Stage stage_ = Stage::Idle;
    Turn turn_;
    Dispatcher::Clock::time_point started_;
    /// After how many events the clock is read again.
    std::size_t nextLook_ = 1;
    /// By lane. Counted here first, so that no event needs an atomic operation.
    std::vector<Ended> ended_;
  };

}  // namespace septum::internal
