#pragma once

#include <vector>

#include "FWCore/Scheduler/src/EventSlot.h"

namespace septum::internal {

  class LaunchedBatch;

  /// The slot of an event in a job with batched modules. A stream carries it until it ends or joins a batch.
  class Passenger final : private Slot::Driver {
  public:
    explicit Passenger(Runtime& runtime) : event(runtime, *this) { event.slot.keep(); }

    /// Woken if the event gets that far on another thread, or later.
    Waiter carrier = {};
    /// Those that its products may point into.
    std::vector<LaunchedBatch*> batches;
    EventSlot event;

  private:
    Next advance() override {
      carrier.wake();
      return Next::HandedOver;
    }
  };

  using Passengers = std::vector<Passenger*>;

}  // namespace septum::internal
