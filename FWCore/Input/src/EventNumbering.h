#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "FWCore/Input/src/InputFile.h"
#include "FWCore/Utilities/interface/Identifiers.h"

namespace septum::internal {

  /// The ids of one file's entries: from the columns run, luminosityBlock and event, each where the file has it.
  class EventNumbering {
  public:
    /// Which of the three columns a job's files have had so far. A later file may not lack them.
    using Columns = std::array<bool, 3>;

    EventNumbering() = default;
    /// `firstEvent` is the number of the first entry if there is no event column.
    EventNumbering(InputFile& file, edm::EventNumber_t firstEvent, Columns& seen);

    std::vector<edm::EventID> read(std::uint64_t first, std::size_t count);

  private:
    /// Overwrites `numbers` if the file has that part of the id.
    void readPart(std::size_t part, std::uint64_t first, std::vector<std::uint64_t>& numbers);

    std::string path_;
    edm::EventNumber_t firstEvent_ = 1;
    std::array<std::optional<ColumnCursor>, 3> cursors_;
  };

}  // namespace septum::internal
