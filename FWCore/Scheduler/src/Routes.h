#pragma once

#include <deque>
#include <vector>

#include "FWCore/Scheduler/src/Slot.h"

namespace septum::internal {

  /// A point at which a slot would do something to its event. While nothing waits or fails, the next one depends on a
  /// filter's verdict alone.
  struct Stop {
    enum class Kind : unsigned char { Call, Gather, End, NeedsSlot };

    Kind kind = Kind::NeedsSlot;
    /// The module of a `Call`; the lane of a `Gather`.
    unsigned target = 0;
    Node const* node = nullptr;
    /// By the verdict.
    Stop const* next[2] = {};
    /// At the `End`: all that may have been put, in the order of its destruction.
    std::vector<ProductPlace> products;
    /// From here a slot can take over.
    Slot::Checkpoint checkpoint;
  };

  /// The first stops of every event, found by running a slot with made-up verdicts. An event that follows them needs no
  /// slot, which for a light one in a batch would be most of its cost.
  class Routes {
  public:
    explicit Routes(Runtime& runtime);

    /// Null if services or outputs watch the events, which takes a slot.
    Stop const* first() const { return stops_.empty() ? nullptr : &stops_.front(); }

  private:
    std::deque<Stop> stops_;
  };

}  // namespace septum::internal
