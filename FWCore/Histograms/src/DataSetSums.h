#pragma once

#include <vector>

#include "FWCore/Engine/interface/DataSetLedger.h"
#include "FWCore/Histograms/interface/detail/StoredHistogram.h"

namespace septum::internal {

  /// Its sums and cut flows, as histograms, so that whatever adds files adds these too.
  std::vector<StoredHistogram> histogramsOf(DataSetRecord const& dataSet);

}  // namespace septum::internal
