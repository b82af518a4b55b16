#pragma once

#include <compare>
#include <iosfwd>

#include "FWCore/Utilities/interface/detail/Index.h"

namespace septum::internal {
  class EventIdentity;
}

namespace edm {

  using RunNumber_t = unsigned int;
  using LuminosityBlockNumber_t = unsigned int;
  using EventNumber_t = unsigned long long;
  using TimeValue_t = unsigned long long;

  inline constexpr RunNumber_t invalidRunNumber = 0;
  inline constexpr LuminosityBlockNumber_t invalidLuminosityBlockNumber = 0;
  inline constexpr EventNumber_t invalidEventNumber = 0;

  class RunID {
  public:
    constexpr RunID() = default;
    constexpr explicit RunID(RunNumber_t run) : run_(run) {}
    constexpr RunNumber_t run() const { return run_; }
    static constexpr RunNumber_t maxRunNumber() { return ~0U; }
    static constexpr RunID firstValidRun() { return RunID(1); }
    constexpr RunID next() const { return RunID(run_ + 1); }
    constexpr RunID previous() const { return RunID(run_ > 0 ? run_ - 1 : 0); }
    auto operator<=>(RunID const&) const = default;

  private:
    RunNumber_t run_ = 0;
  };

  class LuminosityBlockID {
  public:
    constexpr LuminosityBlockID() = default;
    constexpr LuminosityBlockID(RunNumber_t run, LuminosityBlockNumber_t lumi) : run_(run), lumi_(lumi) {}
    constexpr RunNumber_t run() const { return run_; }
    constexpr LuminosityBlockNumber_t luminosityBlock() const { return lumi_; }
    constexpr unsigned long long value() const { return (static_cast<unsigned long long>(run_) << 32) | lumi_; }
    static constexpr LuminosityBlockNumber_t maxLuminosityBlockNumber() { return ~0U; }
    static constexpr LuminosityBlockID firstValidLuminosityBlock() { return {1, 1}; }

    constexpr LuminosityBlockID next() const {
      return lumi_ < maxLuminosityBlockNumber() ? LuminosityBlockID(run_, lumi_ + 1) : nextRunFirstLuminosityBlock();
    }
    constexpr LuminosityBlockID previous() const {
      return lumi_ > 1 ? LuminosityBlockID(run_, lumi_ - 1) : lastBeforeRun(1);
    }
    constexpr LuminosityBlockID nextRun() const { return {run_ + 1, 0}; }
    constexpr LuminosityBlockID nextRunFirstLuminosityBlock() const { return {run_ + 1, 1}; }
    constexpr LuminosityBlockID previousRunLastLuminosityBlock() const { return lastBeforeRun(2); }

    auto operator<=>(LuminosityBlockID const&) const = default;

  private:
    constexpr LuminosityBlockID lastBeforeRun(RunNumber_t lowest) const {
      return run_ < lowest ? LuminosityBlockID() : LuminosityBlockID(run_ - 1, maxLuminosityBlockNumber());
    }

    RunNumber_t run_ = 0;
    LuminosityBlockNumber_t lumi_ = 0;
  };

  class EventID {
  public:
    constexpr EventID() = default;
    constexpr EventID(RunNumber_t run, LuminosityBlockNumber_t lumi, EventNumber_t event)
        : run_(run), lumi_(lumi), event_(event) {}
    constexpr RunNumber_t run() const { return run_; }
    constexpr LuminosityBlockNumber_t luminosityBlock() const { return lumi_; }
    constexpr EventNumber_t event() const { return event_; }
    static constexpr RunNumber_t maxRunNumber() { return ~0U; }
    static constexpr LuminosityBlockNumber_t maxLuminosityBlockNumber() { return ~0U; }
    static constexpr EventNumber_t maxEventNumber() { return ~0ULL; }
    static constexpr EventID firstValidEvent() { return {1, 1, 1}; }
    constexpr void setLuminosityBlockNumber(LuminosityBlockNumber_t lumi) { lumi_ = lumi; }

    // An id does not know where lumis end, so these are told the result's.
    constexpr EventID next(LuminosityBlockNumber_t lumi) const {
      return event_ < maxEventNumber() ? EventID(run_, lumi, event_ + 1) : nextRunFirstEvent(lumi);
    }
    constexpr EventID previous(LuminosityBlockNumber_t lumi) const {
      return event_ > 1 ? EventID(run_, lumi, event_ - 1) : lastBeforeRun(1, lumi);
    }
    constexpr EventID nextRun(LuminosityBlockNumber_t lumi) const { return {run_ + 1, lumi, 0}; }
    constexpr EventID nextRunFirstEvent(LuminosityBlockNumber_t lumi) const { return {run_ + 1, lumi, 1}; }
    constexpr EventID previousRunLastEvent(LuminosityBlockNumber_t lumi) const { return lastBeforeRun(2, lumi); }

    auto operator<=>(EventID const&) const = default;

  private:
    constexpr EventID lastBeforeRun(RunNumber_t lowest, LuminosityBlockNumber_t lumi) const {
      return run_ < lowest ? EventID() : EventID(run_ - 1, lumi, maxEventNumber());
    }

    RunNumber_t run_ = 0;
    LuminosityBlockNumber_t lumi_ = 0;
    EventNumber_t event_ = 0;

    friend class septum::internal::EventIdentity;
  };

