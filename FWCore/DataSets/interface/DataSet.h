#pragma once

#include <span>
#include <string>

#include "FWCore/Table/interface/Table.h"

namespace septum {

  /// One of the source's `dataSets`.
  struct DataSet {
    std::string name;
    /// For a legend; empty for the name.
    std::string label;
    /// Its position among the job's.
    unsigned index = 0;
    bool isData = false;
    /// In pb; 0 for data.
    double crossSection = 0;
    /// In 1/pb; 0 for simulation, and if it is unknown.
    double luminosity = 0;
  };

  /// That of the current run, and so of every lumi, event and batch that is being processed. Any thread may ask.
  /// Throws outside runs, and in a job without data sets.
  DataSet const& currentDataSet();

  /// All of the job's, from a module's constructor on. Empty in a job without data sets.
  std::span<DataSet const> dataSets();

  /// The table `source:DataSet`, which has one row for each event. As a plain `double`, it is `source:DataSet_weight`.
  SEPTUM_TABLE(EventWeight, (double, weight));

}  // namespace septum
