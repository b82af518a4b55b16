#pragma once

#include <typeinfo>
#include <vector>

#include "FWCore/Utilities/interface/InputTag.h"
#include "FWCore/Utilities/interface/Transition.h"

namespace septum::internal {

  struct Datum;

  /// An EventSetup record's type, and the records that it depends on.
  struct RecordType {
    std::type_info const* info;
    std::vector<RecordType const*> dependencies;
  };

  /// EventSetup data that a module reads. `datum` is filled in when the job is planned, if anything provides it.
  struct ConditionRequest {
    std::type_info const* type;
    RecordType const* record;
    edm::ESInputTag tag;
    edm::Transition transition;
    Datum* datum = nullptr;
  };

}  // namespace septum::internal
