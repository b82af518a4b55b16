#include "HeterogeneousTest/Clusters/interface/Generator.h"

#include <algorithm>
#include <tuple>
#include <vector>

namespace septum::pixels {

  namespace {
    auto pixelOf(RawHit const& hit) { return std::tuple(hit.module, hit.column, hit.row); }

    /// A walk of a few pixels, or now and then many, from a random place.
    void addTrail(RandomEngine& random, int module, std::size_t limit, std::vector<RawHit>& hits) {
      auto const below = [&](int end) { return static_cast<int>(random() % end); };
      int column = below(columns), row = below(rows);
      int const length = 1 + below(below(20) == 0 ? 40 : 7);
      for (int step = 0; step != length && hits.size() != limit; ++step) {
        hits.push_back({.module = static_cast<std::uint16_t>(module),
                        .column = static_cast<std::uint16_t>(column),
                        .row = static_cast<std::uint16_t>(row),
                        .adc = static_cast<std::uint16_t>(20 + below(180))});
        column = std::clamp(column + below(3) - 1, 0, columns - 1);
        row = std::clamp(row + below(3) - 1, 0, rows - 1);
      }
    }
  }  // namespace

  Table<RawHit> generateHits(RandomEngine random, unsigned count) {
    std::vector<RawHit> hits;
    hits.reserve(count);
    while (hits.size() != count) {
      auto const sorted = static_cast<std::ptrdiff_t>(hits.size());
      while (hits.size() != count) {
        // The square crowds the first modules, which are nearest to the beam.
        float const place = random.flatFloat();
        addTrail(random, static_cast<int>(place * place * modules), count, hits);
      }
      auto const before = [](RawHit const& a, RawHit const& b) { return pixelOf(a) < pixelOf(b); };
      std::stable_sort(hits.begin() + sorted, hits.end(), before);
      std::inplace_merge(hits.begin(), hits.begin() + sorted, hits.end(), before);
      hits.erase(std::ranges::unique(hits, {}, pixelOf).begin(), hits.end());
    }
    Table<RawHit> table;
    table.reserve(count);
    for (RawHit const& hit : hits)
      table.push_back(hit);
    return table;
  }

  Table<ChipGain> generateGains(RandomEngine random) {
    Table<ChipGain> gains(std::size_t{modules} * chipsInModule);
    for (auto chip : gains) {
      chip.gain = random() % 100 == 0 ? 0 : 50 + 30 * random.flatFloat();
      chip.pedestal = 10 + 10 * random.flatFloat();
    }
    return gains;
  }

}  // namespace septum::pixels
