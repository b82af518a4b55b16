#pragma once

#include <memory>
#include <span>
#include <vector>

#include "FWCore/Engine/interface/ColumnSource.h"
#include "FWCore/EventFormat/interface/Origins.h"
#include "FWCore/Input/src/EventReader.h"

namespace septum::internal {

  /// What a job or shard has processed of one file, as a share of its selected events. A file without any is tied to
  /// the next event, or else to the end of the job. So the shards of a job add up to each file once.
  struct ReadStretch {
    FileVisit const* visit;
    std::uint64_t selected, processed;
    /// From 0 to 1.
    double begin, end;
  };

  using FileVisits = std::vector<std::shared_ptr<FileVisit const>>;

  /// Leaves out the files of which nothing was processed. The visits are all that the reader has made, in order.
  std::vector<ReadStretch> stretchesRead(FileVisits const& visits,
                                         EventReader const& reader,
                                         std::uint64_t skipEvents,
                                         ProcessedEvents const& processed);

  /// The same stretches, of the list of a data set's files. A skipped file leaves a gap in it.
  Origins listOrigins(std::span<ReadStretch const> stretches, EventReader const& reader, unsigned dataSet);

  /// Those that Septum has stored in the file, or else the file itself.
  Origins originsOf(InputFile const& file);

}  // namespace septum::internal
