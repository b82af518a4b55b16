#pragma once

#include <cstdint>

#include "DataFormats/SoATemplate/interface/SoALayout.h"

// The tables of HeterogeneousTest/Clusters, as layouts.
namespace portablepixels {

  GENERATE_SOA_LAYOUT(RawHitLayout,
                      SOA_COLUMN(std::uint16_t, module),
                      SOA_COLUMN(std::uint16_t, column),
                      SOA_COLUMN(std::uint16_t, row),
                      SOA_COLUMN(std::uint16_t, adc))

  GENERATE_SOA_LAYOUT(GainLayout, SOA_COLUMN(float, gain), SOA_COLUMN(float, pedestal))

  // A pixel's number grows in the order of the hits. Its gaps keep the edges of columns and of modules from touching.
  inline constexpr int nextColumn = 1 << 9, nextModule = 1 << 18;
  GENERATE_SOA_LAYOUT(HitLayout, SOA_COLUMN(int, pixel), SOA_COLUMN(int, charge))

  // It has room for a cluster a hit, so that the host need not wait for `count`.
  GENERATE_SOA_LAYOUT(ClusterLayout,
                      SOA_COLUMN(std::uint16_t, module),
                      SOA_COLUMN(int, size),
                      SOA_COLUMN(float, charge),
                      SOA_COLUMN(float, column),
                      SOA_COLUMN(float, row),
                      SOA_SCALAR(int, count))

  using RawHits = RawHitLayout<>;
  using Gains = GainLayout<>;
  using Hits = HitLayout<>;
  using Clusters = ClusterLayout<>;

}  // namespace portablepixels
