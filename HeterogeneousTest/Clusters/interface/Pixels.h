#pragma once

#include <cstdint>

#include "FWCore/Table/interface/Table.h"

namespace septum::pixels {

  /// A detector of equal modules, each read out by 2 x 8 chips.
  inline constexpr int modules = 1856, rows = 160, columns = 416;
  inline constexpr int chipRows = 80, chipColumns = 52, chipsInModule = 16;

  /// An event's hits are ordered by module, column and row, with no pixel twice.
  SEPTUM_TABLE(RawHit, (std::uint16_t, module), (std::uint16_t, column), (std::uint16_t, row), (std::uint16_t, adc));

  /// One row for each chip, in electrons an ADC count and in counts. A dead chip has a gain of 0.
  SEPTUM_TABLE(ChipGain, (float, gain), (float, pedestal));

  /// The charge is in electrons; it is 0 for a hit that is to be ignored.
  SEPTUM_TABLE(Hit, (std::uint16_t, module), (std::uint16_t, column), (std::uint16_t, row), (int, charge));

  /// Hits that touch at a side or corner, with their centre of charge. Clusters are in the order of their first hits.
  SEPTUM_TABLE(Cluster, (std::uint16_t, module), (int, size), (float, charge), (float, column), (float, row));

  /// A hit with less charge is noise.
  inline constexpr int hitThreshold = 1000;

  struct ClusterCuts {
    float minCharge;
    int maxSize;

    constexpr bool accepts(float charge, int size) const { return charge >= minCharge && size <= maxSize; }
  };

  constexpr int chipOf(RawHit hit) {
    return hit.module * chipsInModule + hit.column / chipColumns * 2 + hit.row / chipRows;
  }

}  // namespace septum::pixels
