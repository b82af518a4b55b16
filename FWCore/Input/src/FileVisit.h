#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "FWCore/Columns/interface/InputFile.h"
#include "FWCore/Utilities/interface/Identifiers.h"

namespace septum::internal {

  struct FileSums;

  /// Where a file lies in the job's input. Selected events are counted from the first file on, skipped ones too.
  struct FileVisit {
    /// The start of consecutive entries of one lumi. They end at the next mark, and the last mark is the file's end.
    struct Mark {
      edm::RunNumber_t run;
      edm::LuminosityBlockNumber_t lumi;
      std::uint64_t entry, selectedBefore;
    };

    bool isFullyMarked() const { return entries == 0 || (!marks.empty() && marks.back().entry == entries); }

    std::string path;
    std::weak_ptr<InputFile> file;
    /// The entries before it are those of its own data set.
    std::uint64_t entries = 0, entriesBefore = 0, selectedBefore = 0;
    /// Among the job's files.
    std::size_t position = 0;
    unsigned dataSet = 0;
    /// Null in a job without data sets.
    std::shared_ptr<FileSums const> sums = {};
    /// If this is set before the first event, a scan that has to select leaves marks on its way.
    bool wantsMarks = false;
    std::vector<Mark> marks = {};
  };

}  // namespace septum::internal
