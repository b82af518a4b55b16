#pragma once

#include <string>

#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/Planner/interface/Schedule.h"

namespace septum::internal {

  /// Names the stored products that the cuts would leave in parts which cannot be merged, and says what to do. Empty if
  /// there are none. `shard` has `dividesRun`, `dividesLumi` and the labels of the `joinedOutputs`.
  std::string explainDividedProducts(Schedule const& schedule, edm::ParameterSet const& shard);

}  // namespace septum::internal
