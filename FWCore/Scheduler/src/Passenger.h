#pragma once

#include <vector>

#include "FWCore/Scheduler/src/EventSlot.h"

namespace septum::internal {

  class LaunchedBatch;
  struct Stop;

  /// The slot of an event in a job with batched modules. A stream carries it until it ends or joins a batch.
  class Passenger final : private Slot::Driver {
  public:
    explicit Passenger(Runtime& runtime) : event(runtime, *this), store(*event.store) { event.slot.keep(); }

    EventSlot event;
    // An event that follows a route touches only these.
    ProductStore& store;
    /// Where it is; null if it uses the slot.
    Stop const* stop = nullptr;
    /// Those that its products may point into.
    std::vector<LaunchedBatch*> batches;
    /// Woken if the slot gets that far on another thread, or later.
    Waiter carrier = {};

  private:
    Next advance() override {
      carrier.wake();
      return Next::HandedOver;
    }
  };

  using Passengers = std::vector<Passenger*>;

}  // namespace septum::internal
