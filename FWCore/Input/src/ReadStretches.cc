#include "FWCore/Input/src/ReadStretches.h"

#include <algorithm>
#include <fstream>

#include "FWCore/Columns/interface/FileNames.h"
#include "FWCore/EventFormat/interface/RunChecksums.h"
#include "FWCore/Input/src/ShardSeal.h"

namespace septum::internal {

  namespace {
    /// The same under any name. ROOT's files start with a UUID, and Parquet's end with statistics.
    std::uint64_t fingerprintOf(InputFile const& file) {
      std::uint64_t digest = digestOf(std::to_string(file.entries()));
      if (isUrl(file.path()))
        return digestOf(file.path(), digest);
      std::ifstream bytes(file.path(), std::ios::binary | std::ios::ate);
      std::streamoff const size = bytes.tellg();
      std::string block(std::clamp<std::streamoff>(size, 0, 1 << 16), '\0');
      for (std::streamoff const halves : {0, 1, 2}) {
        if (!bytes.seekg((size - std::ssize(block)) * halves / 2).read(block.data(), std::ssize(block)))
          throw openError(file.path(), "it cannot be read");
        digest = digestOf(block, digest);
      }
      return digestOf(std::to_string(size), digest);
    }
  }  // namespace

  std::vector<ReadStretch> stretchesRead(FileVisits const& visits,
                                         EventReader const& reader,
                                         std::uint64_t skipEvents,
                                         ProcessedEvents const& processed) {
    std::vector<ReadStretch> stretches;
    std::uint64_t const begin = skipEvents + processed.first, end = begin + processed.count;
    for (std::size_t index = 0; index != visits.size() && (begin < end || processed.endJob); ++index) {
      FileVisit const& visit = *visits[index];
      std::uint64_t const first = visit.selectedBefore;
      if (first > end)
        break;
      std::uint64_t const selected =
          index + 1 != visits.size() ? visits[index + 1]->selectedBefore - first : reader.countSelected(visit);
      std::uint64_t const from = std::clamp(begin, first, first + selected),
                          to = std::clamp(end, first, first + selected);
      auto const share = [&](std::uint64_t event) { return double(event - first) / double(selected); };
      if (from != to)
        stretches.push_back({&visit, selected, to - from, share(from), share(to)});
      else if (selected == 0 && first >= begin && (first < end || processed.endJob))
        stretches.push_back({&visit, 0, 0, 0, 1});
    }
    return stretches;
  }

  Origins listOrigins(std::span<ReadStretch const> stretches, EventReader const& reader, unsigned dataSet) {
    std::size_t const first = reader.firstPathOf(dataSet), files = reader.firstPathOf(dataSet + 1) - first;
    std::uint64_t id = 0;
    for (std::string const& path : std::span(reader.paths()).subspan(first, files))
      id = digestOf(path + '\n', id);
    Origins origins;
    for (ReadStretch const& stretch : stretches) {
      auto const inList = [&](double share) {
        return (double(stretch.visit->position - first) + share) / double(files);
      };
      if (stretch.visit->dataSet == dataSet)
        origins.push_back({.id = id, .begin = inList(stretch.begin), .end = inList(stretch.end), .isCompared = false});
    }
    return origins;
  }

  Origins originsOf(InputFile const& file) {
    if (auto stored = readOrigins(file); stored && !stored->empty()) {
      if (hasSpoiltSums(file))
        for (Origin& origin : *stored)
          origin.hasCount = origin.hasWeights = false;
      return std::move(*stored);
    }
    // Files without events can be equal by chance, and merged shards are to be like the single job's output.
    if (file.entries() == 0 || hasShardSeal(file.path()))
      return {};
    return {{.id = fingerprintOf(file)}};
  }

}  // namespace septum::internal
