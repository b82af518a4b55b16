#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <span>
#include <vector>

#include "FWCore/Engine/interface/Batch.h"
#include "FWCore/Scheduler/src/InFlightEvent.h"

namespace septum::internal {

  struct Lumi;

  /// What is left of a batch once its holder is done.
  struct BatchResult {
    unsigned module = 0, index = 0;
    std::unique_ptr<BatchState> state;
    std::exception_ptr failure;
  };

  /// Events that travel together, in the order of their reading. Either each has a store, or they are still a range
  /// of the source.
  struct Group {
    /// A batch that the group has just left, and of which its events do not know yet.
    struct Arrival {
      std::shared_ptr<BatchResult> batch;
      unsigned first;
    };

    bool isRange() const { return range.count > 0; }
    std::size_t size() const { return isRange() ? range.count : events.size() - taken; }
    std::span<InFlightEvent* const> stores() const { return std::span(events).subspan(taken); }
    std::uint64_t firstOrdinal() const { return isRange() ? firstInRange : events[taken]->ordinal; }
    /// How many of its events were read before that one.
    std::size_t countBefore(std::uint64_t ordinal) const;

    /// Tells an empty store what the block does not know of the range's event at this position.
    void prepare(ProductStore& event, std::size_t position, ProductStore& standInLumi) const {
      event.ordinal = firstInRange + position;
      event.lumiBeginTime = lumiBeginTime;
      event.parent = &standInLumi;
    }

    /// Leaves the rest. That takes no longer for a large group than for a small one.
    Group takeFront(std::size_t count);
    void dropFront(std::size_t count);
    /// Keeps the room for its events.
    void clear();
    /// With no events yet, and keeping alive all that this one does.
    Group offshoot() const;

    /// Its block stays when the events get stores, since their products point into it.
    EventRange range;
    std::uint64_t firstInRange = 0;
    edm::Timestamp lumiBeginTime;

    std::vector<InFlightEvent*> events;
    std::size_t taken = 0;

    /// Where it waits, or has last waited; `Step::none` for the source.
    unsigned step = Step::none;
    /// Whether each of its events goes on from that very step, with no failure so far.
    bool isInOrder = true;
    /// Only while its events are in it. They are then all of that lumi.
    Lumi* lumi = nullptr;
    std::vector<Arrival> arrivals;
    /// The earlier batches that its events' products may point into.
    std::vector<std::shared_ptr<BatchResult>> batches;
  };

}  // namespace septum::internal
