#pragma once

#include <map>
#include <memory>
#include <string>

#include "FWCore/EventFormat/interface/Origins.h"
#include "FWCore/Input/src/DataSetDefinition.h"
#include "FWCore/Utilities/interface/Identifiers.h"

namespace septum::internal {

  class InputFile;

  /// Of generated events, before any skim. What is not known is 0.
  struct GeneratedSums {
    void add(GeneratedSums const& other) {
      events += other.events;
      weights += other.weights;
      squares += other.squares;
    }

    double events = 0, weights = 0, squares = 0;
  };

  /// The columns of `Runs` that hold such sums.
  struct SumColumns {
    explicit SumColumns(std::string const& weight);

    std::string events = "genEventCount", weights, squares;
  };

  /// What one file of a data set stands for.
  struct FileSums {
    GeneratedSums total;
    /// If they were added up from its events, and it has no `Runs`: what a skim of it must carry on.
    std::map<edm::RunNumber_t, GeneratedSums> toCarry = {};
    SumColumns columns;
  };

  /// Throws if the file is not fit to be part of the data set, or if its sums cannot be known. They are 0 for data, and
  /// for a data set that gives its own.
  FileSums sumsOf(std::shared_ptr<InputFile> const& file, Origins const& origins, DataSetDefinition const& dataSet);

}  // namespace septum::internal
