#pragma once

#include <oneapi/tbb/spin_mutex.h>

#include <exception>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "FWCore/Planner/interface/Schedule.h"

namespace septum::internal {

  /// An event's store, and how far it has got. It is made once and reused.
  struct InFlightEvent : BatchableStore {
    explicit InFlightEvent(Schedule const& schedule);

    /// Fetches the pointers that `prefetch` follows.
    void prefetchItself() const {
      __builtin_prefetch(&cells);
      __builtin_prefetch(&next);
    }
    void prefetch() const {
      __builtin_prefetch(cells.data());
      __builtin_prefetch(addressOf({}));
      // The builtin would fetch these only for reading, unless the build were for newer processors alone.
      asm("prefetchw %0; prefetchw %1; prefetchw %2" ::"m"(next), "m"(marks[0]), "m"(done[0]));
    }

    void prefetchWhole() const {
      for (std::size_t byte = 0; byte < sizeof(*this); byte += 64)
        __builtin_prefetch(reinterpret_cast<char const*>(this) + byte);
    }
    void prefetchAfterBatch() const {
      prefetch();
      __builtin_prefetch(batchPlaces.data());
      __builtin_prefetch(paths.data());
    }

    /// Only if it comes from a range.
    EventBlock const& block() const { return static_cast<EventBlock const&>(*origin); }
    void bindLateProducts() {
      if (origin && !std::exchange(flags.hasLateProducts, true))
        block().bindLateProducts(*this);
    }

    /// The step at which it goes on.
    Step const* next;
    /// Holds the next two.
    std::unique_ptr<std::byte[]> const room;
    /// By module.
    Mark* const marks;
    /// A step of each module that is done, in their order.
    Step const** const done;
    Step const** endOfDone;

    /// All 0 for most events.
    struct alignas(8) Flags {
      /// The `Step::Care` that its calls need.
      unsigned char care = 0;
      /// Some step has had to wait, so each checks whether what it needs is there.
      bool isOutOfOrder = false;
      /// It has joined a batch ahead of an earlier step.
      bool hasOvertaken = false;
      bool hasFailures = false;
      /// After a failure that stops the job, no further module is called.
      bool isAborted = false;
      bool isInLumi = false;
      bool hasLateProducts = false;
      /// It has failed itself, and was not just aborted.
      bool stopsJob = false;
    };
    Flags flags;
    /// By module, until its step deals with it.
    std::vector<std::pair<unsigned, std::exception_ptr>> batchFailures;
  };

  /// Without what its products allocate.
  std::size_t bytesOfEvent(Schedule const& schedule);

  /// Owns all the job's InFlightEvents. Thread-safe.
  class EventPool {
  public:
    explicit EventPool(Schedule const& schedule);

    /// So many stay in a processor's cache together.
    std::size_t mostInCache() const { return mostInCache_; }

    /// Adds at least one to an empty list.
    void refill(std::vector<InFlightEvent*>& spare);
    /// Takes back what is beyond a few groups' worth.
    void trim(std::vector<InFlightEvent*>& spare);
    void takeAll(std::vector<InFlightEvent*> const& events);

  private:
    Schedule const& schedule_;
    std::size_t const mostInCache_;
    tbb::spin_mutex mutex_;
    std::vector<std::unique_ptr<InFlightEvent>> all_;
    std::vector<InFlightEvent*> free_;
  };

  /// One worker's share of the pool, which it uses without a lock.
  class SpareEvents {
  public:
    explicit SpareEvents(EventPool& pool) : pool_(pool) {}

    InFlightEvent& take() {
      if (spare_.empty()) [[unlikely]]
        pool_.refill(spare_);
      InFlightEvent& event = *spare_.back();
      spare_.pop_back();
      return event;
    }
    /// Adds so many to `events`.
    void take(std::size_t count, std::vector<InFlightEvent*>& events);
    void giveBack(InFlightEvent& event) { spare_.push_back(&event); }
    void giveBack(std::span<InFlightEvent* const> events) { spare_.insert(spare_.end(), events.begin(), events.end()); }
    void trim() { pool_.trim(spare_); }
    void giveAllToPool() { pool_.takeAll(std::exchange(spare_, {})); }

  private:
    EventPool& pool_;
    std::vector<InFlightEvent*> spare_;
  };

}  // namespace septum::internal
