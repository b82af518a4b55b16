#pragma once

#include <memory>

#include "FWCore/Columns/interface/FileReader.h"

// Readers that make a file's column look as the job wants it, whatever the format.
namespace septum::internal {

  /// For a column that the file lacks.
  std::unique_ptr<ColumnReader> readerOfNulls();

  /// For a column of floats that are all 1.
  std::unique_ptr<ColumnReader> readerOfOnes();

  /// An entry is null where the `bool` column `presence` is false.
  std::unique_ptr<ColumnReader> withPresence(std::unique_ptr<ColumnReader> values,
                                             std::unique_ptr<ColumnReader> presence);

  /// Each item of `level` becomes a list of one, so the result is a level deeper than `stored`.
  std::unique_ptr<ColumnReader> withListsOfOne(std::unique_ptr<ColumnReader> values, ColumnType stored, unsigned level);

}  // namespace septum::internal
