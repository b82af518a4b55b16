#include "HeterogeneousCore/HIPRuntime/interface/detail/cpu/SpecialFunctions.h"

#include <cfenv>
#include <cmath>
#include <limits>
#include <numbers>

namespace septum::internal {
  namespace {
    constexpr double slopeOfErf = 2 * std::numbers::inv_sqrtpi;

    /// Newton's method. Each step squares the error, so the one after a step this small would change nothing.
    template <class Real, class Step>
    double rootFrom(Real x, Step step) {
      for (int iteration = 0; iteration < 20; ++iteration) {
        Real const change = step(x);
        x -= change;
        if (std::fabs(change) <= 1e-9 * std::fabs(x)) {
          break;
        }
      }
      return static_cast<double>(x);
    }

    /// Solves for the logarithm, which is nearly a parabola.
    template <class Real>
    double inverseOfTail(Real y) {
      return rootFrom(std::sqrt(-std::log(y)), [y](Real x) {
        Real const tail = std::erfc(x);
        return -std::log(tail / y) * tail * std::exp(x * x) / slopeOfErf;
      });
    }
  }  // namespace

  double inverseErf(double y) {
    if (!(std::fabs(y) <= 0.5)) {
      return std::copysign(inverseErfc(1 - std::fabs(y)), y);
    }
    return y == 0
               ? y
               : rootFrom(y / slopeOfErf, [y](double x) { return (std::erf(x) - y) * std::exp(x * x) / slopeOfErf; });
  }

  double inverseErfc(double y) {
    if (!(y > 0)) {
      return y == 0 ? std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
    }
    if (y >= 0.5) {
      return y <= 1.5 ? inverseErf(1 - y) : -inverseErfc(2 - y);
    }
    return y > 1e-290 ? inverseOfTail(y) : inverseOfTail<long double>(y);
  }

  double scaledErfc(double x) {
    long double const square = static_cast<long double>(x) * x;
    if (!(x > 25)) {
      return static_cast<double>(std::exp(square) * std::erfc(static_cast<long double>(x)));
    }
    long double sum = 1, term = 1;
    for (int order = 1; order < 10; ++order) {
      sum += term *= (0.5L - order) / square;
    }
    return static_cast<double>(sum * std::numbers::inv_sqrtpi_v<long double> / x);
  }

  double modifiedBessel(int order, double x) {
    // Beyond this bound the result is infinite anyway.
    long double const half = std::isnan(x) ? x : std::fmax(std::fmin(x, 720), -720) / 2;
    long double term = order == 0 ? 1 : half, sum = term;
    for (int index = 1; std::fabs(term) > 1e-20L * std::fabs(sum); ++index) {
      sum += term *= half * half / (index * (index + order));
    }
    return static_cast<double>(sum);
  }

  int exchangeRounding(int mode) {
    int const previous = std::fegetround();
    std::fesetround(mode);
    return previous;
  }
}  // namespace septum::internal
