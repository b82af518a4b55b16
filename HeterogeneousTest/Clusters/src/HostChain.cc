#include "HeterogeneousTest/Clusters/interface/HostChain.h"

#include <utility>

namespace septum::pixels {

  Cluster HostChain::grow(RawHit seed) {
    std::size_t size = 0;
    // With no branch, which would often be mispredicted.
    auto const take = [&](int column, int row) {
      int const charge = std::exchange(chargeAt(column, row), 0);
      members_[size] = {column, row, charge};
      size += charge != 0 ? 1 : 0;
    };
    take(seed.column, seed.row);
    // Whole numbers, and so exact in any order.
    double charge = 0, columnSum = 0, rowSum = 0;
    for (std::size_t next = 0; next != size; ++next) {
      Pixel const pixel = members_[next];
      charge += pixel.charge;
      columnSum += 1.0 * pixel.charge * pixel.column;
      rowSum += 1.0 * pixel.charge * pixel.row;
      for (int column = pixel.column - 1; column <= pixel.column + 1; ++column)
        for (int row = pixel.row - 1; row <= pixel.row + 1; ++row)
          take(column, row);
    }
    return {.module = seed.module,
            .size = static_cast<int>(size),
            .charge = static_cast<float>(charge),
            .column = static_cast<float>(columnSum / charge),
            .row = static_cast<float>(rowSum / charge)};
  }

  Table<Cluster> HostChain::run(TableView<RawHit const> hits, TableView<ChipGain const> gains, ClusterCuts cuts) {
    Table<Cluster> clusters;
    clusters.reserve(hits.size() / 2);
    for (std::size_t first = 0, end = 0; first != hits.size(); first = end) {
      for (; end != hits.size() && hits[end].module == hits[first].module; ++end) {
        RawHit const hit = hits[end];
        ChipGain const chip = gains[chipOf(hit)];
        if (int const charge = static_cast<int>((static_cast<float>(hit.adc) - chip.pedestal) * chip.gain);
            charge >= hitThreshold)
          chargeAt(hit.column, hit.row) = charge;
      }
      for (RawHit const hit : hits.slice(first, end - first)) {
        if (chargeAt(hit.column, hit.row) == 0)
          continue;
        if (Cluster const cluster = grow(hit); cuts.accepts(cluster.charge, cluster.size))
          clusters.push_back(cluster);
      }
    }
    return clusters;
  }

}  // namespace septum::pixels
