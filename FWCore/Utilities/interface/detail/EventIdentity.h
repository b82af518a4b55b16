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
  class EventIdentity {
  public:
    EventIdentity() = default;
    explicit EventIdentity(edm::EventAuxiliary const& whole) : whole_(whole) {}

    void set(edm::EventAuxiliary const& whole) { whole_ = whole; }
    /// Leaves the rest as it is. In parts, since a copy of the whole would stall on an id that was just put together.
    void setID(edm::EventID const& id) {
      whole_.id_.run_ = id.run_;
      whole_.id_.lumi_ = id.lumi_;
      whole_.id_.event_ = id.event_;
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
      return whole_;
    }
    bool hasNumber() const { return numbers_.load(std::memory_order_acquire) == nullptr; }

    edm::RunNumber_t run() const { return whole_.run(); }
    edm::LuminosityBlockNumber_t luminosityBlock() const { return whole_.luminosityBlock(); }
    edm::Timestamp const& time() const { return whole_.time(); }
    bool isRealData() const { return whole_.isRealData(); }
    edm::EventAuxiliary::ExperimentType experimentType() const { return whole_.experimentType(); }
    int bunchCrossing() const { return whole_.bunchCrossing(); }
    int orbitNumber() const { return whole_.orbitNumber(); }

  private:
    void fetchNumber() const;

    mutable edm::EventAuxiliary whole_;
    unsigned position_ = 0;
    mutable std::atomic<EventNumbers const*> numbers_ = nullptr;
  };

}  // namespace septum::internal
