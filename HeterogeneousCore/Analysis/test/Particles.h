#pragma once

#include <cmath>
#include <random>

#include "FWCore/Table/interface/Table.h"

namespace analysistest {

  SEPTUM_TABLE(Particle, (float, pt), (float, eta), (float, phi), (float, mass), (int, number));

  /// Many have the same pT.
  inline septum::Table<Particle> randomParticles(int count) {
    std::mt19937 random(count);
    auto const between = [&](float low, float high) { return std::uniform_real_distribution(low, high)(random); };
    septum::Table<Particle> particles;
    for (int number = 0; number != count; ++number)
      particles.push_back({std::floor(between(5, 40)), between(-4, 4), between(-3.14F, 3.14F), between(0, 9), number});
    return particles;
  }

}  // namespace analysistest
