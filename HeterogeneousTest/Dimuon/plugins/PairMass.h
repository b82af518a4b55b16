#pragma once

#include <hip/hip_runtime.h>

#include <cmath>

#include "HeterogeneousTest/Dimuon/plugins/Muon.h"

namespace septum::dimuon {

  /// The invariant mass, if these are exactly two muons of opposite charge; otherwise `noPair`. In single precision
  /// that of a light, fast pair would be lost to cancellation.
  __host__ __device__ inline double pairMass(TableView<Muon const> muons) {
    if (muons.size() != 2 || muons[0].charge * muons[1].charge >= 0) {
      return noPair;
    }
    Muon const a = muons[0], b = muons[1];
    double const az = a.pt * sinh(a.eta), bz = b.pt * sinh(b.eta);
    double const energies = sqrt((a.pt * a.pt + az * az + a.mass * a.mass) * (b.pt * b.pt + bz * bz + b.mass * b.mass));
    double const momenta = a.pt * b.pt * cos(a.phi - b.phi) + az * bz;
    return sqrt(fmax(0., a.mass * a.mass + b.mass * b.mass + 2 * (energies - momenta)));
  }

}  // namespace septum::dimuon
