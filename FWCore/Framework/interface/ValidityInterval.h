#pragma once

#include <compare>

#include "FWCore/Utilities/interface/Identifiers.h"

namespace edm {

  /// A point in a job's course: an event id, a time, or both. Two points are compared by id if both have one.
  class IOVSyncValue {
  public:
    constexpr IOVSyncValue() = default;
    constexpr explicit IOVSyncValue(EventID const& id) : id_(id), hasID_(true) {}
    constexpr explicit IOVSyncValue(Timestamp const& time) : time_(time), hasTime_(true) {}
    constexpr IOVSyncValue(EventID const& id, Timestamp const& time)
        : id_(id), time_(time), hasID_(true), hasTime_(true) {}

    EventID const& eventID() const { return id_; }
    LuminosityBlockNumber_t luminosityBlockNumber() const { return id_.luminosityBlock(); }
    Timestamp const& time() const { return time_; }
    bool comparable(IOVSyncValue const& other) const {
      return (hasID_ && other.hasID_) || (hasTime_ && other.hasTime_);
    }

    static IOVSyncValue const& invalidIOVSyncValue();
    static IOVSyncValue const& beginOfTime();
    static IOVSyncValue const& endOfTime();

    /// Points that cannot be compared are unordered.
    std::partial_ordering operator<=>(IOVSyncValue const& other) const;
    bool operator==(IOVSyncValue const& other) const;

  private:
    EventID id_;
    Timestamp time_;
    bool hasID_ = false, hasTime_ = false;
  };

  /// Includes both ends. With an invalid last point, the source is asked again at every run and lumi.
  class ValidityInterval {
  public:
    constexpr ValidityInterval() = default;
    constexpr ValidityInterval(IOVSyncValue const& first, IOVSyncValue const& last) : first_(first), last_(last) {}

    IOVSyncValue const& first() const { return first_; }
    IOVSyncValue const& last() const { return last_; }
    void setFirst(IOVSyncValue const& first) { first_ = first; }
    void setLast(IOVSyncValue const& last) { last_ = last; }
    bool validFor(IOVSyncValue const& point) const { return first_ <= point && point <= last_; }
    static ValidityInterval const& invalidInterval();
    bool operator==(ValidityInterval const&) const = default;

  private:
    IOVSyncValue first_, last_;
  };

}  // namespace edm
