#pragma once

#include <string>
#include <vector>

#include "FWCore/Histograms/interface/Axis.h"

namespace septum::internal {

  /// One histogram as a file gets it.
  struct StoredHistogram {
    /// From the top of the file.
    std::string path;
    std::string title = {};
    std::vector<Axis> axes = {};
    /// If there are any, it has one axis, and nothing outside that.
    std::vector<std::string> binLabels = {};
    /// With the bins outside the range. The first axis varies fastest.
    std::vector<double> values = {}, variances = {};
    double entries = 0;
    /// False if no fill had a weight. It is then normalised by a number of events, and not by a sum of weights.
    bool isWeighted = true;
    /// For the sums of a data set: its constants, as a JSON object.
    std::string about = {};
    /// For those too: as in DataSetRecord.
    std::vector<std::string> origins = {};
  };

}  // namespace septum::internal
