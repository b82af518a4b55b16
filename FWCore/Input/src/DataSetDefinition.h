#pragma once

#include <optional>
#include <string>
#include <vector>

#include "FWCore/DataSets/interface/DataSet.h"
#include "FWCore/ParameterSet/interface/ParameterSetfwd.h"

namespace septum::internal {

  /// An entry of the source's `dataSets`.
  struct DataSetDefinition : DataSet {
    std::vector<std::string> fileNames = {};
    /// The column; empty if every event counts 1.
    std::string weight = {};
    /// Whether a file that states no sums holds all its generated events.
    bool isUnskimmed = false;
    /// That of all its files, whatever they state.
    std::optional<double> sumOfWeights = {};
  };

  void describeDataSets(edm::ParameterSetDescription& source);
  /// Throws if they are unsound, or do not go with the source's other parameters.
  std::vector<DataSetDefinition> readDataSets(edm::ParameterSet const& source);

}  // namespace septum::internal
