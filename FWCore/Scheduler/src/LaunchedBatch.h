#pragma once

#include <atomic>
#include <exception>
#include <memory>

#include "FWCore/Framework/src/Batch.h"
#include "FWCore/Scheduler/src/Passenger.h"

namespace septum::internal {

  class Dispatcher;

  /// One call of a batched module. It deletes itself when the last of its events has ended, or it is halved.
  class LaunchedBatch final : private Completion {
  public:
    /// Whose thread hands it back.
    enum class From { Stream, Outside };

    LaunchedBatch(Dispatcher& dispatcher, unsigned itsLane, Passengers itsEvents)
        : lane(itsLane), events(std::move(itsEvents)), dispatcher_(dispatcher), unended_(events.size()) {}

    /// Calls the module. The events go back to the dispatcher when its holder is done.
    void launch(Runtime& runtime, edm::StreamID stream);
    void noteEnded(std::size_t eventCount);

    /// Which of the plan's batched modules it is for.
    unsigned const lane;
    Passengers const events;
    std::unique_ptr<BatchState> state;
    std::exception_ptr failure;

  private:
    ~LaunchedBatch() = default;

    void call(Runtime& runtime, Module& module, edm::StreamID stream);
    void completed() noexcept override;
    void handBack(From from);

    Dispatcher& dispatcher_;
    std::atomic<std::size_t> unended_;
    unsigned node_ = 0;
    bool isToBeHalved_ = false;
    std::vector<ProductStore*> stores_;
  };

}  // namespace septum::internal
