#pragma once

#include "FWCore/Scheduler/src/EventRunner.h"

namespace septum::internal {

  /// What a module is waiting for in a worker's current event. It posts the module's id when that has happened.
  class EventRunner::OpenCall final : public Completion, public Runnable {
  public:
    enum class Kind : unsigned char { Resource, EventMethod, Acquire, WorkLeft };

    OpenCall(EventRunner& runner, unsigned module) : waiter{&runner.inbox_, module}, runner_(runner) {}

    /// Makes the call, on a thread that does not own the worker.
    void run() override;

    Waiter const waiter;
    Kind kind = Kind::Resource;
    InFlightEvent* event = nullptr;
    Step const* step = nullptr;
    CallResult result;
    /// Whether the worker's own thread has returned from `acquire`, whose work is awaited.
    bool isOnlyAwaited = false;
    /// While it waits for a resource.
    Mark markBefore = Mark::Idle;
    unsigned resourcesTaken = 0;

  private:
    void completed() noexcept override { waiter.wake(); }

    EventRunner& runner_;
  };

}  // namespace septum::internal
