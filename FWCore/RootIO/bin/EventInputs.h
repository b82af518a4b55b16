#pragma once

#include <TFile.h>

#include <string>
#include <vector>

// Event files and Parquet files are joined by a job, which copies events, lumis and runs and nothing else.
namespace septum::internal::merging {

  bool isParquet(std::string const& path);
  bool isEventFile(TFile const& file);

  /// The paths of the objects that such a job would lose.
  std::vector<std::string> objectsBesideEvents(TFile& file);

}  // namespace septum::internal::merging
