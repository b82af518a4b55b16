#pragma once

#include <cstdint>
#include <exception>
#include <map>
#include <memory>
#include <vector>

#include "FWCore/Input/src/InputFile.h"
#include "FWCore/Utilities/interface/Identifiers.h"

namespace septum::internal {

  /// The requested columns of some consecutive entries of one file. Its rows count those entries from 0.
  struct Chunk {
    std::shared_ptr<InputFile> file;
    std::uint64_t firstEntry = 0;
    std::size_t size = 0;
    /// One for each row.
    Buffer<edm::EventID> ids;
    /// The rows that become events.
    Buffer<std::uint32_t> selected;
    /// In the order of the requests.
    std::vector<Column> columns;
    /// Those that legacy modules have asked for since.
    std::map<ColumnRequest, Column> columnsOnDemand;
    /// Why it could not be read. It is reported only if the job gets this far.
    std::exception_ptr error;
    /// The reader, and stores whose latest event lies here. Plain, because only the source changes it.
    unsigned holders = 0;
  };

}  // namespace septum::internal
