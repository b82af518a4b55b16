#include "FWCore/Framework/interface/EventSetup.h"

#include "FWCore/Framework/interface/EventSetupRecord.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  void throwNoData(ConditionRequest const* request) {
    if (!request)
      throw edm::Exception(edm::errors::InvalidReference, "This ESHandle was never filled.");
    cms::Exception error(request->datum ? "MakeDataException" : "NoDataException");
    error << "No " << typeName(*request->type) << " with the tag '" << request->tag.encode() << "' is in the record "
          << typeName(*request->record->info) << ": ";
    throw error << (request->datum ? "its producer returned nothing." : "no ESProducer of the job provides it.");
  }

}  // namespace septum::internal

namespace edm {

  using namespace septum::internal;

  IOVSyncValue const& IOVSyncValue::invalidIOVSyncValue() {
    static constexpr IOVSyncValue value;
    return value;
  }

  IOVSyncValue const& IOVSyncValue::beginOfTime() {
    // The time is 0, so that it also precedes events that have no time.
    static constexpr IOVSyncValue value(EventID(1, 0, 0), Timestamp());
    return value;
  }

  IOVSyncValue const& IOVSyncValue::endOfTime() {
    static constexpr IOVSyncValue value(
        EventID(EventID::maxRunNumber(), EventID::maxLuminosityBlockNumber(), EventID::maxEventNumber()),
        Timestamp::endOfTime());
    return value;
  }

  std::partial_ordering IOVSyncValue::operator<=>(IOVSyncValue const& other) const {
    if (!comparable(other))
      return std::partial_ordering::unordered;
    return hasID_ && other.hasID_ ? id_ <=> other.id_ : time_ <=> other.time_;
  }

  bool IOVSyncValue::operator==(IOVSyncValue const& other) const {
    return comparable(other) ? std::is_eq(*this <=> other) : hasID_ == other.hasID_ && hasTime_ == other.hasTime_;
  }

  ValidityInterval const& ValidityInterval::invalidInterval() {
    static constexpr ValidityInterval interval;
    return interval;
  }

  void const* EventSetup::fetch(ConditionRequest const* request) const {
    if (!request)
      throw cms::Exception("InvalidESGetToken") << "The token is uninitialized: give it the result of esConsumes().";
    if (request->transition != transition_)
      throw cms::Exception("ESWrongTransition")
          << "The token for " << typeName(*request->type)
          << " was declared for edm::Transition::" << nameOf(request->transition) << ", but is used at "
          << nameOf(transition_) << ". Declare another with esConsumes<edm::Transition::" << nameOf(transition_)
          << ">().";
    return conditions_->fetch(*request);
  }

  void EventSetup::bindRecord(eventsetup::EventSetupRecord& record, RecordValidity const& validity) const {
    record.setup_ = *this;
    record.validity_ = &validity;
  }

}  // namespace edm
