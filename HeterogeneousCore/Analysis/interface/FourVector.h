#pragma once

#include <cmath>

#include "FWCore/Table/interface/HostDevice.h"

namespace septum::analysis {

  /// A row of a table, or any other struct, with these members.
  template <class T>
  concept HasPtEtaPhiMass = requires(T const& row) { row.pt + row.eta + row.phi + row.mass; };

  /// The components are doubles whatever they were made from: in single precision, the mass of something light and fast
  /// is lost when the momentum is taken from the energy.
  struct FourVector {
    double px, py, pz, energy;

    /// The slow functions run in the precision of the angles. That only rounds the direction, as storing it did, since
    /// the energy is then made to fit the components.
    template <class Eta, class Phi>
    SEPTUM_HOST_DEVICE static FourVector fromPtEtaPhiMass(double pt, Eta eta, Phi phi, double mass) {
      double const growth = std::exp(eta);
      double const px = pt * std::cos(phi), py = pt * std::sin(phi), pz = pt * (growth - 1 / growth) / 2;
      return {px, py, pz, std::sqrt(px * px + py * py + pz * pz + mass * mass)};
    }

    SEPTUM_HOST_DEVICE double pt() const { return std::sqrt(px * px + py * py); }
    SEPTUM_HOST_DEVICE double eta() const { return pz == 0 ? 0 : std::asinh(pz / pt()); }
    SEPTUM_HOST_DEVICE double phi() const { return std::atan2(py, px); }
    SEPTUM_HOST_DEVICE double rapidity() const { return pz == 0 ? 0 : std::atanh(pz / energy); }
    SEPTUM_HOST_DEVICE double massSquared() const { return (energy * energy - pz * pz) - (px * px + py * py); }
    /// 0 if its square is negative, as rounding can make that of something massless.
    SEPTUM_HOST_DEVICE double mass() const {
      double const square = massSquared();
      return std::sqrt(square < 0 ? 0 : square);
    }

    SEPTUM_HOST_DEVICE FourVector operator+(FourVector const& other) const {
      return {px + other.px, py + other.py, pz + other.pz, energy + other.energy};
    }
    SEPTUM_HOST_DEVICE FourVector operator*(double factor) const {
      return {px * factor, py * factor, pz * factor, energy * factor};
    }
    SEPTUM_HOST_DEVICE FourVector operator-(FourVector const& other) const { return *this + other * -1; }
    SEPTUM_HOST_DEVICE FourVector& operator+=(FourVector const& other) { return *this = *this + other; }
  };

  template <HasPtEtaPhiMass Row>
  SEPTUM_HOST_DEVICE FourVector fourVector(Row const& row) {
    return FourVector::fromPtEtaPhiMass(row.pt, row.eta, row.phi, row.mass);
  }
  SEPTUM_HOST_DEVICE inline FourVector fourVector(FourVector const& vector) { return vector; }

  /// Of any number of rows and four-vectors together.
  template <class... Objects>
  SEPTUM_HOST_DEVICE double invariantMass(Objects const&... objects) {
    return (... + fourVector(objects)).mass();
  }

}  // namespace septum::analysis
