#pragma once

// The hand-written loop compiles this text too, with NVRTC, which has the functions but not the header.
#ifndef __CUDACC_RTC__
#include <cmath>
#endif

#if defined(__CUDACC__) || defined(__HIPCC__)
#define REAL_DATA_HOST_DEVICE __host__ __device__
#else
#define REAL_DATA_HOST_DEVICE
#endif

namespace realdata {

  constexpr float topMass = 172.5f;
  constexpr float noTrijet = -1;
  constexpr int mostJets = 16;

  struct Momentum {
    float x, y, z, energy;
  };

  REAL_DATA_HOST_DEVICE inline Momentum operator+(Momentum const& a, Momentum const& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z, a.energy + b.energy};
  }

  /// The pT of the three jets, among the first `mostJets`, whose mass is nearest the top quark's; or `noTrijet`.
  REAL_DATA_HOST_DEVICE inline float trijetPt(
      float const* pt, float const* eta, float const* phi, float const* mass, int count) {
    if (count < 3)
      return noTrijet;
    count = count < mostJets ? count : mostJets;
    Momentum jets[mostJets];
    for (int i = 0; i < count; ++i) {
      float const z = pt[i] * sinhf(eta[i]);
      jets[i] = {pt[i] * cosf(phi[i]), pt[i] * sinf(phi[i]), z, sqrtf(pt[i] * pt[i] + z * z + mass[i] * mass[i])};
    }
    float leastDistance = 1e30f, bestPtSquared = 0;
    for (int i = 0; i < count; ++i) {
      for (int j = i + 1; j < count; ++j) {
        Momentum const pair = jets[i] + jets[j];
        for (int k = j + 1; k < count; ++k) {
          Momentum const sum = pair + jets[k];
          float const ptSquared = sum.x * sum.x + sum.y * sum.y;
          float const massSquared = sum.energy * sum.energy - sum.z * sum.z - ptSquared;
          float const distance = fabsf(sqrtf(massSquared > 0 ? massSquared : 0) - topMass);
          if (distance < leastDistance) {
            leastDistance = distance;
            bestPtSquared = ptSquared;
          }
        }
      }
    }
    return sqrtf(bestPtSquared);
  }

  /// Bin 0 counts the events with no trijet, and the last one the overflow.
  constexpr int bins = 128;
  constexpr float binWidth = 4;

  REAL_DATA_HOST_DEVICE inline int binOf(float pt) {
    if (pt < 0)
      return 0;
    return pt < binWidth * (bins - 2) ? 1 + static_cast<int>(pt / binWidth) : bins - 1;
  }

}  // namespace realdata
