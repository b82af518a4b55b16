#pragma once

#include <cmath>
#include <numbers>

#include "FWCore/Table/interface/HostDevice.h"

namespace septum::internal {

  // A row has data members, where a four-vector has methods.
  // NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define SEPTUM_DETAIL_COORDINATE(function, name)        \
  template <class T>                                    \
  SEPTUM_HOST_DEVICE double function(T const& object) { \
    if constexpr (requires { object.name(); })          \
      return object.name();                             \
    else                                                \
      return object.name;                               \
  }
  // NOLINTEND(bugprone-macro-parentheses)
  SEPTUM_DETAIL_COORDINATE(ptOf, pt)
  SEPTUM_DETAIL_COORDINATE(etaOf, eta)
  SEPTUM_DETAIL_COORDINATE(phiOf, phi)
#undef SEPTUM_DETAIL_COORDINATE

}  // namespace septum::internal

// Each takes two rows or four-vectors, which need only the coordinates that it uses.
namespace septum::analysis {

  /// The azimuth of `a` less that of `b`, from -pi to pi.
  template <class A, class B>
  SEPTUM_HOST_DEVICE double deltaPhi(A const& a, B const& b) {
    constexpr double turn = 2 * std::numbers::pi;
    double const difference = internal::phiOf(a) - internal::phiOf(b);
    return difference - turn * std::rint(difference * (1 / turn));
  }

  template <class A, class B>
  SEPTUM_HOST_DEVICE double deltaR(A const& a, B const& b) {
    double const eta = internal::etaOf(a) - internal::etaOf(b), phi = analysis::deltaPhi(a, b);
    return std::sqrt(eta * eta + phi * phi);
  }

  /// The root of 2 pT pT (1 - cos(deltaPhi)), which takes both for massless, in a form that holds at small angles too.
  template <class A, class B>
  SEPTUM_HOST_DEVICE double transverseMass(A const& a, B const& b) {
    double const halfAngle = (internal::phiOf(a) - internal::phiOf(b)) / 2;
    return 2 * std::sqrt(internal::ptOf(a) * internal::ptOf(b)) * std::fabs(std::sin(halfAngle));
  }

}  // namespace septum::analysis
