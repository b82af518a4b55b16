#pragma once

#include <atomic>

#include "FWCore/Utilities/interface/Identifiers.h"

namespace septum::internal {

  /// Has the numbers of some events, and may have to read them from a file first. Any thread may ask.
  class EventNumbers {
  public:
    virtual ~EventNumbers() = default;
    virtual edm::EventNumber_t eventNumberAt(unsigned position) const = 0;
  };

  /// The id and time of an event, lumi or run. An event's number may be left in its file until somebody wants it.
  class EventIdentity : private edm::EventAuxiliary {
  public:
    EventIdentity() = default;
    explicit EventIdentity(edm::EventAuxiliary const& whole) : EventAuxiliary(whole) {}

    void set(edm::EventAuxiliary const& whole) { static_cast<EventAuxiliary&>(*this) = whole; }
    /// Leaves the rest as it is. In parts, since a copy of the whole would stall on an id that was just put together.
    void setID(edm::EventID const& id) {
      id_.run_ = id.run_;
      id_.lumi_ = id.lumi_;
      id_.event_ = id.event_;
    }
    /// After `set`. Null says that the number which was set is the right one.
    void takeNumberFrom(EventNumbers const* numbers, unsigned position) {
      position_ = position;
      numbers_.store(numbers, std::memory_order_relaxed);
    }

    /// Thread-safe.
    edm::EventAuxiliary const& whole() const {
      if (!hasNumber()) [[unlikely]]
        fetchNumber();
      return *this;
    }
    bool hasNumber() const { return numbers_.load(std::memory_order_acquire) == nullptr; }

    using EventAuxiliary::bunchCrossing, EventAuxiliary::experimentType, EventAuxiliary::isRealData;
    using EventAuxiliary::luminosityBlock, EventAuxiliary::orbitNumber, EventAuxiliary::run, EventAuxiliary::time;

  private:
    void fetchNumber() const;

    unsigned position_ = 0;
    mutable std::atomic<EventNumbers const*> numbers_ = nullptr;
  };

}  // namespace septum::internal