  /// Seconds since 1970 in the upper 32 bits, microseconds in the lower.
  class Timestamp {
  public:
    constexpr Timestamp() = default;
    constexpr explicit Timestamp(TimeValue_t value) : value_(value) {}
    constexpr TimeValue_t value() const { return value_; }
    constexpr unsigned int unixTime() const { return static_cast<unsigned int>(value_ >> 32); }
    constexpr unsigned int microsecondOffset() const { return static_cast<unsigned int>(value_); }
    static constexpr Timestamp invalidTimestamp() { return {}; }
    static constexpr Timestamp beginOfTime() { return Timestamp(1); }
    static constexpr Timestamp endOfTime() { return Timestamp(~0ULL); }
    auto operator<=>(Timestamp const&) const = default;

  private:
    TimeValue_t value_ = 0;
  };

  class StreamID : public septum::internal::Index<StreamID> {
  public:
    using Index::Index;
    static constexpr StreamID invalidStreamID() { return StreamID(~0U); }
  };

  /// Tells apart the runs that are open at one time; the values are reused.
  class RunIndex : public septum::internal::Index<RunIndex> {
  public:
    using Index::Index;
    static constexpr RunIndex invalidRunIndex() { return RunIndex(~0U); }
  };

  /// Tells apart the lumis that are open at one time; the values are reused.
  class LuminosityBlockIndex : public septum::internal::Index<LuminosityBlockIndex> {
  public:
    using Index::Index;
    static constexpr LuminosityBlockIndex invalidLuminosityBlockIndex() { return LuminosityBlockIndex(~0U); }
  };

  /// Both ends count. A last lumi of 0 means the end of that run.
  class LuminosityBlockRange {
  public:
    LuminosityBlockRange() = default;
    LuminosityBlockRange(LuminosityBlockID const& first, LuminosityBlockID const& last);
    LuminosityBlockRange(RunNumber_t startRun,
                         LuminosityBlockNumber_t startLumi,
                         RunNumber_t endRun,
                         LuminosityBlockNumber_t endLumi)
        : LuminosityBlockRange({startRun, startLumi}, {endRun, endLumi}) {}
    LuminosityBlockID startLumiID() const { return first_; }
    LuminosityBlockID endLumiID() const { return last_; }
    RunNumber_t startRun() const { return first_.run(); }
    RunNumber_t endRun() const { return last_.run(); }
    LuminosityBlockNumber_t startLumi() const { return first_.luminosityBlock(); }
    LuminosityBlockNumber_t endLumi() const { return last_.luminosityBlock(); }
    bool operator==(LuminosityBlockRange const&) const = default;

  private:
    LuminosityBlockID first_, last_;
  };

  /// Both ends count. A last event of 0 means no end; with lumis of 0, only runs and events are compared.
  class EventRange {
  public:
    EventRange() = default;
    EventRange(EventID const& first, EventID const& last);
    EventRange(RunNumber_t startRun,
               LuminosityBlockNumber_t startLumi,
               EventNumber_t startEvent,
               RunNumber_t endRun,
               LuminosityBlockNumber_t endLumi,
               EventNumber_t endEvent)
        : EventRange({startRun, startLumi, startEvent}, {endRun, endLumi, endEvent}) {}
    EventID startEventID() const { return first_; }
    EventID endEventID() const { return last_; }
    RunNumber_t startRun() const { return first_.run(); }
    RunNumber_t endRun() const { return last_.run(); }
    LuminosityBlockNumber_t startLumi() const { return first_.luminosityBlock(); }
    LuminosityBlockNumber_t endLumi() const { return last_.luminosityBlock(); }
    EventNumber_t startEvent() const { return first_.event(); }
    EventNumber_t endEvent() const { return last_.event(); }
    bool operator==(EventRange const&) const = default;

  private:
    EventID first_, last_;
  };

  bool contains(LuminosityBlockRange const& range, LuminosityBlockID const& id);
  bool contains(EventRange const& range, EventID const& id);

  /// What identifies an event, apart from its products.
  class EventAuxiliary {
  public:
    enum ExperimentType { Undefined = 0, PhysicsTrigger = 1, CalibrationTrigger = 2, RandomTrigger = 3 };
    static constexpr int invalidBunchXing = -1;

    constexpr EventAuxiliary() = default;
    constexpr explicit EventAuxiliary(EventID const& id,
                                      Timestamp time = {},
                                      bool isRealData = false,
                                      ExperimentType type = Undefined,
                                      int bunchCrossing = invalidBunchXing,
                                      int orbitNumber = invalidBunchXing)
        : id_(id), time_(time), isRealData_(isRealData), type_(type), bunch_(bunchCrossing), orbit_(orbitNumber) {}

    EventID const& id() const { return id_; }
    RunNumber_t run() const { return id_.run(); }
    LuminosityBlockNumber_t luminosityBlock() const { return id_.luminosityBlock(); }
    EventNumber_t event() const { return id_.event(); }
    Timestamp const& time() const { return time_; }
    bool isRealData() const { return isRealData_; }
    ExperimentType experimentType() const { return type_; }
    int bunchCrossing() const { return bunch_; }
    int orbitNumber() const { return orbit_; }

  private:
    EventID id_;
    Timestamp time_;
    bool isRealData_ = false;
    ExperimentType type_ = Undefined;
    int bunch_ = invalidBunchXing;
    int orbit_ = invalidBunchXing;

    friend class septum::internal::EventIdentity;
  };

  std::ostream& operator<<(std::ostream& out, RunID const& id);
  std::ostream& operator<<(std::ostream& out, LuminosityBlockID const& id);
  std::ostream& operator<<(std::ostream& out, EventID const& id);
  std::ostream& operator<<(std::ostream& out, LuminosityBlockRange const& range);
  std::ostream& operator<<(std::ostream& out, EventRange const& range);

}  // namespace edm
