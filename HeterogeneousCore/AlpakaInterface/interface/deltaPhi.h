#pragma once

#include <numbers>

#include <alpaka/alpaka.hpp>

// All results are within plus and minus pi.
namespace cms::alpakatools {

  template <::alpaka::concepts::Acc TAcc, class T>
  ALPAKA_FN_HOST_ACC T reducePhiRange(TAcc const& acc, T angle) {
    constexpr T pi = std::numbers::pi_v<T>;
    return ::alpaka::math::abs(acc, angle) <= pi ? angle : ::alpaka::math::remainder(acc, angle, 2 * pi);
  }

  template <::alpaka::concepts::Acc TAcc, class T>
  ALPAKA_FN_HOST_ACC T phi(TAcc const& acc, T x, T y) {
    return ::alpaka::math::atan2(acc, y, x);
  }

  /// The first minus the second.
  template <::alpaka::concepts::Acc TAcc, class T>
  ALPAKA_FN_HOST_ACC T deltaPhi(TAcc const& acc, T first, T second) {
    return reducePhiRange(acc, first - second);
  }

  /// The second point's angle minus the first's.
  template <::alpaka::concepts::Acc TAcc, class T>
  ALPAKA_FN_HOST_ACC T deltaPhi(TAcc const& acc, T x1, T y1, T x2, T y2) {
    return reducePhiRange(acc, ::alpaka::math::atan2(acc, y2, x2) - ::alpaka::math::atan2(acc, y1, x1));
  }

}  // namespace cms::alpakatools
