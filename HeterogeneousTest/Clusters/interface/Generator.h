#pragma once

#include "FWCore/Random/interface/RandomEngine.h"
#include "HeterogeneousTest/Clusters/interface/Pixels.h"

namespace septum::pixels {

  inline constexpr unsigned mostHits = 1'000'000;

  /// The trails of particles, some close enough to merge: exactly `count` hits, which is at most `mostHits`.
  Table<RawHit> generateHits(RandomEngine random, unsigned count);

  /// A few chips are dead.
  Table<ChipGain> generateGains(RandomEngine random);

}  // namespace septum::pixels
