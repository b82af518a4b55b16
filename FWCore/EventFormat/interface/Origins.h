#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "FWCore/Columns/interface/FileWriter.h"
#include "FWCore/Columns/interface/InputFile.h"

// What the events of a file stem from. docs/format.md is the definition.
namespace septum::internal {

  /// A stretch of an original file, or of a job's list of files.
  struct Origin {
    /// What stands for events that were left out, and that no other job can have.
    static Origin gap() { return {.id = 0, .begin = 0, .end = 0, .isCompared = false}; }

    bool isWhole() const { return begin == 0 && end == 1; }
    /// Whether one of them holds events of the other, or of a skim of the other.
    bool overlaps(Origin const& other) const;
    /// As python/septum/_origins.py reads it.
    std::string asText() const;

    std::uint64_t id;
    double begin = 0, end = 1;
    /// For each job that has skimmed it since, oldest first, a digest of how that chooses events.
    std::vector<std::uint64_t> skims = {};
    /// False if it only tells whether something is missing, as for a list: equal names may mean other files.
    bool isCompared = true;
    /// Whether `Runs` count its generated events, and add up their weights.
    bool hasCount = true, hasWeights = true;
  };
  using Origins = std::vector<Origin>;

  std::uint64_t digestOf(std::string_view bytes, std::uint64_t seed = 0);

  /// In order, with stretches that meet as one, and without those that tell nothing.
  Origins joined(Origins origins);
  bool areWhole(Origins origins);
  /// Those of a stretch of their file, which they are taken to fill one after the other.
  Origins partOf(Origins const& origins, double begin, double end);

  SideTable tableOf(Origins const& origins);
  /// None if the file has no such table.
  std::optional<Origins> readOrigins(InputFile const& file);

}  // namespace septum::internal
