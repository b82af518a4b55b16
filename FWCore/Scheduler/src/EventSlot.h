#pragma once

#include <algorithm>
#include <memory>
#include <span>

#include "FWCore/Scheduler/src/Slot.h"

namespace septum::internal {

  /// A slot with a store for events, and what is done around each. Inline, because every event pays for these calls.
  class EventSlot {
  public:
    EventSlot(Runtime& runtime, Slot::Driver& driver)
        : store(runtime.schedule.catalog.makeStore(edm::InEvent)),
          runtime_(runtime),
          sourcePorts_(runtime.schedule.source().state.ports),
          isWatched_(!runtime.registry.preEventSignal_.empty() || !runtime.registry.postEventSignal_.empty()),
          isEndWatched_(isWatched_ || !runtime.schedule.planFor(Phase::Event).watchingEnds.empty()),
          slot(runtime, driver) {}

    bool isWatched() const { return isEndWatched_ || slot.isObserved(); }

    /// Once the source has filled the store.
    [[gnu::always_inline]] void begin(edm::StreamID stream) {
      slot.start(Phase::Event, *store, stream);
      if (isWatched_) [[unlikely]]
        tell(runtime_.registry.preEventSignal_);
    }

    [[gnu::always_inline]] void end() {
      if (isEndWatched_) [[unlikely]] {
        slot.announceEnd();
        if (isWatched_)
          tell(runtime_.registry.postEventSignal_);
      }
      if (slot.tally) [[unlikely]] {
        auto const paths = std::span(store->paths).first(runtime_.schedule.paths.triggerNames().size());
        bool const passed = paths.empty() || std::ranges::any_of(paths, &edm::HLTPathStatus::accept);
        ++slot.tally->events[passed ? Outcome::Passed : Outcome::Rejected];
      }
    }

    [[gnu::always_inline]] void clear() {
      slot.clear();
      discard();
    }
    /// For an event that has not begun.
    [[gnu::always_inline]] void discard() { store->eraseOutputs(sourcePorts_); }

    std::unique_ptr<ProductStore> store;

  private:
    template <class Signal>
    void tell(Signal const& signal) {
      runtime_.failures.attempt("Telling the services of an event", [&] { signal.emit(slot.streamContext()); });
    }

    Runtime& runtime_;
    Ports sourcePorts_;
    bool isWatched_, isEndWatched_;

  public:
    Slot slot;
  };

}  // namespace septum::internal
