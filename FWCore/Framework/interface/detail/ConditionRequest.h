#pragma once

#include <typeinfo>
#include <vector>

#include "FWCore/Utilities/interface/InputTag.h"
#include "FWCore/Utilities/interface/Transition.h"

namespace septum::internal {

  struct RecordValidity;

  /// One piece of EventSetup data that the job provides.
  struct Datum {
    RecordValidity const* record;
  };

  /// An EventSetup record's type, and the records that it depends on.
  struct RecordType {
    std::type_info const* info;
    std::vector<RecordType const*> dependencies;
  };

  template <class Record>
  RecordType const& recordTypeOf() {
    static_assert(sizeof(Record) > 0, "Include the record's header.");
    return describeRecord(static_cast<Record const*>(nullptr));
  }

  /// EventSetup data that a module reads. `datum` is filled in when the job is planned, if anything provides it.
  struct ConditionRequest {
    std::type_info const* type;
    RecordType const* record;
    edm::ESInputTag tag;
    edm::Transition transition;
    Datum* datum = nullptr;
  };

}  // namespace septum::internal
