#pragma once

namespace septum::dimuon {

  /// In GeV and radians. In single precision the mass of a light, fast pair would be lost to cancellation.
  struct Muon {
    double pt, eta, phi, mass;
    long charge;
  };

  /// The mass given to an event that has no pair.
  inline constexpr double noPair = -1;

}  // namespace septum::dimuon
