#pragma once

#include <hip/hip_runtime.h>

#include <cmath>
#include <cstddef>

#include "HeterogeneousTest/Dimuon/plugins/Muon.h"

namespace septum::dimuon {

  /// The invariant mass, if these are exactly two muons of opposite charge; otherwise `noPair`.
  __host__ __device__ inline double pairMass(Muon const* muons, std::size_t count) {
    if (count != 2 || muons[0].charge * muons[1].charge >= 0) {
      return noPair;
    }
    Muon const& a = muons[0];
    Muon const& b = muons[1];
    double const energies = hypot(a.pt * cosh(a.eta), a.mass) * hypot(b.pt * cosh(b.eta), b.mass);
    double const momenta = a.pt * b.pt * (cos(a.phi - b.phi) + sinh(a.eta) * sinh(b.eta));
    return sqrt(fmax(0., a.mass * a.mass + b.mass * b.mass + 2 * (energies - momenta)));
  }

}  // namespace septum::dimuon
