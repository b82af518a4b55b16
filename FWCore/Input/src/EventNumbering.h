#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "FWCore/Input/src/Chunk.h"

namespace septum::internal {

  /// The ids of one file's entries: from the columns run, luminosityBlock and event, each where the file has it.
  class EventNumbering {
  public:
    /// Which of the three columns a job's files have had so far. A later file may not lack them.
    using Columns = std::array<bool, 3>;

    /// `firstEvent` is the number of the first entry if there is no event column.
    EventNumbering(InputFile& file, edm::EventNumber_t firstEvent, Columns& seen);

    /// Whether the file has event numbers of its own.
    bool readsEvents() const { return parts_.back().has_value(); }

    /// Fills the chunk's `ids`.
    void read(Chunk& chunk);

  private:
    struct Part {
      ColumnCursor cursor;
      Column numbers;
    };

    /// Null if the file lacks that part of the id.
    std::uint64_t const* readPart(std::size_t part, Chunk const& chunk);

    edm::EventNumber_t firstEvent_;
    std::array<std::optional<Part>, 3> parts_;
  };

}  // namespace septum::internal
