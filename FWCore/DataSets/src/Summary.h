#pragma once

#include <vector>

#include "FWCore/Engine/interface/DataSetLedger.h"

namespace septum::internal {

  /// Logs how much of each data set this process has read, and its cut flows.
  void logSummary(std::vector<DataSetRecord> const& records);

}  // namespace septum::internal
